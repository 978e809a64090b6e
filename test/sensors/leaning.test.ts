import fc from 'fast-check';
import { Euler, Quaternion, Vector3 } from 'three';
import { expect, it } from 'vitest';
import { Body, BodyTable } from '../../src/world/bodies.js';
import { anyAngle, CENTRE, expectVector, makeImu, makeMagnetometer, SEEDED } from './inertial.js';

const angle = anyAngle();

function bodyAt(turn, twist = [0, 0, 0, 0, 0, 0]) {
  const table = new BodyTable();
  const body = table.add(new Body(table, undefined), CENTRE);
  body.setPose7(Float64Array.of(0, 0, 0, ...turn.toArray()));
  body.setTwist6(Float64Array.from(twist));
  return body;
}

it('reads gravity, north and its attitude on a body that lies any way up', () => {
  const lying = fc.property(angle, angle, angle, (roll, pitch, yaw) => {
    const turn = new Quaternion().setFromEuler(new Euler(roll, pitch, yaw, 'ZYX'));
    const seen = (...inWorld) => new Vector3(...inWorld).applyQuaternion(turn.clone().invert());
    const [imu, compass] = [makeImu(), makeMagnetometer()];
    for (const sensor of [imu, compass]) sensor.step(0.02, bodyAt(turn));
    expectVector(imu.read().linearAcceleration, seen(0, 0, 9.81).toArray());
    expectVector(compass.read().field, seen(0, 50e-6, 0).toArray());
    expect(new Quaternion().copy(imu.read().orientation).angleTo(turn)).toBeLessThan(1e-6);
  });
  fc.assert(lying, SEEDED);
});

it('feels the pull towards the axis that it pitches about', () => {
  const imu = makeImu({ mount: { ...CENTRE, z: 0.1 }, baseHeight: 0.15 });
  const body = bodyAt(new Quaternion(), [0, 0, 0, 0, 2, 0]);
  for (let tick = 0; tick < 100; tick++) imu.step(0.02, body);
  expectVector(imu.read().angularVelocity, [0, 2, 0]);
  expectVector(imu.read().linearAcceleration, [0, 0, 9.81 - 2 ** 2 * 0.25]);
});
