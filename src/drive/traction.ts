import { OWN_MEMORY } from '../core/memory.js';
import { type NoiseOptions, NoiseStream, PER_BIT } from '../math/noise.js';
import type { WheelErrors } from '../model/robot.js';
import { Kinematics } from './kinematics.js';

/** Slip is drawn afresh after this many metres of a rim's travel, and eases from draw to draw. */
export const SLIP_PATCH = 0.2;
/** The share of a draw's variance that easing between two draws leaves, on average. */
export const EASED_VARIANCE = 26 / 35;

/** How far a draw may lie from the mean slip. It keeps every draw between 0 and 1. */
export function slipPeak(slip: number): number {
  return Math.min(slip, 1 - slip) / 2;
}

/** How much of each wheel's turning moves the robot, given its true size and its slip. */
export class Traction {
  /** The speeds at which ideal wheels would move the robot as the real ones do. */
  readonly rpm: Float64Array;

  readonly #sizes: Float64Array;
  readonly #slip: number;
  readonly #peak: number;
  readonly #patchesPerRpmSecond: number;
  readonly #noise: NoiseStream;
  /** For each rim: the patch that it is on, and how far across. */
  readonly #patches: Float64Array;
  readonly #progress: Float64Array;

  /** Ideal wheels need none. Without noise, slip stays at its mean. */
  static of(
    errors: WheelErrors,
    kinematics: Kinematics,
    options: NoiseOptions,
  ): Traction | undefined {
    const ideal = errors.slip === 0 && errors.sizeErrors.every((error) => error === 0);
    return ideal ? undefined : new Traction(errors, kinematics, options);
  }

  private constructor(
    { slip, sizeErrors }: WheelErrors,
    { speedPerRpm, motorCount }: Kinematics,
    { seed, source, noise, memory = OWN_MEMORY }: NoiseOptions,
  ) {
    this.rpm = new Float64Array(motorCount);
    this.#sizes = this.rpm.map((_, wheel) => 1 + (sizeErrors.at(wheel) ?? 0));
    this.#slip = slip;
    this.#peak = noise ? slipPeak(slip) : 0;
    this.#patchesPerRpmSecond = speedPerRpm / SLIP_PATCH;
    this.#noise = new NoiseStream(seed, `${source}/slip`);
    this.#patches = memory.allocate(motorCount);
    this.#progress = memory.allocate(motorCount);
  }

  roll(wheelRpm: Float64Array, { dt }: { readonly dt: number }): void {
    const noise = this.#noise;
    const count = this.rpm.length;
    for (let wheel = 0; wheel < count; wheel++) {
      const travel = Math.abs(wheelRpm[wheel]) * dt * this.#patchesPerRpmSecond;
      if (this.#progress[wheel] + travel >= 1) this.#patches[wheel]++;
      this.#progress[wheel] = (this.#progress[wheel] + travel) % 1;
      const along = this.#progress[wheel];
      const draw = (this.#patches[wheel] * count + wheel) | 0;
      noise.seek(draw);
      const entry = this.#slip + noise.bits() * PER_BIT * this.#peak;
      noise.seek(draw + count);
      const exit = this.#slip + noise.bits() * PER_BIT * this.#peak;
      const slip = entry + (exit - entry) * along * along * (3 - 2 * along);
      this.rpm[wheel] = wheelRpm[wheel] * this.#sizes[wheel] * (1 - slip);
    }
  }
}
