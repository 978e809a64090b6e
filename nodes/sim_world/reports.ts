// What sim_world says of the run itself, on wall time: how fast it goes, and who has dropped out.
import { SECOND } from '../../src/runtime/clock.js';
import { LEVELS, openDiagnostics } from '../../src/ros/topics/diagnostics.js';
import { meterSpeed } from '../../src/ros/topics/readout.js';
import type { SimControl } from '../../src/sim/control.js';
import type { WorldContext } from './parameters.js';
import type { RobotEntity } from './robot-entity.js';
import type { Stage } from './stage.js';

const REPORT_SECONDS = 1;
/** Of the clock, with no pose from a robot, before it counts as gone. */
const SILENCE = SECOND / 2;

/** Returns a function that gives the robots which were heard once, and are silent now. */
function watchRobots({ clock, log }: WorldContext, stage: Stage): () => string[] {
  const seen = new WeakMap<RobotEntity, { heard: number; at: number; silent: boolean }>();
  const isSilent = (robot: RobotEntity): boolean => {
    const last = seen.get(robot);
    if (last?.heard !== robot.heard) {
      if (last?.silent) log.info(`${robot.name} is back.`);
      seen.set(robot, { heard: robot.heard, at: clock.now, silent: false });
      return false;
    }
    if (last.silent || robot.heard === 0 || clock.now - last.at < SILENCE) return last.silent;
    log.warn(
      `${robot.name} has fallen silent. Its body stays where it is, and it resumes from there.`,
    );
    robot.standStill();
    return (last.silent = true);
  };
  return () => stage.robots.filter(isSilent).map(({ name }) => name);
}

export function reportOnRun(context: WorldContext, stage: Stage, control: SimControl): void {
  const publisher = context.publisher('real_time_factor', 'std_msgs/msg/Float64');
  const report = openDiagnostics(context, 'simulation');
  const [recent, overall] = [meterSpeed(context), meterSpeed(context)];
  const findSilent = watchRobots(context, stage);
  context.poll(REPORT_SECONDS, () => {
    const [factor, silent] = [recent(), findSilent()];
    publisher.publish({ data: factor });
    report(() => [
      {
        name: 'simulation',
        level: silent.length > 0 ? LEVELS.warn : LEVELS.ok,
        message: silent.length > 0 ? `silent: ${silent.join(', ')}` : control.state,
        values: { real_time_factor: factor.toFixed(2), entities: stage.entities.size },
      },
    ]);
  });
  if (context.parameters.speed === '1') return;
  context.onStop(() =>
    context.log.info(`Ran at ${Number(overall().toPrecision(3))} times real time.`),
  );
}
