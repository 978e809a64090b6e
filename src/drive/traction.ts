import { NoiseStream } from '../math/noise.js';
import { WHEEL_SLOTS } from './kinematics.js';
import type { WheelErrors } from '../model/robot.js';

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
  readonly rpm = new Float64Array(WHEEL_SLOTS);

  readonly #sizes: Float64Array;
  readonly #slip: number;
  readonly #peak: number;
  readonly #patchesPerRpmSecond: number;
  readonly #noise: NoiseStream;
  /** For each rim: the patch that it is on, how far across, and the slip at that patch's ends. */
  readonly #patches = new Int32Array(WHEEL_SLOTS);
  readonly #progress = new Float64Array(WHEEL_SLOTS);
  readonly #entrySlips = new Float64Array(WHEEL_SLOTS);
  readonly #exitSlips = new Float64Array(WHEEL_SLOTS);

  /** Ideal wheels need none. Without `noise`, slip stays at its mean. */
  static of(errors: WheelErrors, speedPerRpm: number, noise?: NoiseStream): Traction | undefined {
    const ideal = errors.slip === 0 && errors.sizeErrors.every((error) => error === 0);
    return ideal ? undefined : new Traction(errors, speedPerRpm, noise);
  }

  private constructor({ slip, sizeErrors }: WheelErrors, speedPerRpm: number, noise?: NoiseStream) {
    this.#sizes = Float64Array.from(this.rpm, (_, wheel) => 1 + (sizeErrors.at(wheel) ?? 0));
    this.#slip = slip;
    this.#peak = noise ? slipPeak(slip) : 0;
    this.#patchesPerRpmSecond = speedPerRpm / SLIP_PATCH;
    this.#noise = noise ?? new NoiseStream(0, '');
    this.reset();
  }

  /** Back to the first patch. */
  reset(): void {
    this.rpm.fill(0);
    this.#patches.fill(0);
    this.#progress.fill(0);
    for (let wheel = 0; wheel < WHEEL_SLOTS; wheel++) {
      this.#enterNextPatch(wheel);
      this.#enterNextPatch(wheel);
    }
  }

  roll(wheelRpm: Float64Array, dt: number): void {
    for (let wheel = 0; wheel < WHEEL_SLOTS; wheel++) {
      const travel = Math.abs(wheelRpm[wheel]) * dt * this.#patchesPerRpmSecond;
      if (this.#progress[wheel] + travel >= 1) this.#enterNextPatch(wheel);
      const along = (this.#progress[wheel] = (this.#progress[wheel] + travel) % 1);
      const entry = this.#entrySlips[wheel];
      const slip = entry + (this.#exitSlips[wheel] - entry) * along * along * (3 - 2 * along);
      this.rpm[wheel] = wheelRpm[wheel] * this.#sizes[wheel] * (1 - slip);
    }
  }

  #enterNextPatch(wheel: number): void {
    this.#noise.seek(this.#patches[wheel]++ * WHEEL_SLOTS + wheel);
    this.#entrySlips[wheel] = this.#exitSlips[wheel];
    this.#exitSlips[wheel] = this.#slip + this.#noise.symmetric(this.#peak);
  }
}
