import { type Memory, OWN_MEMORY } from '../../core/memory.js';
import { SECOND, TICK } from '../../core/time.js';
import type { Time } from '../../runtime/messages.js';
import { shiftStamp } from '../../runtime/stamps.js';

/** A longer step in the stamps, or any step back, means that somebody set the clock. */
const MAX_GAP = 10 * SECOND;
/** 1 once there is a stamp of time 0, and its two parts. */
const [ANCHORED, SEC, NANOSEC] = [0, 1, 2];

/** Turns another node's stamps into nanoseconds that only run forward, and back. */
export class StampTimeline {
  readonly #state: Float64Array;

  constructor(memory: Memory = OWN_MEMORY) {
    this.#state = memory.allocate(NANOSEC + 1);
  }

  /** The first stamp, and one after a jump, comes a tick after `latest`. */
  time({ sec, nanosec }: Readonly<Time>, latest: number): number {
    const state = this.#state;
    const time = (sec - state[SEC]) * SECOND + (nanosec - state[NANOSEC]);
    if (state[ANCHORED] && time >= latest && time <= latest + MAX_GAP) return time;
    this.anchor({ sec, nanosec }, latest + TICK);
    return latest + TICK;
  }

  anchor({ sec, nanosec }: Readonly<Time>, time: number): void {
    this.#state.set([1, sec - Math.floor(time / SECOND), nanosec - (time % SECOND)]);
  }

  stamp(time: number, out: Time): void {
    out.sec = this.#state[SEC];
    out.nanosec = 0;
    shiftStamp(out, this.#state[NANOSEC] + time);
  }
}
