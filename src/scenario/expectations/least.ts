import type { Pose2D } from '../../math/pose.js';
import { Placement } from '../../world/footprint.js';

/** The least of a figure so far, with when and where it was. */
export class Least {
  value = Infinity;
  time = 0;
  readonly pose = new Placement();

  /** Returns whether it is the new least. */
  offer(value: number, time: number, { x, y, yaw }: Readonly<Pose2D>): boolean {
    if (!(value < this.value)) return false;
    this.value = value;
    this.time = time;
    this.pose.x = x;
    this.pose.y = y;
    this.pose.yaw = yaw;
    return true;
  }
}
