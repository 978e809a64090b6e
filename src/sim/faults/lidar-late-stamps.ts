import { between } from '../../core/schema.js';
import { faultBlock, lidarNamed, sensor } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock(
  'lidar_late_stamps',
  'Scans come on time, but stamped by a clock that is behind.',
  {
    sensor,
    lag: between(-3600, 3600).default(0.2).describe('Seconds behind. Negative stamps the future.'),
  },
);

export const lidarLateStamps = defineFault(schema, {
  describe: (fault) =>
    `the stamps of ${lidarNamed(fault)} are ${Math.abs(fault.lag)} s ${fault.lag < 0 ? 'ahead' : 'behind'}`,
  scan:
    ({ fault }) =>
    (part) =>
      void (part.lag += fault.lag),
});
