import { SUPPLY_STATUS } from '../../../ros/topics/battery-state.js';
import type { BatteryState } from '../../../runtime/messages.js';
import { BEST_EFFORT } from '../../../runtime/transport.js';
import type { RunContext, ScenarioRobot } from '../../run/run-context.js';

/** Calls `use` with each reading: the share of its charge that the pack holds, and if it is docked. */
export function followCharge(
  robot: ScenarioRobot,
  { context }: RunContext,
  use: (share: number, isDocked: boolean) => void,
): void {
  // Not `percentage`, which a profile may estimate from the voltage.
  const receive = ({ charge, design_capacity, power_supply_status }: BatteryState): void => {
    const share = charge / design_capacity;
    if (Number.isFinite(share))
      use(
        share,
        power_supply_status === SUPPLY_STATUS.charging ||
          power_supply_status === SUPPLY_STATUS.full,
      );
  };
  context.subscribe(robot.topic('battery'), 'sensor_msgs/msg/BatteryState', receive, {
    ...BEST_EFFORT,
    reach: 'nearest',
  });
}
