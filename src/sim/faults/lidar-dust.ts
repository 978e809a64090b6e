import { size } from '../../core/schema.js';
import { rayCount } from '../../raycast/pattern.js';
import { forgetSurface } from '../../sensors/readings.js';
import { faultBlock, lidarNamed, percent, sensor, share } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('lidar_dust', 'Some beams return early, from specks in the air.', {
  sensor,
  probability: share.default(0.05).describe('That a beam meets a speck.'),
  range: size.default(1).describe('Metres within which the specks lie.'),
});

export const lidarDust = defineFault(schema, {
  describe: (fault) =>
    `dust stops ${percent(fault.probability)} of the beams of ${lidarNamed(fault)} within ${fault.range} m`,

  scan: (active, { name, pattern }) => {
    const { probability, range } = active.fault;
    const { rangeMin, rangeMax } = pattern;
    const depth = Math.max(Math.min(range, rangeMax) - rangeMin, 0);
    const noise = active.noise(name);
    return ({ readings, sample, first }) => {
      const { ranges } = readings;
      noise.seek(sample * rayCount(pattern) + first);
      for (let ray = 0; ray < ranges.length; ray++) {
        if (noise.uniform() >= probability) continue;
        const speck = rangeMin + depth * noise.uniform();
        if (speck >= ranges[ray]) continue;
        ranges[ray] = speck;
        forgetSurface(readings, ray);
      }
    };
  },
});
