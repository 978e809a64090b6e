import { DrawBlock } from '../../math/noise.js';
import { gaussian } from './gaussian.js';
import { MAX_ERROR, type NoiseModel, SHARED_BLOCK } from './model.js';

/** Adds a normal error whose standard deviation is stddev * range ^ range_exp. */
export const relGaussian: NoiseModel<'mean' | 'stddev' | 'range_exp'> = {
  parameters: {
    mean: gaussian.parameters.mean,
    stddev: { description: 'The standard deviation at 1 m, in metres.', min: 0, max: MAX_ERROR },
    range_exp: {
      description: 'The power of the range that scales it.',
      min: -4,
      max: 4,
      default: 1,
    },
  },

  create(values, rangeMax) {
    // Math.pow costs as much as casting the ray. So a range's exponent and mantissa are looked up
    // apart, the mantissa between 256 points, which is right to 4 parts in 100,000 at worst.
    const { stddev, range_exp: power } = values;
    const octaves = Float64Array.from({ length: 256 }, (_, i) => stddev * 2 ** ((i - 127) * power));
    const mantissas = Float64Array.from({ length: 257 }, (_, i) => (1 + i / 256) ** power);
    const block = SHARED_BLOCK;
    const floats = new Float32Array(block.bits.buffer);
    return ({ ranges }, draws) => {
      const { mean } = values;
      const { bits, normals } = block;
      const farthest = Math.fround(rangeMax);
      for (let first = 0; first < ranges.length; first += DrawBlock.SIZE) {
        const count = Math.min(DrawBlock.SIZE, ranges.length - first);
        draws.fillNormals(block, count);
        for (let i = 0; i < count; i++) {
          const range = ranges[first + i];
          if (range > farthest) continue;
          floats[i] = range;
          const word = bits[i];
          const step = (word >> 15) & 255;
          const below = mantissas[step];
          const mantissa = below + (mantissas[step + 1] - below) * (word & 0x7fff) * 2 ** -15;
          ranges[first + i] = range + mean + octaves[(word >> 23) & 255] * mantissa * normals[i];
        }
      }
    };
  },
};
