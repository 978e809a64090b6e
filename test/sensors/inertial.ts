import fc from 'fast-check';
import { Euler, Quaternion } from 'three';
import { expect } from 'vitest';
import { Imu } from '../../src/sensors/imu.js';
import { Magnetometer } from '../../src/sensors/magnetometer.js';
import { robotWith, TICK } from '../drive/robots.js';

const ROBOT = robotWith();
export const REST = {
  yaw: 0,
  vx: 0,
  vy: 0,
  wz: 0,
  vz: 0,
  wx: 0,
  wy: 0,
  readTilt: (out) => Object.assign(out, { x: 0, y: 0, z: 0, w: 1 }),
};
export const CENTRE = { x: 0, y: 0, z: 0, roll: 0, pitch: 0, yaw: 0 };
export const SEEDED = { seed: 1, numRuns: 60 };

/** In whole degrees, so that right angles and half turns come up. */
export const anyAngle = (limit = 180) =>
  fc.integer({ min: -limit, max: limit }).map((degrees) => (degrees * Math.PI) / 180);
export const ANY_TILT = fc.record({ roll: anyAngle(20), pitch: anyAngle(20) });
export const ANY_MOUNT = fc
  .record({ roll: anyAngle(), pitch: anyAngle(90), yaw: anyAngle() })
  .map((angles) => ({ ...CENTRE, ...angles }));

export const makeImu = (options = {}) =>
  new Imu({ seed: 1, source: 'imu', noise: false, ...options });

export function makeMagnetometer({ settings = {}, ...options } = {}) {
  const defaults = { seed: 1, source: 'mag', noise: false, heading: 0 };
  return new Magnetometer({
    ...defaults,
    ...options,
    settings: { ...ROBOT.magnetometer, ...settings },
  });
}

export function settingsWith({ gyro = {}, accelerometer = {}, ...rest }) {
  return {
    ...ROBOT.imu,
    ...rest,
    gyro: { ...ROBOT.imu.gyro, ...gyro },
    accelerometer: { ...ROBOT.imu.accelerometer, ...accelerometer },
  };
}

export function record(sensor, ticks, motionAt?) {
  return Array.from({ length: ticks }, (_, tick) => {
    sensor.step(TICK, { ...REST, ...motionAt?.((tick + 1) * TICK) });
    return structuredClone(sensor.read());
  });
}

/** By three.js, which shares no code with the models. */
export function rotationOf({ roll = 0, pitch = 0, yaw = 0 }) {
  return new Quaternion().setFromEuler(new Euler(roll, pitch, yaw, 'ZYX'));
}

export const chipInWorld = (yaw, mount = {}, tilt = {}) =>
  rotationOf({ yaw }).multiply(rotationOf(mount)).multiply(rotationOf(tilt));

export const angleBetween = ({ x, y, z, w }, other) => new Quaternion(x, y, z, w).angleTo(other);

export function expectVector({ x, y, z }, expected, digits = 6) {
  [x, y, z].forEach((value, axis) => expect(value).toBeCloseTo(expected[axis], digits));
}
