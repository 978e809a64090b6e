import type { FittedSensor } from '../../model/range-sensor.js';
import type { NodeContext } from '../../runtime/node.js';
import { ActiveFaults } from '../../sim/faults/active-faults.js';
import { FaultInbox } from '../../sim/faults/inbox.js';
import { checkSensor } from '../../sim/faults/scan-faults.js';
import { Traffic } from './traffic.js';
import { followPlacement } from './world-messages.js';

export interface LaserFaults {
  readonly active: ActiveFaults;
  readonly traffic: Traffic;
}

/** Without a sim_world the base may be a real one, which passes nothing on. */
export function laserFaults(
  context: NodeContext<{ readonly seed: number; readonly use_sim_world: boolean }>,
  sensors: readonly FittedSensor[],
): LaserFaults {
  const active = new ActiveFaults(context);
  if (context.parameters.use_sim_world) active.follow();
  else {
    const inbox = new FaultInbox(context, {
      check: (fault) => checkSensor(fault, sensors),
      onChange: (status) => active.update(status),
    });
    followPlacement(context, ({ reset }) => reset && inbox.reset());
  }
  return { active, traffic: new Traffic(active) };
}
