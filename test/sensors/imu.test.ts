import fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, it } from 'vitest';
import { quaternionYaw } from '../../src/math/pose.js';
import { mean, meanSquare, robotWith, TICK } from '../drive/robots.js';
import {
  angleBetween,
  ANY_MOUNT,
  ANY_TILT,
  CENTRE,
  chipInWorld,
  expectVector,
  makeImu,
  record,
  REST,
  SEEDED,
  settingsWith,
} from './inertial.js';

it('reads +g on z at rest, and the heading', () => {
  const [reading] = record(makeImu(), 1, () => ({ yaw: Math.PI / 2 }));
  expectVector(reading.linearAcceleration, [0, 0, 9.81]);
  expectVector(reading.orientation, [0, 0, Math.SQRT1_2]);
  expect(quaternionYaw(reading.orientation)).toBeCloseTo(Math.PI / 2, 12);
});

it('feels speeding up, and the pull towards the centre of a turn', () => {
  const ramp = record(makeImu(), 100, (time) => ({ vx: 0.5 * time }));
  expect(ramp[2].linearAcceleration.x).toBeCloseTo(0.5 * (1 - 1 / Math.E), 9);
  expectVector(ramp.at(-1).linearAcceleration, [0.5, 0, 9.81]);
  const turn = record(makeImu(), 100, () => ({ vx: 0.5, vy: 0.1, wz: 2 })).at(-1);
  expectVector(turn.linearAcceleration, [-0.2, 1, 9.81]);
  expectVector(turn.angularVelocity, [0, 0, 2]);
});

it.each([
  [{ x: 0.1 }, [-0.4, 0, 9.81], [0, 0, 2]],
  [{ x: 0.1, yaw: Math.PI / 2 }, [0, 0.4, 9.81], [0, 0, 2]],
  [{ y: 0.1, roll: Math.PI }, [0, 0.4, -9.81], [0, 0, -2]],
  [{ x: 0.1, pitch: Math.PI / 2 }, [-9.81, 0, -0.4], [-2, 0, 0]],
])('measures a spin in the frame of the mount %o', (mount, acceleration, rate) => {
  const reading = record(makeImu({ mount: { ...CENTRE, ...mount } }), 100, () => ({ wz: 2 })).at(
    -1,
  );
  expectVector(reading.linearAcceleration, acceleration);
  expectVector(reading.angularVelocity, rate);
});

it('has white noise of the variances that it states', () => {
  const readings = record(makeImu({ noise: true }), 5000, () => ({}));
  const [first] = readings;
  expect(first.angularVelocityVariance).toBeCloseTo(3.0e-6, 8);
  expect(first.linearAccelerationVariance).toBeCloseTo(5.1e-4, 6);
  const yaws = readings.map(({ orientation }) => quaternionYaw(orientation));
  expect(meanSquare(yaws) / first.orientationVariance).toBeCloseTo(1, 1);
  for (const channel of ['angularVelocity', 'linearAcceleration']) {
    for (const axis of 'xyz') {
      // Differences cancel the slow bias and double the variance.
      const steps = readings
        .slice(1)
        .map((next, i) => next[channel][axis] - readings[i][channel][axis]);
      expect(Math.abs(meanSquare(steps) / 2 / first[`${channel}Variance`] - 1)).toBeLessThan(0.07);
    }
  }
});

it('reads 1 % high', () => {
  const readings = record(makeImu({ noise: true }), 200, () => ({ wz: 10 }));
  expect(mean(readings.map(({ angularVelocity }) => angularVelocity.z))).toBeCloseTo(10.1, 2);
  expect(mean(readings.map(({ linearAcceleration }) => linearAcceleration.z))).toBeCloseTo(
    9.908,
    2,
  );
});

it('has a bias that walks with the root of time, within a limit', () => {
  const ratesAfter = (seconds) =>
    Array.from({ length: 10_000 }, (_, seed) => {
      const imu = makeImu({ seed, noise: true });
      for (let tick = 0; tick < 100; tick++) imu.step(seconds / 100, REST);
      return imu.read().angularVelocity.z;
    });
  expect(meanSquare(ratesAfter(3)) / ((0.003 ** 2 + 3 * 0.0015 ** 2) / 3)).toBeCloseTo(1, 1);
  const largest = Math.max(...ratesAfter(1000).map(Math.abs));
  expect(largest).toBeGreaterThan(0.0065);
  expect(largest).toBeLessThanOrEqual(0.007);
});

