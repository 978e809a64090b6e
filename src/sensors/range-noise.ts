import { NoiseStream, type Seed } from '../math/noise.js';
import type { RangeNoise } from '../model/range-sensor.js';
import type { RangeLimits } from '../model/ray-pattern.js';
import { gaussian } from './noise/gaussian.js';
import type { NoiseModel, NoiseStage } from './noise/model.js';
import { relGaussian } from './noise/rel-gaussian.js';
import { uniformDust } from './noise/uniform-dust.js';
import { uniform } from './noise/uniform.js';
import { forgetSurface, type Readings } from './readings.js';

export const NOISE_MODELS = {
  uniform,
  gaussian,
  rel_gaussian: relGaussian,
  uniform_dust: uniformDust,
};

export type NoiseType = keyof typeof NOISE_MODELS;

/** Turns a caster's true ranges into a sensor's: each noise model in turn, then REP 117. */
export class NoiseChain {
  readonly #stages: NoiseStage[];
  readonly #limits: RangeLimits;
  readonly #draws: NoiseStream;

  constructor(
    noise: readonly RangeNoise[],
    limits: RangeLimits,
    seed: number | Seed,
    source: string,
  ) {
    this.#stages = noise.map(({ type, ...values }) =>
      (NOISE_MODELS[type as NoiseType] as NoiseModel<string>).create(
        values as Record<string, number>,
        limits.rangeMax,
      ),
    );
    this.#limits = limits;
    this.#draws = new NoiseStream(seed, source);
  }

  /** @param sample The scan's number, which keys its noise. */
  apply(readings: Readings, sample: number): void {
    this.#draws.seek(sample);
    for (let i = 0; i < this.#stages.length; i++) this.#stages[i](readings, this.#draws);
    // Readers compare with the limits as a message carries them, in single precision.
    const nearest = Math.fround(this.#limits.rangeMin);
    const farthest = Math.fround(this.#limits.rangeMax);
    const { ranges } = readings;
    for (let ray = 0; ray < ranges.length; ray++) {
      const range = ranges[ray];
      if (range >= nearest && (range <= farthest || range === Infinity)) continue;
      ranges[ray] = range < nearest ? -Infinity : Infinity;
      forgetSurface(readings, ray);
    }
  }
}
