import { InputError } from '../../core/errors.js';
import type { Pose3D } from '../../math/pose.js';
import type { ScenarioRobot } from '../run/run-context.js';
import type { ObservedScan } from './controller.js';
import { sensorWith } from './observer.js';

/** The lidar's returns that are close to a robot, as points in `base_link`. */
export class Nearby {
  count = 0;
  readonly x: number[] = [];
  readonly y: number[] = [];
  readonly #mount: Readonly<Pose3D>;
  readonly #reach: number;
  #time = NaN;

  /**
   * @param reach Metres from `base_link`.
   * @param fix What to do about a robot that has no lidar.
   */
  constructor({ name, robot }: ScenarioRobot, reach: number, fix: string) {
    const lidar = sensorWith(robot, 'laser_scan');
    if (!lidar) throw new InputError(`The controller of ${name} needs a 2D lidar.`, fix);
    this.#mount = lidar.pose;
    this.#reach = reach + Math.hypot(lidar.pose.x, lidar.pose.y);
  }

  take({ time, ranges, angle_min, angle_increment, range_min }: ObservedScan): void {
    if (time === this.#time) return;
    this.#time = time;
    const { x, y, yaw, roll } = this.#mount;
    // A lidar that hangs upside down sweeps the other way.
    const sense = Math.sign(Math.cos(roll));
    let count = 0;
    for (let beam = 0; beam < ranges.length; beam++) {
      if (ranges[beam] > this.#reach) continue;
      const range = Math.max(ranges[beam], range_min);
      const angle = yaw + sense * (angle_min + beam * angle_increment);
      this.x[count] = x + range * Math.cos(angle);
      this.y[count++] = y + range * Math.sin(angle);
    }
    this.count = count;
  }

  /** How far a disc can go on that bearing before it touches a point, up to `limit`. */
  freeRun(bearing: number, radius: number, limit: number): number {
    const cos = Math.cos(bearing);
    const sin = Math.sin(bearing);
    let run = limit;
    for (let i = 0; i < this.count; i++) {
      const along = cos * this.x[i] + sin * this.y[i];
      const across = cos * this.y[i] - sin * this.x[i];
      const inside = radius * radius - across * across;
      if (along > 0 && inside > 0) run = Math.min(run, along - Math.sqrt(inside));
    }
    return Math.max(run, 0);
  }
}
