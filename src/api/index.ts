export type { Fault, FaultRequest } from '../sim/faults/index.js';
export {
  type EntityInfo,
  type EntityReport,
  type EntityState,
  type Refusal,
  type ResetScope,
  type RunState,
  SimError,
} from '../sim/control.js';
export { type ConnectOptions, connectSimulation } from './connect-simulation.js';
export { SpawnError } from '../ros/run-control/entity-client.js';
export type { MessageOn } from './messages.js';
export type { EntityFilter, Place, Spawn } from '../ros/run-control/requests.js';
export type { Features } from '../ros/run-control/run-client.js';
export type { Simulation, TopicOptions } from './simulation.js';
export { type SimulationOptions, startSimulation } from './start-simulation.js';
