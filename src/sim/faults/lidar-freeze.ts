import { rayCount } from '../../raycast/pattern.js';
import { blankReadings, copyReadings, someReadings } from '../../sensors/readings.js';
import { faultBlock, lidarNamed, sensor } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('lidar_freeze', 'One scan is repeated, with fresh stamps.', { sensor });

export const lidarFreeze = defineFault(schema, {
  describe: (fault) => `${lidarNamed(fault)} freezes`,

  /** Keeps the first whole scan's worth of rays, which may come in parts. */
  scan:
    (_, { pattern, memo }) =>
    ({ readings, first }) => {
      const { ranges, normals, objectIds, faceIds } = readings;
      const rays = rayCount(pattern);
      memo.readings ??= blankReadings(rays, {
        normals: !!normals,
        objectIds: !!objectIds,
        faceIds: !!faceIds,
      });
      const same = someReadings(memo.readings, first, ranges.length);
      if (memo.rays >= rays) return copyReadings(same, readings);
      copyReadings(readings, same);
      memo.rays += ranges.length;
    },
});
