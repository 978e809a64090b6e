import { type Memory, OWN_MEMORY } from '../core/memory.js';
import { SECOND, TICK } from '../core/time.js';
import { copyPose, interpolatePoses, POSE_STRIDE } from '../math/pose7.js';

/** A longer step than any base makes while it runs. */
const BREAK = SECOND / 4;
/** Poses kept beyond the span asked for, since a scan may be cast a little late. */
const SPARE_POSES = 16;
const MAX_POSES = 100_000;
/** Numbers in a timed pose: the time, then the pose. They travel together, so that V8 boxes none. */
export const TIMED_STRIDE = 1 + POSE_STRIDE;
const [COUNT, LATEST, INTERVAL, RESUMED] = [0, 1, 2, 3];

/**
 * A body's latest poses, so that a sensor of any rate can be placed at its own instants. Of those
 * within one tick only the last is kept, so any rate of poses fits. Times are nanoseconds from 0.
 */
export class PoseHistory {
  readonly #state: Float64Array;
  readonly #ring: Float64Array;

  /** @param span How far back poses will be asked for. */
  constructor(span: number, memory: Memory = OWN_MEMORY) {
    this.#state = memory.allocate(RESUMED + 1);
    this.#ring = memory.allocate(
      TIMED_STRIDE * (Math.min(Math.ceil(span / TICK), MAX_POSES) + SPARE_POSES),
    );
  }

  get isEmpty(): boolean {
    return this.#state[COUNT] === 0;
  }

  /** The time of the newest pose. */
  get latest(): number {
    return this.#state[LATEST];
  }

  /** From the pose before to the newest. */
  get interval(): number {
    return this.#state[INTERVAL];
  }

  /** The time of the latest pose to follow a break, as when its sender stood still. */
  get resumed(): number {
    return this.#state[RESUMED];
  }

  /** Takes a pose with its time before it. Returns false if that is no later than `latest`. */
  add(timed: Float64Array): boolean {
    const time = timed[0];
    if (time <= this.latest) return false;
    const state = this.#state;
    const sharesTick =
      state[COUNT] > 1 && Math.ceil(time / TICK) === Math.ceil(state[LATEST] / TICK);
    state[INTERVAL] = time - state[LATEST];
    if (state[INTERVAL] > BREAK) state[RESUMED] = time;
    state[LATEST] = time;
    if (!sharesTick) state[COUNT]++;
    // Whole laps of the ring say nothing once it is full.
    const capacity = this.#ring.length / TIMED_STRIDE;
    if (state[COUNT] === 2 * capacity) state[COUNT] = capacity;
    const at = this.#offset((state[COUNT] - 1) | 0);
    this.#ring[at] = time;
    copyPose(timed, 1, this.#ring, at + 1);
    return true;
  }

  /** As if the body had always stood there, so that no sweep is smeared along a teleport. */
  jump(timed: Float64Array): void {
    this.#state[COUNT] = 1;
    this.#ring[0] = this.#state[LATEST];
    copyPose(timed, 1, this.#ring, 1);
  }

  /** Fills in the pose for its time: between the two around it, or else the oldest or the newest. */
  locate(out: Float64Array): void {
    const time = out[0];
    const ring = this.#ring;
    const count = this.#state[COUNT] | 0;
    const oldest = Math.max(0, count - ring.length / TIMED_STRIDE);
    let index = count - 1;
    while (index > oldest && ring[this.#offset(index)] > time) index--;
    const from = this.#offset(index);
    if (index === count - 1 || ring[from] >= time) return copyPose(ring, from + 1, out, 1);
    const to = this.#offset(index + 1);
    interpolatePoses(ring, from + 1, to + 1, (time - ring[from]) / (ring[to] - ring[from]), out, 1);
  }

  #offset(index: number): number {
    return (TIMED_STRIDE * index) % this.#ring.length;
  }
}
