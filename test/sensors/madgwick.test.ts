import fc from 'fast-check';
import { Quaternion, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { MadgwickFilter } from '../../src/sensors/madgwick.js';
import { TICK } from '../drive/robots.js';
import { angleBetween, ANY_MOUNT, rotationOf, SEEDED } from './inertial.js';

const ZERO = new Vector3();
const GRAVITY = new Vector3(0, 0, 9.81);
/** It dips, as the Earth's does. */
const FIELD = new Vector3(0, 20e-6, -45e-6);
const seenFrom = (pose, vector) => vector.clone().applyQuaternion(pose.clone().invert());

function hold(filter, pose, ticks, gyro = ZERO) {
  const [gravity, field] = [seenFrom(pose, GRAVITY), seenFrom(pose, FIELD)];
  for (let tick = 0; tick < ticks; tick++) filter.update(TICK, gyro, gravity, field);
  return angleBetween(filter.orientation, pose);
}

it('starts at the orientation of its first sample, and stays there', () => {
  fc.assert(
    fc.property(ANY_MOUNT, (angles) => {
      const filter = new MadgwickFilter(0.1);
      expect(hold(filter, rotationOf(angles), 1)).toBeLessThan(1e-6);
      expect(hold(filter, rotationOf(angles), 20)).toBeLessThan(1e-6);
    }),
    SEEDED,
  );
});

it('finds any orientation from any other', () => {
  fc.assert(
    fc.property(ANY_MOUNT, ANY_MOUNT, (from, to) => {
      const filter = new MadgwickFilter(0.1);
      hold(filter, rotationOf(from), 1);
      // A slight turn tips it off the summit when the two are exactly opposite.
      expect(hold(filter, rotationOf(to), 8000, new Vector3(1e-4, 2e-4, 3e-4))).toBeLessThan(0.01);
    }),
    { ...SEEDED, numRuns: 25 },
  );
});

it('corrects itself at twice its gain', () => {
  const filter = new MadgwickFilter(0.1);
  filter.update(TICK, ZERO, GRAVITY);
  const gravity = seenFrom(rotationOf({ roll: 0.5 }), GRAVITY);
  for (let tick = 0; tick < 25; tick++) filter.update(TICK, ZERO, gravity);
  expect(angleBetween(filter.orientation, rotationOf({ roll: 0.1 }))).toBeLessThan(0.001);
});

it('follows the gyroscope alone, about its own axes, when the other two read zero', () => {
  const [filter, start] = [new MadgwickFilter(0.1), rotationOf({ roll: 1, pitch: 0.5, yaw: -2 })];
  hold(filter, start, 1);
  const axis = new Vector3(1, -2, 2).normalize();
  for (let tick = 0; tick < 100; tick++) filter.update(TICK, axis, ZERO, ZERO);
  const end = start.multiply(new Quaternion().setFromAxisAngle(axis, 2));
  expect(angleBetween(filter.orientation, end)).toBeLessThan(1e-4);
});
