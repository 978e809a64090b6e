import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NoiseStream } from '../../src/math/noise.js';
import { Encoders } from '../../src/drive/encoders.js';
import { drive, variances, makeBase, mean, meanSquare, robotWith, TICK } from './robots.js';

const IDEAL = { slip: 0, sizeErrors: [0, 0, 0, 0], encoderTicks: 0 };
const [TRACK, WHEEL_RADIUS] = [0.271, 0.05];

function robotOf(errors, baseType = '2wd') {
  const robot = robotWith({ base_type: baseType }, { wheel_noise_rpm: 0 });
  return { ...robot, wheelErrors: { ...IDEAL, ...errors } };
}

/** The variances stated after a drive, over those of the errors of many seeds. */
function statedOverSeen(robot, twist, keys) {
  const runs = Array.from({ length: 500 }, (_, seed) => {
    const base = makeBase(robot, { seed, noise: true });
    drive(base, twist, 8);
    return base;
  });
  return keys.map((key) => {
    const errors = runs.map(({ odometry, truth }) => odometry[key] - truth[key]);
    return variances(runs[0])[key] / (meanSquare(errors) - mean(errors) ** 2);
  });
}

describe('slip', () => {
  it('is exactly its mean without noise', () => {
    const base = makeBase(robotOf({ slip: 0.1 }));
    drive(base, [0.3, 0, 0], 5);
    expect(base.truth.x / base.odometry.x).toBeCloseTo(0.9, 9);
    expect(base.truth.yaw).toBeCloseTo(0, 6);
  });

  it('varies smoothly about its mean, and turns the robot', () => {
    const base = makeBase(robotOf({ slip: 0.1 }), { noise: true });
    drive(base, [0.3, 0, 0], 3);
    const slips = drive(base, [0.3, 0, 0], 300, () => 1 - base.truth.vx / base.odometry.vx);
    expect(mean(slips)).toBeCloseTo(0.1, 2);
    expect(Math.min(...slips)).toSatisfy((least) => least > 0.05 && least < 0.07);
    expect(Math.max(...slips.slice(1).map((slip, i) => Math.abs(slip - slips[i])))).toBeLessThan(
      0.005,
    );
    expect(base.odometry.yaw).toBeCloseTo(0, 6);
    expect(Math.abs(base.truth.yaw)).toBeGreaterThan(0.01);
  });

  it('repeats for the same seed, and only then', () => {
    const [first, again, other] = [1, 1, 2].map((seed) =>
      drive(makeBase(robotOf({ slip: 0.1 }), { seed, noise: true }), [0.3, 0, 0], 1),
    );
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  it.each([
    ['2wd', [0.4, 0, 0]],
    ['4wd', [0.3, 0, 0.25]],
    ['mecanum', [0.3, 0.2, 0.1]],
  ])('of %s spreads the odometry as much as its variances say', (name, twist) => {
    // A variance from 500 runs has a standard error of 6 %.
    for (const ratio of statedOverSeen(robotOf({ slip: 0.02 }, name), twist, ['x', 'y', 'yaw'])) {
      expect(ratio).toSatisfy((value) => value > 0.8 && value < 1.3);
    }
  });
});

describe('wheel sizes', () => {
  it("bend a straight run into UMBmark's arc", () => {
    const base = makeBase(robotOf({ sizeErrors: [-0.004, 0.006, 0, 0] }));
    drive(base, [0.4, 0, 0], 30);
    const ratio = 1.006 / 0.996;
    const radius = ((TRACK / 2) * (ratio + 1)) / (ratio - 1);
    const angle = (base.odometry.x * 1.001) / radius;
    expect(base.odometry.yaw).toBeCloseTo(0, 6);
    expect(base.truth.yaw).toBeCloseTo(angle, 9);
    expect(base.truth.x).toBeCloseTo(radius * Math.sin(angle), 4);
    expect(base.truth.y).toBeCloseTo(radius * (1 - Math.cos(angle)), 4);
  });

  it('scale the distance when all are off alike, with noise or without', () => {
    const base = makeBase(robotOf({ sizeErrors: Array(4).fill(0.02) }, 'mecanum'), { noise: true });
    drive(base, [0, 0.3, 0], 3);
    expect(base.truth.y / base.odometry.y).toBeCloseTo(1.02, 9);
  });
});

describe('encoder counts', () => {
  it('are whole, and none is lost', () => {
    const move = fc.tuple(fc.integer({ min: -2000, max: 2000 }), fc.boolean());
    const property = fc.property(
      fc.integer({ min: 1, max: 5000 }),
      fc.array(move),
      (ticks, moves) => {
        const encoders = new Encoders(new NoiseStream(1, ''), 0, ticks);
        let [turns, counted] = [0, 0];
        for (const [tenths, stalled] of moves) {
          turns += (tenths / 600) * TICK;
          encoders[stalled ? 'count' : 'read'](new Float64Array(4).fill(tenths / 10), TICK);
          if (stalled) continue;
          const counts = (encoders.rpm[3] / 60) * encoders.span * ticks;
          expect(counts).toBeCloseTo(Math.round(counts), 6);
          counted += counts;
          expect(Math.abs(counted - turns * ticks)).toBeLessThan(0.5 + 1e-6);
        }
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('roughen the speed as the variance says, while the pose keeps within a count', () => {
    const base = makeBase(robotOf({ encoderTicks: 300 }));
    const { odometry, truth } = base;
    drive(base, [0.23, 0, 0.31], 3);
    const errors = drive(base, [0.23, 0, 0.31], 100, () => [
      odometry.vx - truth.vx,
      Math.sin(odometry.yaw - truth.yaw),
    ]);
    const [speeds, headings] = [0, 1].map((part) => errors.map((error) => error[part]));
    expect(meanSquare(speeds) / variances(base).vx).toSatisfy(
      (ratio) => ratio > 0.5 && ratio < 1.6,
    );
    expect(meanSquare(headings) / variances(base).yaw).toBeCloseTo(1, 0);
    expect(Math.max(...headings)).toBeLessThan((2 * Math.PI * WHEEL_RADIUS) / 300 / TRACK);
  });

  it('reach the PID, which holds the mean speed and still stops the robot', () => {
    const base = makeBase(robotOf({ encoderTicks: 100 }));
    const speeds = drive(base, [0.2, 0, 0], 20).slice(250);
    expect(mean(speeds)).toBeCloseTo(0.2, 3);
    expect(Math.max(...speeds) - Math.min(...speeds)).toBeGreaterThan(1e-3);
    drive(base, [0, 0, 0], 3);
    expect(drive(base, [0, 0, 0], 1)).toEqual(Array(50).fill(0));
    expect(mean([...base.wheelAngles]) * WHEEL_RADIUS).toBeCloseTo(base.truth.x, 5);
  });
});
