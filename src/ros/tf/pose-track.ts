import { stampSeconds } from '../../runtime/stamps.js';
import { PoseHistory } from '../../sensors/pose-history.js';
import type { Pose2D } from '../../math/pose.js';
import { SECOND } from '../../runtime/clock.js';
import type { Time } from '../../runtime/messages.js';

/** Seconds of poses that are kept, as in a tf2 buffer. */
export const KEPT_SECONDS = 10;

/** Recent poses, by their stamps in seconds. */
export class PoseTrack {
  /** The stamp of the last to be added. */
  newest = -Infinity;
  readonly #history = new PoseHistory(KEPT_SECONDS * SECOND);

  add(stamp: Readonly<Time>, pose: Readonly<Pose2D>): void {
    if (this.#history.add(stamp, pose, 0)) this.newest = stampSeconds(stamp);
  }

  /** Beyond either end, the pose at that end. The next call reuses the object. */
  at(stamp: number): Readonly<Pose2D> {
    return this.#history.at(this.#history.latest + Math.round((stamp - this.newest) * SECOND));
  }
}
