// The published figures of the built-in vehicles, each within 2%.
import { describe, expect, it } from 'vitest';
import { fullLift } from '../../../src/drive/vehicle/actuators.js';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { massMatrix } from '../../../src/model/vehicle.js';
import { openSea } from '../../support/vehicles.js';

const NONE = [0, 0, 0, 0, 0, 0];
const UNDAMPED = { linearDamping: NONE, quadraticDamping: NONE, crossFlow: 0 };

function expectNear(value, published) {
  expect(Math.abs(value / published - 1), `${value} against ${published}`).toBeLessThan(0.02);
}

/** The mean time between rising crossings of 0. */
function measurePeriod(run, seconds, read) {
  const crossings = [];
  let last = read();
  run(seconds, (time) => {
    const now = read();
    if (last < 0 && now >= 0) crossings.push(time - (0.02 * now) / (now - last));
    last = now;
  });
  return (crossings.at(-1) - crossings[0]) / (crossings.length - 1);
}

describe('the Otter', () => {
  function settle(port, starboard, isReference = false) {
    const { add, run } = openSea();
    const { body, vehicle, actuate } = add('otter');
    if (isReference) {
      // Fossen's model holds the hull up along its own z, and hangs the payload from the world's.
      const own = vehicle.addForces.bind(vehicle);
      vehicle.addForces = () => {
        own();
        const { rotation, wrench, pose } = vehicle;
        const [weight, x, z] = [25 * 9.81, 0.05, 0.35];
        const held = 1508 * rotation[6] - 7541 * pose[2];
        const force = [0, 1, 2].map((i) => -weight * rotation[6 + i]);
        for (const i of [0, 1]) wrench[i] -= held * rotation[6 + i];
        for (const i of [0, 1, 2]) wrench[i] += force[i];
        wrench[3] -= z * force[1];
        wrench[4] += z * force[0] - x * force[2];
        wrench[5] += x * force[1];
      };
    }
    actuate(port, starboard);
    run(40);
    return { body, speed: Math.hypot(body.vx, body.vy) };
  }

  it('has the published mass matrix', () => {
    const { vehicle } = loadRobot('otter');
    const matrix = massMatrix(vehicle, vehicle.addedMass);
    const published = { 11: 85.5, 22: 162.5, 33: 135, 44: 24.89, 55: 45.48, 66: 42.65 };
    Object.assign(published, { 15: -19.75, 24: 19.75, 26: 12.25, 35: -12.25, 46: 5.541 });
    const toForwardRightDown = [1, -1, -1, 1, -1, -1];
    for (const [at, value] of matrix.entries()) {
      const [i, j] = [Math.floor(at / 6), at % 6];
      const wanted = published[`${i + 1}${j + 1}`] ?? published[`${j + 1}${i + 1}`] ?? 0;
      expect(value * toForwardRightDown[i] * toForwardRightDown[j]).toBeCloseTo(wanted, 2);
    }
  });

  it('rests when stopped', () => {
    const { body } = settle(0, 0);
    expect(Math.hypot(body.x, body.y, body.z)).toBeLessThan(1e-9);
  });

  it('reaches its designed 3.09 m/s, and astern what its thrust and damping give', () => {
    expectNear(settle(200, 200).speed, 3.09);
    expectNear(settle(-200, -200).speed, (2 * 0.006445 * 101.7 ** 2) / 77.55);
  });

  it('turns to starboard, slower than the reference by what its top speed has lost', () => {
    const { body, speed } = settle(100, 80);
    expect(body.wz).toBeLessThan(-0.2);
    expectNear(speed, (2.34 * 3.09) / 3.22);
  });

  it("gives the reference's figures once it has the reference's payload", () => {
    expectNear(settle(0, 0, true).speed, 0.083);
    expectNear(settle(200, 200, true).speed, 3.22);
    expectNear(settle(-200, -200, true).speed, 1.64);
    const { body, speed } = settle(100, 80, true);
    expectNear((-body.wz * 180) / Math.PI, 15.1);
    expectNear(speed, 2.34);
    expectNear((2 * speed) / -body.wz, 17.7);
  });

  it('heaves with a period of 0.841 s, undamped and uncoupled', () => {
    const { add, run } = openSea();
    const stiffness = { ...loadRobot('otter').vehicle.stiffness, heavePitch: 0 };
    const { body } = add(
      'otter',
      { z: 0.02 },
      { ...UNDAMPED, stiffness, centreOfGravity: [0, 0, 0] },
    );
    expectNear(
      measurePeriod(run, 10, () => body.z),
      0.841,
    );
  });
});

describe('the BlueROV2', () => {
  it.each([
    ['vx', 0.734],
    ['vy', 0.629],
    ['vz', 0.718],
  ])('has a top %s of %f m/s, if neutral', (axis, top) => {
    const { add, run } = openSea();
    const { body, drive } = add('bluerov2', { z: -100 }, { displacement: 13.5 });
    drive({ [axis]: 5 });
    run(20);
    expectNear(body[axis], top);
  });

  it('rolls with a period of 3.67 s, undamped', () => {
    const { add, run } = openSea();
    const { body, actuate } = add('bluerov2', { z: -100 }, { ...UNDAMPED, displacement: 13.5 });
    actuate(0, 0, 0, 0, 0, 0, 0, 0);
    body.setTwist6(Float64Array.of(0, 0, 0, 0.1, 0, 0));
    expectNear(
      measurePeriod(run, 30, () => body.pose.roll),
      3.67,
    );
  });
});

describe('the x500', () => {
  it('hovers at 769.4 rad/s, and can lift 1.69 times its weight', () => {
    const { add, run } = openSea();
    const { body, vehicle } = add('x500', { z: 10 });
    run(10);
    for (const speed of vehicle.actuators.values) expectNear(speed, 769.4);
    expect(body.z).toBeCloseTo(10, 3);
    expectNear(fullLift(vehicle.model) / (vehicle.model.mass * 9.81), 1.69);
  });

  it('climbs at 0.69 g on full rotors, and falls freely on none', () => {
    const { add, run } = openSea();
    const [up, down] = [0, 5].map((x) => add('x500', { x, z: 100 }, { windage: [0, 0, 0] }));
    up.actuate(1000, 1000, 1000, 1000);
    down.actuate(0, 0, 0, 0);
    run(1);
    const before = [up.body.vz, down.body.vz];
    run(1);
    expectNear(up.body.vz - before[0], 0.69 * 9.81);
    expectNear(down.body.vz - before[1], -9.81);
  });

  it('turns against the rotors that are faster', () => {
    const { add, run } = openSea();
    const { body, actuate } = add('x500', { z: 100 });
    actuate(790, 790, 748, 748);
    run(0.5);
    expect(body.wz).toBeLessThan(-0.1);
  });
});
