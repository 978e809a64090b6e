import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { loadNodeRobot } from '../../../src/ros/parameters/robot-source.js';
import { blankHeader } from '../../../src/runtime/blank-messages.js';
import { LATCHED } from '../../../src/runtime/transport.js';
import { scratchFolder } from '../../support/files.js';
import { openHost, record } from '../../support/nodes.js';
import {
  edgesOf,
  expectPose,
  FOOTPRINT_ROOTED,
  joint,
  jointsIn,
  lookUp,
  matrixOf,
  urdfOf,
} from '../../support/urdf.js';

const TF = 'tf2_msgs/msg/TFMessage';
const saved = (urdf) => join(scratchFolder({ 'r.urdf': urdf }), 'r.urdf');

/** Runs for 2 s. Besides a clock, only `others` run with the bringup node. */
async function run(parameters, { others = [], positions = undefined } = {}) {
  const { host, start, probe, logged } = await openHost();
  const shared = { use_sim_time: true, urdf: parameters.urdf ?? '' };
  await start('bringup', { ...shared, ...parameters });
  for (const name of others) await start(name, { ...shared, noise: false, use_sim_world: true });
  const world = await start('sim_world', { ...shared, speed: 'max', duration: 2 });
  const peer = await probe();
  const seen = {
    descriptions: record(peer, 'robot_description', 'std_msgs/msg/String', LATCHED),
    fixed: record(peer, '/tf_static', TF, LATCHED),
    moving: record(peer, '/tf', TF),
    scans: record(peer, 'scan', 'sensor_msgs/msg/LaserScan'),
    logged,
  };
  if (positions) {
    const publisher = peer.publisher('joint_states', 'sensor_msgs/msg/JointState');
    const position = Float64Array.from(Object.values(positions));
    const state = { header: blankHeader(''), name: Object.keys(positions), position };
    peer.clock.every(0.01, 'motion', () => publisher.publish(state));
  }
  host.run();
  await world.exited;
  return seen;
}

test.each([
  { config_file: '2wd' },
  { config_file: 'mecanum', root_frame: 'base_footprint', frame_prefix: 'one/' },
  { params: '4wd', sensors: ['ld19', 'vlp16'] },
])('publishes on TF just what its URDF says, with %j', async (parameters) => {
  const { descriptions, fixed, moving } = await run(parameters);
  const { frame_prefix: prefix = '', root_frame: root = 'base_link' } = parameters;
  expect([descriptions.length, fixed.length]).toEqual([1, 1]);
  const joints = jointsIn(descriptions[0].data);
  const published = { fixed: fixed[0], continuous: moving[0] };
  for (const [type, { transforms }] of Object.entries(published)) {
    const wanted = joints.filter((one) => one.type === type);
    expect(transforms).toHaveLength(wanted.length);
    for (const { parent, child, matrix } of wanted) {
      expectPose(lookUp(edgesOf(transforms), prefix + parent, prefix + child), matrix);
    }
  }
  expectPose(lookUp(joints, root, 'laser'), [0, 0, root === 'base_link' ? 0.065 : 0.115]);
  // Nobody publishes joint_states here, so the wheels are only repeated.
  expect(moving.length).toBeOneOf([3, 4]);
});

test('moves each kind of joint as joint_states says, at 20 Hz', async () => {
  const movable = (child, type, more = '') =>
    joint('base_link', child, '1 2 3', '0.3 -0.5 0.7', type, `<axis xyz="1 2 2"/>${more}`);
  const urdf = urdfOf(
    'base_link',
    movable('arm', 'revolute'),
    movable('lift', 'prismatic'),
    movable('twin', 'continuous', '<mimic joint="arm_joint" multiplier="-2" offset="0.1"/>'),
    movable('broken', 'continuous'),
    movable('loose', 'floating'),
  );
  const positions = { lift_joint: 0.6, other: 9, broken_joint: NaN, arm_joint: 0.8 };
  const { moving } = await run({ urdf: saved(urdf) }, { positions });
  expect(moving.length).toBeOneOf([39, 40]);
  expect(moving[29].transforms[0].header.stamp).toEqual({ sec: 1, nanosec: 5e8 });
  const turn = (angle) => new Matrix4().makeRotationAxis(new Vector3(1, 2, 2).normalize(), angle);
  const motions = [turn(0.8), matrixOf([0.2, 0.4, 0.4]), turn(-1.5), turn(0)];
  const edges = edgesOf(moving.at(-1).transforms);
  expect(edges.map(({ child }) => child)).toEqual(['arm', 'lift', 'twin', 'broken']);
  edges.forEach(({ matrix }, i) =>
    expectPose(matrix, matrixOf([1, 2, 3, 0.3, -0.5, 0.7]).multiply(motions[i])),
  );
});

test("publishes a user's URDF as it is, in one tree beneath odom", async () => {
  const { descriptions, fixed, moving, logged } = await run(
    { urdf: saved(FOOTPRINT_ROOTED) },
    { others: ['sim_base'] },
  );
  expect(descriptions).toEqual([{ data: FOOTPRINT_ROOTED }]);
  const all = edgesOf([...fixed, ...moving].flatMap(({ transforms }) => transforms));
  const edges = [...new Map(all.map((edge) => [`${edge.parent} ${edge.child}`, edge])).values()];
  expectPose(lookUp(edges, 'odom', 'base_scan'), [-0.1, 0.05, 0.17, 0, 0, Math.PI / 2]);
  expectPose(lookUp(edges, 'odom', 'wheel_left_link'), [0, 0.1355, 0.05, -1.57]);
  expect(logged.join('\n')).toMatch(/laser is at "base_scan"[^]*no link for "sonar_link"/);
});

test("can leave all that to others, and still casts from the URDF's frames", async () => {
  const off = { description: false, static_tf: false, wheel_tf: false };
  const { descriptions, fixed, moving, scans } = await run(
    { urdf: saved(FOOTPRINT_ROOTED), ...off },
    { others: ['sim_base', 'sim_laser'] },
  );
  expect([descriptions, fixed]).toEqual([[], []]);
  const parents = moving.flatMap(({ transforms }) =>
    transforms.map(({ header }) => header.frame_id),
  );
  expect(new Set(parents)).toEqual(new Set(['odom']));
  // The lidar is at (-0.1, 0.05) and faces the wall at y = 3. To its right is the one at x = 2.
  const { header, ranges, angle_min, angle_increment } = scans.at(-1);
  const rangeAt = (angle) => ranges[Math.round((angle - angle_min) / angle_increment)];
  expect(header.frame_id).toBe('base_scan');
  expect(rangeAt(0)).toBeCloseTo(2.95, 3);
  expect(rangeAt(-Math.PI / 2)).toBeCloseTo(2.1, 3);
});

test('takes params for config_file, but not two files', () => {
  expect(loadNodeRobot({ params: '4wd' })).toBe(
    loadNodeRobot({ config_file: '4wd', params: '4wd' }),
  );
  expect(() => loadNodeRobot({ config_file: '2wd', params: '4wd' })).toThrow(/only one/);
});

test('reads a URDF once, and again when it has changed', () => {
  const urdf = saved(FOOTPRINT_ROOTED);
  expect(loadNodeRobot({ urdf })).toBe(loadNodeRobot({ urdf }));
  expect(loadNodeRobot({}).geometry.rootFrame).toBe('base_link');
  writeFileSync(urdf, urdfOf('chassis'));
  utimesSync(urdf, 1, 1);
  expect(loadNodeRobot({ urdf }).geometry.rootFrame).toBe('chassis');
});
