// Robots that were written for Gazebo, run as they are.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { nav2Settings } from '../../../src/compat/nav2/nav2.js';
import { packagePath } from '../../../src/core/paths.js';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { startSimulation } from '../../../src/index.js';
import { rayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { edgesOf, expectPose, joint, lookUp, urdfOf } from '../../support/urdf.js';

const sample = (name) => packagePath('test/formats/gazebo/cases', name);

async function start(options) {
  const sim = await startSimulation({
    noise: false,
    log: 'error',
    x: -4,
    y: 0,
    yaw: 0,
    ...options,
  });
  onTestFinished(() => sim.close());
  return sim;
}

/** Messages on each topic in a second. */
async function countOn(sim, topics) {
  const counts = Object.fromEntries(topics.map((topic) => [topic, 0]));
  await sim.runFor(0.2);
  for (const topic of topics) await sim.subscribe(topic, () => counts[topic]++);
  await sim.runFor(1);
  return counts;
}

describe('a robot that is held at a velocity', () => {
  test.each([
    ['big-wheels.urdf', { vx: 0.3 }, { vx: 0.3 }, [2, 2]],
    ['skid.urdf', { vx: 1.2 }, { vx: 1.2 }, [8, 8, 8, 8]],
    ['car.urdf', { wz: 1 }, { wz: 0 }, [0, 0, 0, 0]],
    ['mecanum.urdf', { vy: 0.3 }, { vy: 0.3 }, [-6, 6, 6, -6]],
    ['controlled.urdf', { vx: 0.5 }, { vx: 0.3 }, [7.5, 7.5]],
    ['robot-model.sdf', { vx: 0.2, wz: 1 }, { vx: 0.2, wz: 1 }, [2.5, 7.5]],
  ])('%s goes as its files say', async (file, command, motion, wheels) => {
    const sim = await start({ urdf: sample(file) });
    await sim.subscribe('joint_states');
    await sim.drive('robot', command);
    await sim.runFor(1);
    const { twist } = await sim.getEntityState('robot');
    for (const part of ['vx', 'vy', 'wz']) expect(twist[part]).toBeCloseTo(motion[part] ?? 0, 6);
    const { velocity } = sim.latest('joint_states');
    wheels.forEach((speed, i) => expect(velocity[i]).toBeCloseTo(speed, 6));
  });

  test('turns about its axle, on a bare URDF too', async () => {
    const sim = await start({ urdf: sample('rear-axle.urdf'), x: 0 });
    await sim.drive('robot', { wz: 1 });
    await sim.runFor(3);
    const { x, y, yaw } = (await sim.getEntityState('robot')).pose;
    expect(yaw).toBeGreaterThan(2.5);
    expect(x).toBeCloseTo(0.15 * (Math.cos(yaw) - 1), 2);
    expect(y).toBeCloseTo(0.15 * Math.sin(yaw), 2);
  });
});

describe("a robot's topics", () => {
  test('are its own, at their own rates, and no others', async () => {
    const sim = await start({ urdf: sample('skid.urdf') });
    const wanted = { front_scan: 20, imu: 200, 'wheel/odom': 50 };
    expect(await countOn(sim, Object.keys(wanted))).toEqual(wanted);
    expect(sim.latest('front_scan').ranges).toHaveLength(181);
    await expect(sim.subscribe('sonar')).rejects.toThrow(/Nobody publishes/);
  });

  test('follow a controller, which may turn the transform off', async () => {
    const parents = async (options) => {
      const sim = await start({ urdf: sample('controlled.urdf'), ...options });
      const seen = new Set();
      await sim.subscribe('/tf', ({ transforms }) => seen.add(transforms[0].header.frame_id));
      expect(await countOn(sim, ['wheels/odom'])).toEqual({ 'wheels/odom': 50 });
      return seen;
    };
    expect(await parents({})).not.toContain('odom');
    expect(await parents({ odom_tf: true })).toContain('odom');
  });

  test('keep a rate that is no divisor of the usual one', async () => {
    const text = readFileSync(sample('big-wheels.urdf'), 'utf8');
    const slow = text.replace('</plugin>', '<update_rate>30</update_rate></plugin>');
    const sim = await start({ urdf: join(scratchFolder({ 'r.urdf': slow }), 'r.urdf') });
    expect(await countOn(sim, ['odom'])).toEqual({ odom: 30 });
  });

  test('stay inside its namespace when it is listed in a fleet, or spawned', async () => {
    const fleet = JSON.stringify([{ name: 'a', config_file: sample('controlled.urdf') }]);
    const sim = await start({ fleet });
    await sim.spawn({ uri: sample('robot-model.sdf'), name: 'b', pose: { x: -4, y: 2 } });
    await sim.spawn({ uri: sample('camera-remap.urdf'), name: 'c', pose: { x: -4, y: -2 } });
    for (const robot of ['a', 'b']) await sim.drive(robot, { vx: 0.2 });
    const wanted = { 'a/wheels/odom': 50, 'b/model/puck/odometry': 50, 'c/cloud': 5 };
    expect(await countOn(sim, Object.keys(wanted))).toEqual(wanted);
    for (const robot of ['a', 'b'])
      expect((await sim.getEntityState(robot)).twist.vx).toBeCloseTo(0.2, 6);
  });
});

test('a spinning sensor is where TF shows it, though base_link is beside the root', async () => {
  const folder = scratchFolder({
    'r.urdf': urdfOf('base_footprint', joint('base_footprint', 'base_link', '0.3 0 0.1', '0 0 1')),
    'r.yaml':
      'geometry: { urdf: r.urdf }\n' +
      'range_sensors: [{ sensor: ld19, frame: top, pose: { z: 0.2 }, spin: { axis: z, speed: 0 } }]',
  });
  const sim = await start({ config_file: join(folder, 'r.yaml') });
  const heard = new Map();
  for (const topic of ['/tf', '/tf_static'])
    await sim.subscribe(topic, ({ transforms }) =>
      transforms.forEach((one) => heard.set(one.child_frame_id, one)),
    );
  await sim.runFor(0.04);
  expectPose(lookUp(edgesOf([...heard.values()]), 'base_footprint', 'top'), [0.3, 0, 0.3, 0, 0, 1]);
});

test.each([
  ['its own shapes', '', [0.2, 0.1], 1.6],
  [
    "a robot file's polygon",
    'base_controller: { simulation: { footprint: [[0.25, 0.15], [-0.25, 0.15], [-0.25, -0.15], [0.25, -0.15]] } }',
    [0.25, 0.15],
    1.55,
  ],
])('%s lie round a base_link beside the root, for walls and Nav2', async (_, more, half, stop) => {
  const box = '<collision><geometry><box size="0.4 0.2 0.1"/></geometry></collision>';
  const base = joint('base_footprint', 'base_link', '0.3 0 0.1', `0 0 ${Math.PI / 2}`);
  const folder = scratchFolder({
    'r.urdf': urdfOf('base_footprint', base.replace('/>', `>${box}</link>`)),
    'r.yaml': `geometry: { urdf: r.urdf }\n${more}`,
  });
  const file = join(folder, 'r.yaml');
  const nodes = nav2Settings(loadRobot(file), { distro: 'jazzy' });
  const corners = JSON.parse(nodes.get('local_costmap/local_costmap').get('footprint').value);
  expect(corners.map((corner) => corner.map(Math.abs))).toEqual(Array(4).fill(half));

  // The wall is at x = 2, and base_link faces along it.
  const sim = await start({ config_file: file, x: 1 });
  await sim.drive('robot', { vx: 0.4 });
  await sim.runFor(3);
  expect((await sim.getEntityState('robot')).pose.x).toBeCloseTo(stop, 2);
});

describe('the command line', () => {
  test('shows a robot, with the names that its bridge gives', async () => {
    const bridge = ['--bridge', sample('skid-bridge.yaml')];
    const { stdout } = await rayrover(['robot', sample('skid.urdf'), ...bridge, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      drive: { kind: 'skid', wheel_radius: 0.15, track: 0.55, wheelbase: 0.5 },
      command_topic: 'cmd_vel',
      odom_topic: 'wheel/odom',
      sensors: [
        {
          kind: 'lidar',
          topic: 'scan',
          frame: 'lidar_link',
          rate: 20,
          position: [0.4, 0, 0.5],
          beams: 181,
        },
      ],
      ignored: expect.arrayContaining([expect.stringMatching(/skid.urdf:\d+: .*not list "imu"/)]),
    });
  });

  test("checks a bridge's file and an SDF robot", async () => {
    const { stdout } = await rayrover([
      'check',
      sample('skid-bridge.yaml'),
      sample('robot-model.sdf'),
    ]);
    expect(stdout).toMatch(/ros_gz_bridge: front_scan as scan\n.*SDF robot: .*differential/);
  });
});
