// Feeds the safety stop from the robot's sonars and 2D lidars.
import { InputError } from '../../src/core/errors.js';
import type { Memory } from '../../src/core/memory.js';
import { type Beams, coneBeams, SafetyStop } from '../../src/drive/safety-stop.js';
import type { FittedSensor } from '../../src/model/range-sensor.js';
import { BEST_EFFORT } from '../../src/runtime/transport.js';
import type { Base } from '../../src/sim/base.js';
import { Simulator } from '../../src/sim/simulator.js';
import type { BaseContext, Rig } from './parameters.js';

/** The sensors that the safety stop reads. Throws an InputError if it is on, and has none. */
export function safetySensors({ robot, sensors }: Rig): FittedSensor[] {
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

export function createSafetyStop(rig: Rig, rate: number, memory: Memory): SafetyStop | undefined {
  const sensors = safetySensors(rig);
  if (sensors.length === 0) return undefined;
  // A turning lidar's first beam is a period old when its scan comes.
  const age = Math.max(...sensors.map(({ spec }) => 1 / spec.rate));
  const safety = new SafetyStop(rig.robot, age + 2 / rate + rig.faults.stall);
  memory.keep(safety);
  return safety;
}

/** It reads the topics, as a real one would, so faults reach it too. */
export function feedSafetyStop(
  context: BaseContext,
  sim: Simulator,
  safety: SafetyStop,
  { drive }: Base,
  rig: Rig,
): void {
  for (const { spec, mount } of safetySensors(rig)) {
    const take = safety.watch(mount.pose);
    const see = (beams: Beams): void => (sim.showing ? undefined : take(beams, drive.odometry));
    const topics = new Map(spec.outputs.map(({ type, topic }) => [type, topic]));
    const [scan, range] = [topics.get('laser_scan'), topics.get('range')];
    if (scan) {
      const type = 'sensor_msgs/msg/LaserScan';
      context.subscribe(scan, type, see, BEST_EFFORT);
    } else if (range) {
      const type = 'sensor_msgs/msg/Range';
      context.subscribe(range, type, (cone) => see(coneBeams(cone)), BEST_EFFORT);
    }
  }
}
