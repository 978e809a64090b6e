import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { InputError } from '../../../src/core/errors.js';
import { parseFault } from '../../../src/formats/fault/parse-fault.js';
import { describeFault, FAULT_TYPES, faultSchema } from '../../../src/sim/faults/fault.js';
import { secondsAt } from '../../launch/in-process.js';
import { at, bytes, driving, during, outside, runWith } from './faulty.js';

const drive = async (...faults) => (await runWith(faults, {}, driving)).seen;
const speed = (messages, time) => at(messages, time).twist.twist.linear.x;

let sound;
beforeAll(async () => void (sound = await drive()));

test('slip slows the robot, and its odometry does not notice', async () => {
  const seen = await drive({ type: 'wheel_slip', slip: 0.75, duration: 1 });
  expect(speed(seen.ground_truth, 1.5)).toBeCloseTo(speed(sound.ground_truth, 1.5) / 4, 9);
  expect(speed(seen.ground_truth, 2.5)).toBe(speed(sound.ground_truth, 2.5));
  expect(bytes(seen.odom)).toBe(bytes(sound.odom));
});

test('a stalled left motor turns the robot left, and draws current', async () => {
  const seen = await drive({ type: 'motor_stall', wheel: 'left', duration: 1.1 });
  const { linear, angular } = at(seen.ground_truth, 1.9).twist.twist;
  expect(linear.x).toBeCloseTo(0.1, 1);
  expect(angular.z).toBeGreaterThan(0.2);
  expect(at(seen.battery, 2).current).toBeLessThan(at(sound.battery, 2).current - 0.5);
  expect(speed(seen.ground_truth, 2.9)).toBeGreaterThan(0.17);
});

test('IMU biases add up, and leave the noise as it was', async () => {
  const seen = await drive(
    { type: 'imu_bias', duration: 1 },
    { type: 'imu_bias', gyro: [0, 0, 0.1], accelerometer: [0.5, 0, 0], duration: 1 },
  );
  const [biased, usual] = [seen, sound].map((one) => at(one['imu/data'], 1.5));
  expect(biased.angular_velocity.z - usual.angular_velocity.z).toBeCloseTo(0.15, 9);
  expect(biased.linear_acceleration.x - usual.linear_acceleration.x).toBeCloseTo(0.5, 9);
  expect(bytes(outside(seen['imu/data']))).toBe(bytes(outside(sound['imu/data'])));
});

test('a sagging battery reads low, and slows the motors', async () => {
  const seen = (
    await runWith([{ type: 'battery_sag', sag: 0.8, duration: 1 }], { duration: 5 }, driving)
  ).seen;
  const full = at(sound.battery, 2).voltage;
  expect(at(seen.battery, 2).voltage / full).toBeCloseTo(0.2, 1);
  expect(speed(seen.ground_truth, 1.9)).toBeLessThan(0.15);
  expect(at(seen.battery, 4).voltage / full).toBeCloseTo(1, 1);
});

test('delayed messages come whole, in order and with their own stamps', async () => {
  const topics = ['odom', 'scan'];
  const seen = await drive(
    ...topics.map((topic) => ({ type: 'message_delay', topic, delay: 0.25, duration: 1 })),
  );
  const content = (messages) => bytes(messages.map((one) => ({ ...one, heardAt: 0 })));
  for (const topic of topics) expect(content(seen[topic])).toBe(content(sound[topic]));
  const lateness = (time) => at(seen.odom, time).heardAt - secondsAt(at(seen.odom, time));
  expect(lateness(1.8)).toBeCloseTo(0.25, 9);
  expect(lateness(2.5)).toBeCloseTo(0, 9);
  expect(bytes(seen['imu/data'])).toBe(bytes(sound['imu/data']));
});

test('lost commands stop the robot, until that type is cleared', async () => {
  const seen = await drive({ type: 'message_loss', topic: 'cmd_vel', duration: 1 });
  expect(Math.abs(speed(seen.ground_truth, 1.95))).toBeLessThan(0.03);
  expect(speed(seen.ground_truth, 2.9)).toBeGreaterThan(0.15);
  const cleared = await drive(
    { type: 'message_loss', topic: 'cmd_vel' },
    { type: 'lidar_dropout' },
    { type: 'clear', only: 'message_loss' },
  );
  expect(bytes(cleared.odom)).toBe(bytes(sound.odom));
  expect(during(cleared.scan)).toEqual([]);
});

test.each([
  ['', 'is not a fault'],
  ['{type: lidar_freeze', 'not valid YAML'],
  ['{type: fire}', 'one of clear, lidar_dust'],
  ['{type: lidar_freeze, duraton: 1}', 'Did you mean "duration"?'],
  ['{type: lidar_dust, probability: 5}', 'from 0 to 1'],
  ['{type: lidar_dust, sensor: sonr}', 'Did you mean "sonar"?'],
  ['{type: message_loss, topic: odm}', 'Did you mean "odom"?'],
  ['{type: message_loss, topic: ground_truth}', 'can be delayed or lost'],
  ['{type: motor_stall, wheel: rear_left}', 'no rear_left wheel'],
  ['{type: kidnap, pose: [500, 0, 0]}', 'outside the room'],
  ['{type: kidnap, distance: 500}', 'no free place'],
  ['{type: obstacle, shape: bx}', 'was not found'],
])('%s is warned of, and changes nothing', async (text, warning) => {
  const { seen, logged } = await runWith([text], {}, driving);
  expect(logged).toContain(warning);
  expect(bytes(seen) === bytes(sound)).toBe(true);
});

test('whatever is sent is either refused, or can be described and sent again', () => {
  const keys = fc.constantFrom(
    'duration',
    'probability',
    'topic',
    'wheel',
    'pose',
    'gyro',
    'sensor',
  );
  const values = fc.oneof(fc.double({ min: 0, max: 1 }), fc.jsonValue());
  fc.assert(
    fc.property(
      fc.constantFrom(...FAULT_TYPES),
      fc.dictionary(keys, values, { maxKeys: 2 }),
      (type, rest) => {
        let fault;
        try {
          fault = parseFault(JSON.stringify({ type, ...rest }));
        } catch (error) {
          return void expect(error).toBeInstanceOf(InputError);
        }
        expect(parseFault(JSON.stringify(fault))).toEqual(fault);
        expect(describeFault(fault)).not.toMatch(/undefined|NaN/);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
  expect(JSON.stringify(z.toJSONSchema(faultSchema, { io: 'input' }))).toContain('lidar_dust');
});
