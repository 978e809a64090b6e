import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BASES, createKinematics } from '../../src/drive/bases/index.js';
import { BASE_TYPES } from '../../src/model/robot.js';
import { robotWith } from './robots.js';

const speed = fc.double({ min: -3, max: 3, noNaN: true });

test.each(BASE_TYPES.filter((type) => !BASES[type].maxSteering))(
  'the wheels of %s keep a twist’s shape, within the ceiling',
  (base_type) => {
    const robot = robotWith({ base_type, fr_wheels_distance: 0.2 });
    const { holonomic } = BASES[base_type];
    const kinematics = createKinematics(robot);
    const [rpm, got] = [new Float64Array(4), { vx: 0, vy: 0, wz: 0 }];
    const keepsShape = (vx, vy, wz) => {
      kinematics.toWheels({ vx, vy, wz }, rpm);
      kinematics.toTwist(rpm, got);
      const fastest = Math.max(...rpm.map(Math.abs)) / kinematics.ceilingRpm;
      expect(fastest).toBeLessThan(1 + 1e-9);
      const wanted = [vx, holonomic ? vy : 0, wz];
      const made = [got.vx, got.vy, got.wz];
      const share = fastest < 1 - 1e-9 ? 1 : Math.hypot(...made) / Math.hypot(...wanted);
      expect(made).toEqual(wanted.map((one) => expect.closeTo(one * share, 9)));
    };
    fc.assert(fc.property(speed, speed, speed, keepsShape), { seed: 1 });
  },
);
