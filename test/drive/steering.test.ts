import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nav2Settings } from '../../src/compat/nav2/nav2.js';
import { Drive } from '../../src/drive/drive.js';
import { DriveJoints } from '../../src/drive/joints.js';
import { BASE_TYPES } from '../../src/model/robot.js';
import { selectWheels } from '../../src/sim/faults/fields.js';
import { drive, makeBase, motionNow, robotWith, TICK } from './robots.js';

const ideal = (base_type, more = {}) =>
  robotWith({ base_type, ideal_motors: true, fr_wheels_distance: 0.5, ...more });
const near = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));
const STEERED = ['ackermann', 'bicycle', 'tricycle'];

test.each(BASE_TYPES)('an ideal %s drives the circle that it is told to, and knows it', (type) => {
  const base = makeBase(ideal(type));
  drive(base, [1, 0, 0.5], 3);
  const { x, y, yaw } = base.truth;
  expect([x, y, yaw]).toEqual(near([2 * Math.sin(1.5), 2 * (1 - Math.cos(1.5)), 1.5], 4));
  expect(Object.values(motionNow(base.odometry))).toEqual(near([x, y, yaw, 1, 0, 0.5]));
});

test.each(BASE_TYPES)('a %s with motors settles at its command', (base_type) => {
  const base = makeBase(robotWith({ base_type, fr_wheels_distance: 0.2 }));
  drive(base, [0.3, 0, -0.4], 4);
  expect([base.truth.vx, base.truth.wz]).toEqual(near([0.3, -0.4], 3));
});

test.each([
  ['ackermann', {}, 0],
  ['bicycle', {}, 0],
  ['tricycle', { max_steering_angle: 1 }, 0],
  ['tricycle', {}, 1],
])('a %s %o at rest turns at %d rad/s', (type, more, rate) => {
  const base = makeBase(ideal(type, more));
  drive(base, [0, 0, 1], 1);
  expect([base.truth.x, base.truth.y, base.truth.yaw]).toEqual(near([0, 0, rate]));
});

test('a car turns no tighter than its lock, which it reaches at its steering rate', () => {
  const base = makeBase(ideal('ackermann', { max_steering_angle: 0.5, max_steering_rate: 1 }));
  const rates = drive(base, [1, 0, 9], 1, () => base.truth.wz);
  expect([rates[9], rates.at(-1)]).toEqual(near([Math.tan(0.2) / 0.5, Math.tan(0.5) / 0.5]));
});

test.each([...STEERED, 'omni'])('no wheel of a %s slips', (type) => {
  const robot = ideal(type, { max_steering_angle: 1.2 });
  const wheels = new Drive(robot, { seed: 1, source: '', noise: false });
  const joints = new DriveJoints(wheels, robot);
  const speed = fc.double({ min: -2, max: 2, noNaN: true });
  const rolls = (vx, vy, wz) => {
    wheels.control({ vx, vy, wz });
    wheels.turn(TICK);
    wheels.measure(TICK);
    joints.read();
    const body = wheels.odometry;
    for (const { joint, x, y, radius, steering, heading } of robot.geometry.wheels) {
      const angle = heading ?? joints.positions[joints.names.indexOf(steering?.joint)] ?? 0;
      const [ahead, left] = [body.vx - body.wz * y, body.vy + body.wz * x];
      const rim = radius * joints.velocities[joints.names.indexOf(joint)];
      expect(ahead * Math.cos(angle) + left * Math.sin(angle)).toBeCloseTo(rim, 6);
      if (type !== 'omni') expect(left * Math.cos(angle) - ahead * Math.sin(angle)).toBeCloseTo(0);
    }
  };
  fc.assert(fc.property(speed, speed, speed, rolls), { seed: 1 });
});

test('an ideal drive keeps to its limits, however heavy it is', () => {
  const limits = { ideal_motors: true, max_linear_velocity: 1.5, max_linear_acceleration: 2 };
  const base = makeBase(robotWith(limits, { robot_mass: 500 }));
  const speeds = [...drive(base, [9, 0, 0], 1), ...drive(base, [-9, 0, 0], 2)];
  expect([24, 49, 99, 149].map((tick) => speeds[tick])).toEqual(near([1, 1.5, -0.5, -1.5]));
});

test('motors that are too weak for their robot are named', () => {
  const heavy = { base_type: '4wd', wheel_diameter: 0.33, fr_wheels_distance: 0.5, max_rpm: 75 };
  const robot = robotWith(heavy, { robot_mass: 50 });
  const [, told] = /too weak for 50 kg: the robot reaches ([\d.]+) m/.exec(robot.warnings.join());
  expect(drive(makeBase(robot), [1, 0, 0], 30).at(-1)).toBeCloseTo(Number(told), 1);
  expect(robotWith(heavy).warnings).toEqual([]);
});

test('a skid base has any number of pairs, and a fault finds its wheels', () => {
  const six = ideal('4wd', { wheel_count: 6 });
  expect(six.geometry.wheels.map(({ x }) => x)).toEqual([0.25, 0.25, 0, 0, -0.25, -0.25]);
  expect(selectWheels('right', six)).toEqual([1, 3, 5]);
  expect(selectWheels('left', ideal('ackermann'))).toEqual([2]);
  expect(selectWheels('rear', ideal('omni'))).toEqual([2]);
  expect(() => ideal('4wd', { wheel_count: 5 })).toThrow('cannot have 5 wheels');
  expect(() => robotWith({ base_type: 'ackermann' })).toThrow('distance between its axles');
});

test('Nav2 plans a car paths that it can steer, and never turns it on the spot', () => {
  const nodes = nav2Settings(ideal('ackermann'), { distro: 'jazzy' });
  const read = (node, name) => nodes.get(node).get(name).value;
  const tightest = 0.5 / Math.tan(0.6);
  expect(read('planner_server', 'GridBased.minimum_turning_radius')).toBeGreaterThan(tightest);
  expect(read('controller_server', 'FollowPath.use_rotate_to_heading')).toBe(false);
  const [vx, vy, wz] = read('velocity_smoother', 'max_velocity');
  expect([vy, vx / wz]).toEqual(near([0, tightest], 1));
});