it('gives the same sample whichever others were read', () => {
  const [read, unread] = [makeImu({ noise: true }), makeImu({ noise: true })];
  const last = record(read, 50, () => ({ vx: 1 })).at(-1);
  for (let tick = 0; tick < 50; tick++) unread.step(TICK, { ...REST, vx: 1 });
  unread.read();
  expect(unread.read()).toEqual(last);
});

it("has the default robot's settings unless given others", () => {
  const run = (options) => record(makeImu({ noise: true, ...options }), 20, () => ({ wz: 1 }));
  expect(run({})).toEqual(run({ settings: robotWith().imu }));
});

it('shows a tilt in its vectors and in its orientation, on any mount', () => {
  fc.assert(
    fc.property(ANY_MOUNT, ANY_TILT, (mount, tilt) => {
      const imu = makeImu({ mount, settings: settingsWith({ tilt }) });
      const [reading] = record(imu, 1, () => ({ yaw: 2, wz: 3 }));
      const chip = chipInWorld(2, mount, tilt);
      const up = (size) => new Vector3(0, 0, size).applyQuaternion(chip.clone().invert()).toArray();
      expect(angleBetween(reading.orientation, chip)).toBeLessThan(1e-6);
      expectVector(reading.linearAcceleration, up(9.81));
      expectVector(reading.angularVelocity, up(3));
    }),
    SEEDED,
  );
});

it("feels linorobot2's gravity when tilted", () => {
  const [roll, pitch] = [0.1, -0.2];
  const [reading] = record(makeImu({ settings: settingsWith({ tilt: { roll, pitch } }) }), 1);
  const { sin, cos } = Math;
  const up = [-sin(pitch), sin(roll) * cos(pitch), cos(roll) * cos(pitch)];
  expectVector(
    reading.linearAcceleration,
    up.map((share) => 9.81 * share),
  );
});

it('keeps only its bias when noise is off', () => {
  const settings = settingsWith({
    gyro: { bias: [0.01, 0.02, 0.03], scaleError: 0.2 },
    accelerometer: { bias: [0.1, 0.2, 0.3] },
  });
  const reading = record(makeImu({ settings }), 100, () => ({ wz: 1 })).at(-1);
  expectVector(reading.angularVelocity, [0.01, 0.02, 1.03]);
  expectVector(reading.linearAcceleration, [0.1, 0.2, 10.11]);
  expect(reading.angularVelocityVariance).toBeCloseTo(3.0e-6, 8);
});

it('scales the truth, and not the bias, on whichever axis it falls', () => {
  const settings = settingsWith({ gyro: { noise: 0, bias: [0, 0.5, 0], scaleError: -0.1 } });
  const imu = makeImu({ noise: true, settings, mount: { ...CENTRE, roll: Math.PI / 2 } });
  expect(record(imu, 1, () => ({ wz: 2 }))[0].angularVelocity.y).toBeCloseTo(2.3, 9);
});

it.each([1, 10, 100])('has the Allan variance of its noise and drift over %i ticks', (ticks) => {
  const [noise, drift] = [0.02, 0.03];
  const settings = settingsWith({ accelerometer: { noise, drift, driftLimit: Infinity } });
  const imu = makeImu({ noise: true, settings });
  const sample = () => (imu.step(TICK, REST), imu.read().linearAcceleration.x);
  const means = Array.from({ length: 3000 }, () => mean(Array.from({ length: ticks }, sample)));
  const allan = meanSquare(means.slice(1).map((next, i) => next - means[i])) / 2;
  const white = noise ** 2 / 3 / ticks;
  const walk = ((drift ** 2 / 3) * TICK * (2 * ticks ** 2 + 1)) / (6 * ticks);
  expect(Math.abs(allan / (white + walk) - 1)).toBeLessThan(0.1);
});
