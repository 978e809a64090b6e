import type { NoiseStream } from '../math/noise.js';
import { WHEEL_SLOTS } from './kinematics.js';

/** The speed that each wheel's encoder reports: its mean since the reading before. */
export class Encoders {
  readonly rpm = new Float64Array(WHEEL_SLOTS);
  /** The seconds that the latest reading covers. */
  span = 0;

  readonly #noise: NoiseStream;
  readonly #noiseRpm: number;
  readonly #ticksPerTurn: number;
  /** Turns that no reading has reported yet. After a reading, less than a count is left. */
  readonly #unreadTurns = new Float64Array(WHEEL_SLOTS);
  #unreadSeconds = 0;
  #readings = 0;

  /** @param ticksPerTurn 0 measures speed without quantising it. */
  constructor(noise: NoiseStream, noiseRpm: number, ticksPerTurn: number) {
    this.#noise = noise;
    this.#noiseRpm = noiseRpm;
    this.#ticksPerTurn = ticksPerTurn;
  }

  reset(): void {
    this.rpm.fill(0);
    this.#unreadTurns.fill(0);
    this.span = this.#unreadSeconds = this.#readings = 0;
  }

  /** The wheels turn for `dt` seconds, and nobody looks. */
  count(trueRpm: Float64Array, dt: number): void {
    for (let wheel = 0; wheel < WHEEL_SLOTS; wheel++) {
      this.#unreadTurns[wheel] += (trueRpm[wheel] * dt) / 60;
    }
    this.#unreadSeconds += dt;
  }

  /** The wheels turn for `dt` seconds, and are then read. */
  read(trueRpm: Float64Array, dt: number): void {
    const ideal = this.#ticksPerTurn === 0 && this.#unreadSeconds === 0;
    if (ideal) {
      this.span = dt;
    } else {
      this.count(trueRpm, dt);
      this.#takeCounts();
    }
    const speeds = ideal ? trueRpm : this.rpm;
    this.#noise.seek(this.#readings++);
    for (let wheel = 0; wheel < WHEEL_SLOTS; wheel++) {
      this.rpm[wheel] = speeds[wheel] + this.#noise.symmetric(this.#noiseRpm);
    }
  }

  #takeCounts(): void {
    const ticks = this.#ticksPerTurn;
    for (let wheel = 0; wheel < WHEEL_SLOTS; wheel++) {
      const unread = this.#unreadTurns[wheel];
      // A wheel starts half-way between two edges, so that neither direction is favoured.
      const turns = ticks > 0 ? Math.round(unread * ticks) / ticks : unread;
      this.#unreadTurns[wheel] = unread - turns;
      this.rpm[wheel] = (turns * 60) / this.#unreadSeconds;
    }
    this.span = this.#unreadSeconds;
    this.#unreadSeconds = 0;
  }
}
