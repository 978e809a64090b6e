import { DrawBlock } from '../../math/noise.js';
import { MAX_ERROR, type NoiseModel, SHARED_BLOCK } from './model.js';

/** Adds an error that is uniform between -peak and peak. */
export const uniform: NoiseModel<'peak'> = {
  parameters: { peak: { description: 'The largest error, in metres.', min: 0, max: MAX_ERROR } },

  create({ peak }) {
    const { bits } = SHARED_BLOCK;
    return ({ ranges }, draws) => {
      const scale = peak / 2 ** 31;
      for (let first = 0; first < ranges.length; first += DrawBlock.SIZE) {
        const count = Math.min(DrawBlock.SIZE, ranges.length - first);
        draws.fillBits(bits, count);
        for (let i = 0; i < count; i++) ranges[first + i] += bits[i] * scale;
      }
    };
  },
};
