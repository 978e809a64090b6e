import { DrawBlock } from '../../math/noise.js';
import { MAX_ERROR, type NoiseModel, SHARED_BLOCK } from './model.js';

/** Adds a normal error to each range within the maximum. */
export const gaussian: NoiseModel<'mean' | 'stddev'> = {
  parameters: {
    mean: { description: 'The bias, in metres.', min: -MAX_ERROR, max: MAX_ERROR, default: 0 },
    stddev: { description: 'The standard deviation, in metres.', min: 0, max: MAX_ERROR },
  },

  create(values, rangeMax) {
    const block = SHARED_BLOCK;
    return ({ ranges }, draws) => {
      const { mean, stddev } = values;
      const { normals } = block;
      const farthest = Math.fround(rangeMax);
      for (let first = 0; first < ranges.length; first += DrawBlock.SIZE) {
        const count = Math.min(DrawBlock.SIZE, ranges.length - first);
        draws.fillNormals(block, count);
        for (let i = 0; i < count; i++) {
          const range = ranges[first + i];
          if (range <= farthest) ranges[first + i] = range + mean + stddev * normals[i];
        }
      }
    };
  },
};
