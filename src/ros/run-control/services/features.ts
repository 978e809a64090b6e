import type { NodeContext } from '../../../runtime/node.js';
import { FEATURE, type SimulationService } from '../../../runtime/simulation-interfaces.js';

type Feature = keyof typeof FEATURE;

/** What is supported, by the service that it needs. An early 1.x lacks some of these services. */
const FEATURES: Partial<Record<SimulationService, readonly Feature[]>> = {
  DeleteEntity: ['deleting'],
  GetAvailableWorlds: ['available_worlds'],
  GetCurrentWorld: ['world_info_getting'],
  GetEntities: ['entity_tags', 'entity_bounds_box', 'entity_categories'],
  GetEntityBounds: ['entity_bounds'],
  GetEntityInfo: ['entity_info_getting'],
  GetEntityState: ['entity_state_getting'],
  GetNamedPoses: ['named_poses'],
  GetSimulationState: ['simulation_state_getting'],
  GetSpawnables: ['spawnables'],
  LoadWorld: ['world_loading'],
  ResetSimulation: [
    'simulation_reset',
    'simulation_reset_time',
    'simulation_reset_state',
    'simulation_reset_spawned',
  ],
  SetEntityInfo: ['entity_info_setting'],
  SetEntityState: ['entity_state_setting'],
  SetSimulationState: ['simulation_state_setting', 'simulation_state_pause'],
  SpawnEntities: ['spawning_entities'],
  SpawnEntity: ['spawning', 'spawning_resource_string'],
  StepSimulation: ['step_simulation_single', 'step_simulation_multiple', 'step_simulation_action'],
  UnloadWorld: ['world_unloading'],
};
const SPAWN_FORMATS = ['sdf', 'stl', 'obj', 'ply', 'dae', 'gltf', 'glb', 'yaml'];

export function serveFeatures(context: NodeContext<{ use_sim_time: boolean }>): void {
  const { graph, parameters } = context;
  const isInstalled = (name: string): boolean =>
    graph.isInstalled(`simulation_interfaces/srv/${name}`);
  // With none of the package installed, whoever asks is in this process, and can reach them all.
  const isReachable = (name: string): boolean =>
    isInstalled(name) || !isInstalled('GetSimulatorFeatures');
  const supported = (): number[] =>
    Object.entries(FEATURES)
      .flatMap(([service, features]) => (isReachable(service) ? features : []))
      .filter((feature) => feature !== 'simulation_reset_time' || parameters.use_sim_time)
      .map((feature) => FEATURE[feature])
      .sort((a, b) => a - b);

  const type = 'simulation_interfaces/srv/GetSimulatorFeatures';
  context.service('get_simulator_features', type, () => ({
    features: {
      features: supported(),
      spawn_formats: [...SPAWN_FORMATS],
      custom_info: 'rayrover. A step is 20 ms. A reset of scope 0 keeps time moving forward.',
    },
  }));
}
