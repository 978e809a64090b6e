import { InputError } from '../../src/core/errors.js';
import { parseSpeed } from '../../src/ros/topics/sim-clock.js';
import { joinNamespaces } from '../../src/runtime/names.js';
import { RobotEntity } from '../../src/sim/robot-entity.js';
import { Simulator } from '../../src/sim/simulator.js';
import type { WorldContext } from './parameters.js';

/** Follows the parameter `speed` while the simulation runs. */
export function followSpeed(context: WorldContext, sim: Simulator): void {
  const { clock, graph, parameters } = context;
  const isAway = ({ spec }: RobotEntity): boolean =>
    !graph.publishers(joinNamespaces(spec.namespace, 'ground_truth')).some(({ local }) => local);

  context.onParameter('speed', (text) => {
    const speed = parseSpeed(String(text), 'Give a factor on real time, such as 5 or 0.5, or max.');
    if (!parameters.use_sim_time && graph.distro) {
      if (speed === 1) return () => undefined;
      throw new InputError(
        "The speed is fixed, since other ROS 2 nodes keep the system's time.",
        'Start with use_sim_time:=true.',
      );
    }
    if (speed === Infinity && sim.robots.some(isAway)) {
      throw new InputError(
        'max would leave the robots in other processes behind, since no clock waits for them.',
        'Give a factor such as 10.',
      );
    }
    // On the system's time, the stamps run on from where they are, and part from it.
    return () => clock.drive(speed);
  });
}
