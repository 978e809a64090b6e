import { type Pose2D, wrapAngle } from '../math/pose.js';
import { SECOND } from '../runtime/clock.js';
import type { Time } from '../runtime/messages.js';

/** Nanoseconds between the base's poses. */
export const POSE_PERIOD = SECOND / 50;
/** A longer step in the stamps, or any step back, means that somebody set the clock. */
const MAX_GAP = 10 * SECOND;
/** A longer step than any base makes while it runs. */
const BREAK = SECOND / 4;
/** Poses kept beyond the span asked for, since a scan may be cast a little late. */
const SPARE_POSES = 32;
const MAX_POSES = 100_000;
/** Time, x, y, z and yaw. */
const STRIDE = 5;

/**
 * The base's latest true poses, so that a sensor of any rate can be placed at its own instants.
 * Times are nanoseconds that run with the poses' stamps, and put the first pose one period in.
 */
export class PoseHistory {
  /** The time of the newest pose; 0 before the first. */
  latest = 0;
  /** That of the latest pose to follow a break, as when the simulation was paused on wall time. */
  resumed = 0;
  readonly #ring: Float64Array;
  #count = 0;
  /** The stamp of time 0. `nanosec` may lie outside a second. */
  readonly #origin: Time = { sec: 0, nanosec: 0 };
  readonly #pose = { x: 0, y: 0, z: 0, yaw: 0 };

  /** @param span How far back poses will be asked for. */
  constructor(span: number) {
    const poses = Math.min(Math.ceil(span / POSE_PERIOD), MAX_POSES) + SPARE_POSES;
    this.#ring = new Float64Array(STRIDE * poses);
  }

  /** Returns false for a pose that is not finite or not new. */
  add(stamp: Readonly<Time>, { x, y, yaw }: Readonly<Pose2D>, z: number): boolean {
    const origin = this.#origin;
    let time = (stamp.sec - origin.sec) * SECOND + (stamp.nanosec - origin.nanosec);
    if (!Number.isFinite(x + y + z + yaw) || (this.#count > 0 && time === this.latest))
      return false;
    if (this.#count === 0 || time < this.latest || time > this.latest + MAX_GAP) {
      time = this.latest + POSE_PERIOD;
      origin.sec = stamp.sec - Math.floor(time / SECOND);
      origin.nanosec = stamp.nanosec - (time % SECOND);
    }
    if (time - this.latest > BREAK) this.resumed = time;
    const ring = this.#ring;
    const at = this.#offsetOf(this.#count++);
    ring[at] = this.latest = time;
    ring[at + 1] = x;
    ring[at + 2] = y;
    ring[at + 3] = z;
    ring[at + 4] = yaw;
    return true;
  }

  stamp(time: number, out: Time): void {
    const nanoseconds = this.#origin.nanosec + time;
    const seconds = Math.floor(nanoseconds / SECOND);
    out.sec = this.#origin.sec + seconds;
    out.nanosec = nanoseconds - seconds * SECOND;
  }

  /** The pose between the two around `time`, or the oldest kept. The next call reuses the object. */
  at(time: number): Readonly<Record<'x' | 'y' | 'z' | 'yaw', number>> {
    const ring = this.#ring;
    const oldest = Math.max(0, this.#count - ring.length / STRIDE);
    let index = this.#count - 1;
    while (index > oldest && ring[this.#offsetOf(index)] > time) index--;
    const from = this.#offsetOf(index);
    const to = this.#offsetOf(Math.min(index + 1, this.#count - 1));
    const share = to === from ? 0 : Math.max(0, (time - ring[from]) / (ring[to] - ring[from]));
    const pose = this.#pose;
    pose.x = ring[from + 1] + share * (ring[to + 1] - ring[from + 1]);
    pose.y = ring[from + 2] + share * (ring[to + 2] - ring[from + 2]);
    pose.z = ring[from + 3] + share * (ring[to + 3] - ring[from + 3]);
    pose.yaw = ring[from + 4] + share * wrapAngle(ring[to + 4] - ring[from + 4]);
    return pose;
  }

  #offsetOf(index: number): number {
    return (STRIDE * index) % this.#ring.length;
  }
}
