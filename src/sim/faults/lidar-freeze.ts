import { rayCount } from '../../raycast/pattern.js';
import { blankReadings, type Readings, someReadings } from '../../sensors/readings.js';
import { faultBlock, lidarNamed, sensor } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('lidar_freeze', 'One scan is repeated, with fresh stamps.', { sensor });

function copy(from: Readings, to: Readings): void {
  for (const field of ['ranges', 'normals', 'objectIds', 'faceIds'] as const)
    to[field]?.set(from[field] ?? []);
}

export const lidarFreeze = defineFault(schema, {
  describe: (fault) => `${lidarNamed(fault)} freezes`,

  /** Keeps the first whole scan's worth of rays, which may come in parts. */
  scan: (_, { pattern }) => {
    const rays = rayCount(pattern);
    let held: Readings | undefined;
    let taken = 0;
    return ({ readings, first }) => {
      const { ranges, normals, objectIds, faceIds } = readings;
      held ??= blankReadings(rays, {
        normals: !!normals,
        objectIds: !!objectIds,
        faceIds: !!faceIds,
      });
      const same = someReadings(held, first, ranges.length);
      if (taken >= rays) return copy(same, readings);
      copy(readings, same);
      taken += ranges.length;
    };
  },
});
