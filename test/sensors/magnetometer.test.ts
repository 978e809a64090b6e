import fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, it } from 'vitest';
import { meanSquare } from '../drive/robots.js';
import {
  ANY_MOUNT,
  ANY_TILT,
  anyAngle,
  chipInWorld,
  expectVector,
  makeMagnetometer,
  REST,
  SEEDED,
} from './inertial.js';

function microteslaAt(yaw, magnetometer) {
  magnetometer.step(0.02, { ...REST, yaw });
  return new Vector3().copy(magnetometer.read().field).multiplyScalar(1e6);
}

it('has north on its left when it faces east, and ahead when it faces north', () => {
  expectVector(microteslaAt(0, makeMagnetometer()), [0, 50, 0]);
  expectVector(microteslaAt(Math.PI / 2, makeMagnetometer()), [50, 0, 0]);
  expectVector(microteslaAt(0, makeMagnetometer({ heading: Math.PI / 2 })), [50, 0, 0]);
});

it('reads 50 µT towards north, however it is mounted', () => {
  fc.assert(
    fc.property(ANY_MOUNT, ANY_TILT, anyAngle(), anyAngle(), (mount, tilt, heading, yaw) => {
      const field = microteslaAt(yaw, makeMagnetometer({ mount, tilt, heading }));
      expectVector(field.applyQuaternion(chipInWorld(heading + yaw, mount, tilt)), [0, 50, 0]);
    }),
    SEEDED,
  );
});

it('keeps, in its own frame, the hard iron that the calibration misses', () => {
  const magnetometer = makeMagnetometer({ settings: { calibration: [1e-6, 0, 0] } });
  expectVector(microteslaAt(0, magnetometer), [5, 46, 2.5]);
  expectVector(microteslaAt(Math.PI, magnetometer), [5, -54, 2.5]);
});

it('has the variance that it states, whichever samples are read', () => {
  const [read, unread] = [makeMagnetometer({ noise: true }), makeMagnetometer({ noise: true })];
  const errors = Array.from({ length: 5000 }, () => {
    unread.step(0.02, REST);
    return microteslaAt(0, read).sub(new Vector3(0, 50, 0));
  });
  expect(read.read().variance * 1e12).toBeCloseTo(0.04, 4);
  for (const axis of 'xyz') {
    expect(meanSquare(errors.map((error) => error[axis])) / 0.04).toBeCloseTo(1, 1);
  }
  expect(unread.read()).toEqual(read.read());
});
