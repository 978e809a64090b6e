import fc from 'fast-check';
import { expect, it } from 'vitest';
import { poseMessage, readPose } from '../../../src/ros/run-control/services/conversions.js';

it('reads the same rotation from a quaternion of any length, upright or not', () => {
  const part = fc.integer({ min: -4, max: 4 });
  const quaternions = fc.tuple(part, part, part, part).filter((parts) => parts.some(Boolean));
  fc.assert(
    fc.property(quaternions, ([x, y, z, w]) => {
      const position = { x: 1, y: 2, z: 3 };
      const back = poseMessage(readPose({ position, orientation: { x, y, z, w } }));
      const turn = back.orientation;
      const cosine = (x * turn.x + y * turn.y + z * turn.z + w * turn.w) / Math.hypot(x, y, z, w);
      expect(Math.abs(cosine)).toBeCloseTo(1, 9);
      expect(back.position).toEqual(position);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
