// Feeds the safety stop from the robot's sonars and 2D lidars.
import { InputError } from '../../src/core/errors.js';
import type { MobileBase } from '../../src/drive/mobile-base.js';
import { coneBeams, SafetyStop } from '../../src/drive/safety-stop.js';
import type { FittedSensor } from '../../src/model/range-sensor.js';
import type { LinkFaults, Robot } from '../../src/model/robot.js';
import { BEST_EFFORT } from '../../src/runtime/transport.js';
import type { BaseContext } from './parameters.js';

interface Guarded {
  readonly robot: Robot;
  readonly sensors: readonly FittedSensor[];
  readonly faults: LinkFaults;
}

/** The sensors that the safety stop reads. Throws an InputError if it is on, and has none. */
export function safetySensors({ robot, sensors }: Guarded): FittedSensor[] {
  if (robot.safetyRange === undefined) return [];
  const usable = sensors.filter(
    ({ mount, spec }) =>
      !mount.motion && spec.outputs.some(({ type }) => type === 'range' || type === 'laser_scan'),
  );
  if (usable.length > 0) return usable;
  throw new InputError(
    `${robot.file} asks for a safety stop, but the robot has no fixed sonar or 2D lidar.`,
    'Fit one, or set "safety_stop: false".',
  );
}

export function startSafetyStop(
  context: BaseContext,
  base: MobileBase,
  rig: Guarded,
): SafetyStop | undefined {
  const sensors = safetySensors(rig);
  if (sensors.length === 0) return undefined;
  // A turning lidar's first beam is a period old when its scan comes.
  const age = Math.max(...sensors.map(({ spec }) => 1 / spec.rate));
  const safety = new SafetyStop(rig.robot, age + 2 / context.parameters.rate + rig.faults.stall);
  for (const { spec, mount } of sensors) {
    const see = safety.watch(mount.pose);
    const topics = new Map(spec.outputs.map(({ type, topic }) => [type, topic]));
    const [scan, range] = [topics.get('laser_scan'), topics.get('range')];
    if (scan) {
      const type = 'sensor_msgs/msg/LaserScan';
      context.subscribe(scan, type, (beams) => see(beams, base.odometry), BEST_EFFORT);
    } else if (range) {
      const type = 'sensor_msgs/msg/Range';
      context.subscribe(range, type, (cone) => see(coneBeams(cone), base.odometry), BEST_EFFORT);
    }
  }
  return safety;
}
