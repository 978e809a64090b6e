import { type Memory, OWN_MEMORY } from '../core/memory.js';
import type { NoiseStream } from '../math/noise.js';
import { BOARD_MOTORS } from './kinematics.js';

/** Seconds that the latest reading covers, seconds since it, and how many there have been. */
const [SPAN, UNREAD_SECONDS, READINGS] = [0, 1, 2];

/** The speed that each wheel's encoder reports: its mean since the reading before. */
export class Encoders {
  readonly rpm: Float64Array;

  readonly #noise: NoiseStream;
  readonly #noiseRpm: number;
  readonly #ticksPerTurn: number;
  /** Turns that no reading has reported yet. After a reading, less than a count is left. */
  readonly #unreadTurns: Float64Array;
  readonly #state: Float64Array;

  /** @param ticksPerTurn 0 measures speed without quantising it. */
  constructor(
    noise: NoiseStream,
    noiseRpm: number,
    ticksPerTurn: number,
    count = BOARD_MOTORS,
    memory: Memory = OWN_MEMORY,
  ) {
    this.#noise = noise;
    this.#noiseRpm = noiseRpm;
    this.#ticksPerTurn = ticksPerTurn;
    this.rpm = memory.allocate(count);
    this.#unreadTurns = memory.allocate(count);
    this.#state = memory.allocate(3);
  }

  /** The seconds that the latest reading covers. */
  get span(): number {
    return this.#state[SPAN];
  }

  /** The wheels turn for `dt` seconds, and nobody looks. */
  count(trueRpm: Float64Array, dt: number): void {
    for (let wheel = 0; wheel < this.rpm.length; wheel++) {
      this.#unreadTurns[wheel] += (trueRpm[wheel] * dt) / 60;
    }
    this.#state[UNREAD_SECONDS] += dt;
  }

  /** The wheels turn for `dt` seconds, and are then read. */
  read(trueRpm: Float64Array, dt: number): void {
    const state = this.#state;
    const ideal = this.#ticksPerTurn === 0 && state[UNREAD_SECONDS] === 0;
    if (ideal) {
      state[SPAN] = dt;
    } else {
      this.count(trueRpm, dt);
      this.#takeCounts();
    }
    const speeds = ideal ? trueRpm : this.rpm;
    this.#noise.seek(state[READINGS]++);
    for (let wheel = 0; wheel < this.rpm.length; wheel++) {
      this.rpm[wheel] = speeds[wheel] + this.#noise.symmetric(this.#noiseRpm);
    }
  }

  #takeCounts(): void {
    const state = this.#state;
    const ticks = this.#ticksPerTurn;
    for (let wheel = 0; wheel < this.rpm.length; wheel++) {
      const unread = this.#unreadTurns[wheel];
      // A wheel starts half-way between two edges, so that neither direction is favoured.
      const turns = ticks > 0 ? Math.round(unread * ticks) / ticks : unread;
      this.#unreadTurns[wheel] = unread - turns;
      this.rpm[wheel] = (turns * 60) / state[UNREAD_SECONDS];
    }
    state[SPAN] = state[UNREAD_SECONDS];
    state[UNREAD_SECONDS] = 0;
  }
}
