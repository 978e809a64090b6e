import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { blankTwist } from '../../src/runtime/blank-messages.js';
import { scratchFolder } from '../support/files.js';
import { openHost } from '../support/nodes.js';
import { secondsOf } from '../support/peer.js';
import { digestOf, simulate, TOPICS, twist } from './simulate.js';

it('publishes each topic at its rate until the duration is over', async () => {
  const { seen } = await simulate(3, blankTwist);
  const counts = Object.fromEntries(Object.entries(seen).map(([name, all]) => [name, all.length]));
  expect(counts).toEqual({
    odom: 150,
    ground_truth: 150,
    scan: 30,
    'imu/data': 150,
    joint_states: 150,
    battery: 3,
    contact: 0,
    // The base at 50 Hz, and the wheels at 20 Hz.
    tf: 210,
    diagnostics: 2 * 3,
  });
  expect(secondsOf(seen.odom.at(-1))).toBe(3);
  expect(seen.diagnostics.slice(-2).flatMap(({ status }) => status)).toContainEqual(
    expect.objectContaining({ level: 0, message: 'ready' }),
  );
});

it('names a silent topic in the diagnostics', async () => {
  const { seen } = await simulate(2, blankTwist, { omit: 'sim_laser' });
  const faults = seen.diagnostics.at(-1).status.filter(({ level }) => level > 0);
  expect(faults.map(({ name, message }) => `${name} ${message}`)).toEqual([
    'bringup: robot starting',
    'bringup: scan silent',
  ]);
});

it.each([false, true])('stops at a wall while odometry runs on (stamped: %s)', async (stamped) => {
  const { seen } = await simulate(12, (t) => twist(t < 10 ? 0.4 : -0.2), { stamped });
  const at = (topic, seconds) => seen[topic].find((message) => secondsOf(message) >= seconds);
  expect(at('ground_truth', 9).pose.pose.position.x).toBeCloseTo(1.8, 6);
  expect(at('odom', 9).pose.pose.position.x).toBeGreaterThan(3.3);
  expect(at('scan', 9).ranges[228]).toBeCloseTo(0.2, 1);
  expect(at('contact', 9)).toMatchObject({ touching: true, point: { x: 2 } });
  expect(seen.contact.filter(({ touching }) => !touching)).toEqual([seen.contact.at(-1)]);
  expect(at('battery', 9).current).toBeLessThan(-0.6);
  expect(at('battery', 9).percentage).toBeLessThan(at('battery', 1).percentage);
});

describe('cmd_vel', () => {
  const speeds = async (command) => {
    const { seen } = await simulate(4, command, { noise: false });
    return (seconds) => seen.ground_truth[Math.round(seconds * 50) - 1].twist.twist.linear.x;
  };

  it('times out after 200 ms', async () => {
    const speedAt = await speeds((t) => t <= 2 && twist(0.3));
    expect(speedAt(2.2)).toBeCloseTo(0.3, 2);
    expect(speedAt(2.22)).toBeLessThan(speedAt(2.2) - 0.005);
    expect(Math.abs(speedAt(4))).toBeLessThan(0.01);
  });

  it('treats NaN as no command at all', async () => {
    const silent = await speeds((t) => t <= 2 && twist(0.3));
    const poisoned = await speeds((t) => (t <= 2 ? twist(0.3) : twist(0.3, NaN)));
    for (const seconds of [2.1, 2.3, 4]) expect(poisoned(seconds)).toBe(silent(seconds));
  });

  it('strafes a mecanum base and no other', async () => {
    const strafed = async (robot) => {
      const { seen } = await simulate(3, () => twist(0, 0, 0.2), { robot });
      return seen.ground_truth.at(-1).pose.pose.position.y;
    };
    expect(await strafed('mecanum')).toBeGreaterThan(0.45);
    expect(Math.abs(await strafed('4wd'))).toBeLessThan(0.01);
  });
});

it("casts from the laser's mount, and starts odometry at zero wherever the robot is", async () => {
  const folder = scratchFolder({
    'robot.yaml': `geometry: { laser: { x: 0.1, y: 0.05, z: 0.2, yaw: ${Math.PI / 2} } }`,
  });
  const { seen, fixed } = await simulate(0.1, blankTwist, {
    robot: join(folder, 'robot.yaml'),
    world: { x: -1, y: 1, yaw: Math.PI / 2 },
    noise: false,
  });
  // The laser stands at (-1.05, 1.1) and looks along -x. Beams run from behind it, to its right.
  const [{ ranges, header }] = seen.scan;
  [3.05, 1.9, 3.95, 4.1].forEach((range, i) => expect(ranges[114 * i]).toBeCloseTo(range, 4));
  expect(seen.odom[0].pose.pose.position).toEqual({ x: 0, y: 0, z: 0.05 });
  const translationOf = (frame) =>
    fixed.find(({ child_frame_id }) => child_frame_id === frame).transform.translation;
  expect(translationOf(header.frame_id)).toEqual({ x: 0.1, y: 0.05, z: 0.2 });
  expect(translationOf('base_footprint').z).toBe(-0.05);
});

describe('the same seed and commands', () => {
  const wander = (t) => twist(0.4, Math.sin(t));
  const digest = async (options) => digestOf((await simulate(3, wander, options)).seen);

  it('give the same messages at any speed and on any threads', async () => {
    const laser = { backend: 'js', threads: '0' };
    const expected = await digest({ laser });
    expect(await digest({ laser, world: { speed: '7' } })).toBe(expected);
    expect(await digest({ laser: { ...laser, threads: '2' } })).toBe(expected);
    expect(await digest({ laser, seed: 1 })).not.toBe(expected);
  });

  it.each(['scan', 'imu/data', 'odom', 'battery'])(
    'give the same %s when it is read alone',
    async (topic) => {
      const all = await simulate(3, wander);
      const alone = await simulate(3, wander, {
        topics: { [topic]: TOPICS[topic] },
        omit: 'bringup',
      });
      expect(alone.seen[topic]).toEqual(all.seen[topic]);
    },
  );
});

it.each([
  [{ x: 2, y: 0 }, /inside a wall/],
  [{ speed: '2' }, /needs simulated time/],
  [{ speed: '0', use_sim_time: true }, /above 0, or max/],
  [{ walls: [1, 2, 3] }, /four finite numbers/],
])('sim_world refuses %o', async (parameters, message) => {
  const { start } = await openHost();
  await expect(start('sim_world', parameters)).rejects.toThrow(message);
});
