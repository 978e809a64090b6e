import fc from 'fast-check';
import { expect, it } from 'vitest';
import { wrapAngle, quaternionYaw } from '../../src/math/pose.js';
import { MadgwickFilter } from '../../src/sensors/madgwick.js';
import { mean, meanSquare, TICK } from '../drive/robots.js';
import {
  angleBetween,
  ANY_MOUNT,
  ANY_TILT,
  anyAngle,
  chipInWorld,
  expectVector,
  makeImu,
  makeMagnetometer,
  record,
  REST,
  SEEDED,
  settingsWith,
} from './inertial.js';

/** An IMU with a magnetometer, stepped together. */
function makeBoard({ noise = true, mount, tilt = { roll: 0, pitch: 0 }, ...compass } = {}) {
  const magnetometer = makeMagnetometer({ noise, mount, tilt, ...compass });
  const settings = settingsWith({ tilt });
  const imu = makeImu({ convention: 'firmware', noise, mount, settings, magnetometer });
  return {
    step: (dt, body) => (magnetometer.step(0.02, body), imu.step(dt, body)),
    read: () => ({ ...imu.read(), field: magnetometer.read().field }),
  };
}

const meanVector = (vectors) =>
  Object.fromEntries([...'xyz'].map((axis) => [axis, mean(vectors.map((each) => each[axis]))]));
const meanAcceleration = (readings) => meanVector(readings.map((each) => each.linearAcceleration));

it('leaves 0.10 m/s² of gravity at rest, and almost none without the scale error', () => {
  expectVector(meanAcceleration(record(makeBoard(), 1000)), [0, 0, 0.1015], 2);
  const clean = record(makeBoard({ noise: false, heading: 1 }), 100).at(-1);
  expectVector(clean.linearAcceleration, [0, 0, 9.81 - 9.80665]);
});

it('finds its magnetic heading and its tilt, and takes gravity out, on any mount', () => {
  fc.assert(
    fc.property(ANY_MOUNT, ANY_TILT, anyAngle(), (mount, tilt, heading) => {
      const readings = record(makeBoard({ mount, tilt, heading }), 100, () => ({ yaw: 0.5 }));
      const chip = chipInWorld(heading + 0.5, mount, tilt);
      const errors = readings.map(({ orientation }) => angleBetween(orientation, chip));
      expect(Math.max(...errors)).toBeLessThan(0.025);
      expect(Math.hypot(...Object.values(meanAcceleration(readings)))).toBeCloseTo(0.1, 1);
      expect(readings[0].orientationVariance).toBe(1e-4);
    }),
    SEEDED,
  );
});

it.each([0, 0.8, -1.5, 5])('is one tick ahead of a turn at %d rad/s, for a minute', (wz) => {
  const readings = record(makeBoard(), 3000, (time) => ({ yaw: wrapAngle(wz * time), wz }));
  const errors = readings.map(({ orientation }, i) =>
    wrapAngle(quaternionYaw(orientation) - wz * (i + 2) * TICK),
  );
  expect(meanSquare(errors.slice(100))).toBeLessThan(1e-4);
});

it('takes a steady pull for a tilt', () => {
  const circling = (time) => ({ vx: 0.5, wz: 1, yaw: time });
  const readings = record(makeImu({ convention: 'firmware' }), 500, circling).slice(250);
  expect(Math.abs(meanAcceleration(readings).y)).toBeLessThan(0.03);
  const { orientation } = readings.at(-1);
  const level = chipInWorld(quaternionYaw(orientation));
  expect(angleBetween(orientation, level)).toBeCloseTo(Math.atan(0.5 / 9.81), 2);
});

it('is misled by hard iron that is not calibrated out', () => {
  const board = makeBoard({
    noise: false,
    settings: { hardIron: [6e-6, -4e-6, 0], calibration: [0, 0, 0] },
  });
  expect(quaternionYaw(record(board, 50).at(-1).orientation)).toBeCloseTo(Math.atan2(6, 46), 6);
});

it('starts at yaw 0 and drifts with its gyroscope when it has no magnetometer', () => {
  const settings = settingsWith({ gyro: { bias: [0, 0, 0.01] } });
  const imu = makeImu({ convention: 'firmware', noise: true, settings });
  const readings = record(imu, 3000, () => ({ yaw: 2 }));
  const turned = readings.slice(1).reduce((sum, each) => sum + each.angularVelocity.z * TICK, 0);
  expect(quaternionYaw(readings[0].orientation)).toBeCloseTo(0, 12);
  expect(quaternionYaw(readings.at(-1).orientation)).toBeCloseTo(turned, 2);
  expect(Math.abs(turned - 0.6)).toBeLessThan(0.004 * 60);
  expect(readings[0].orientationVariance).toBe(1e6);
});

const weaving = (time) => ({ vx: Math.sin(time), wz: Math.cos(time), yaw: Math.sin(time) });

it('filters the very samples that it gives out', () => {
  const raw = record(makeImu({ noise: true }), 200, weaving);
  const filter = new MadgwickFilter(0.1);
  record(makeBoard(), 200, weaving).forEach(({ angularVelocity, field, orientation }, tick) => {
    filter.update(TICK, angularVelocity, raw[tick].linearAcceleration, field);
    expect(orientation).toEqual(filter.orientation);
  });
});

it('gives the same sample whichever others were read', () => {
  const unread = makeBoard();
  for (let tick = 1; tick <= 200; tick++) unread.step(TICK, { ...REST, ...weaving(tick * TICK) });
  unread.read();
  expect(unread.read()).toEqual(record(makeBoard(), 200, weaving).at(-1));
});
