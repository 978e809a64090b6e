// What Nav2, SLAM Toolbox, robot_localization and RViz need of a robot, checked by an rclpy node.
import { describe, expect, it } from 'vitest';
import { sensorPresets } from '../../src/formats/sensor/load-range-sensor.js';
import { startRayrover } from '../support/cli.js';
import { eventually } from '../support/nodes.js';
import { secondsOf, startPeer } from '../support/peer.js';
import { hasRos } from '../support/ros.js';
import { TYPES } from './in-process.js';

const RELIABLE = { reliable: true };
const BEST_EFFORT = { reliable: false };
const LATCHED = { reliable: true, latched: true };
/** Each topic's type, and every QoS that one of its readers asks for. */
const READERS = {
  scan: [TYPES.scan, BEST_EFFORT, RELIABLE],
  odom: [TYPES.odom, BEST_EFFORT, RELIABLE],
  'imu/data': [TYPES['imu/data'], BEST_EFFORT],
  sonar: [TYPES.sonar, BEST_EFFORT],
  battery: [TYPES.battery, BEST_EFFORT, RELIABLE],
  joint_states: ['sensor_msgs/msg/JointState', BEST_EFFORT, RELIABLE],
  tf: [TYPES['/tf'], RELIABLE],
  tf_static: [TYPES['/tf'], LATCHED],
  robot_description: ['std_msgs/msg/String', LATCHED],
  '/clock': [TYPES['/clock'], BEST_EFFORT],
};

const launch = (...args) => startRayrover(['launch', 'ros:=true', ...args]);
const run = (node, parameters = {}) => {
  const words = Object.entries(parameters).flatMap(([name, value]) => ['-p', `${name}:=${value}`]);
  return startRayrover(['run', '--ros', 'true', node, '--ros-args', ...words]);
};
const edgesOf = (messages, parent) =>
  messages
    .flatMap(({ transforms }) => transforms)
    .filter(({ header }) => header.frame_id === parent);

/** SLAM Toolbox fixes this count from the first scan, and drops every scan that differs. */
function beamsThatSlamExpects({ angle_min, angle_max, angle_increment: step, ranges }) {
  const span = Math.fround(angle_max - angle_min);
  const steps = Math.round(span / step);
  const closed = Math.abs(span - 2 * Math.PI) < step - 7.5e-7;
  const fullCircle = closed && !(span > 6.10865 && steps + 1 === ranges.length);
  return fullCircle ? steps : steps + 1;
}

describe.skipIf(!hasRos)('for Nav2', () => {
  it('serves every reader its QoS, in a namespace, with one whole tree', async () => {
    await launch('namespace:=r1', 'use_sim_time:=true').printed(/Ready/);
    const peers = [0, 1].map((i) => startPeer(['-r', '__ns:=/r1', '-r', `__node:=reader${i}`]));
    const seen = {};
    for (const [topic, [type, ...readers]] of Object.entries(READERS)) {
      seen[topic] = await Promise.all(readers.map((qos, i) => peers[i].listen(topic, type, qos)));
    }
    await eventually(() => {
      for (const [topic, lists] of Object.entries(seen)) {
        for (const heard of lists) expect(heard.length, topic).toBeGreaterThan(0);
      }
      expect(edgesOf(seen.tf[0], 'base_link')).not.toEqual([]);
    });

    const edges = [...seen.tf[0], ...seen.tf_static[0]].flatMap(({ transforms }) => transforms);
    const parents = new Map(edges.map((edge) => [edge.child_frame_id, edge.header.frame_id]));
    for (const edge of edges) expect(parents.get(edge.child_frame_id)).toBe(edge.header.frame_id);
    const rootOf = (frame) => (parents.has(frame) ? rootOf(parents.get(frame)) : frame);
    const sensors = ['scan', 'imu/data', 'sonar'].map((topic) => seen[topic][0][0].header.frame_id);
    for (const frame of ['base_link', 'base_footprint', 'left_wheel_link', ...sensors]) {
      expect(rootOf(frame), frame).toBe('odom');
    }
    const outside = Object.keys(await peers[0].ask('topics')).filter(
      (one) => !one.startsWith('/r1/'),
    );
    expect(outside.sort()).toEqual(['/clock', '/diagnostics', '/parameter_events', '/rosout']);
    expect(await peers[0].ask('publishers', { topic: '/clock' })).toHaveLength(1);
  });

  it.each(['nav2', 'loopback'])('sends TF before the scan that needs it (%s)', async (profile) => {
    launch(`profile:=${profile}`, 'x:=0', 'y:=0');
    const peer = startPeer();
    const transforms = await peer.listen('tf', TYPES['/tf']);
    await eventually(() => expect(transforms).not.toEqual([]));
    // DDS keeps no order between topics, but it stamps each message as it is sent.
    const scans = await peer.listen('scan', TYPES.scan);
    await eventually(() => expect(scans.length).toBeGreaterThan(12));
    const covering = (scan) =>
      transforms.find((message) =>
        edgesOf([message], 'odom').some((edge) => secondsOf(edge) >= secondsOf(scan)),
      );
    await eventually(() => expect(covering(scans[10])).toBeDefined());
    for (const scan of scans.slice(0, 10))
      expect(covering(scan).sentAt).toBeLessThanOrEqual(scan.sentAt);
  });

  it("keeps SLAM Toolbox's beam count with every preset that makes a scan", async () => {
    const robot = launch(`sensors:=${sensorPresets().join(',')}`);
    await robot.printed(/Ready/);
    const peer = startPeer();
    const topics = [...robot.stderr.matchAll(/to (\S*\/scan)[.,]/g)].map(([, topic]) => topic);
    expect(topics.length).toBeGreaterThanOrEqual(3);
    for (const topic of topics) {
      const scans = await peer.listen(topic, TYPES.scan, BEST_EFFORT);
      await eventually(() => expect(scans.length).toBeGreaterThan(1));
      for (const scan of scans)
        expect(scan.ranges, topic).toHaveLength(beamsThatSlamExpects(scans[0]));
    }
  });
});

describe.skipIf(!hasRos)('alone', () => {
  it("sim_base_node has the firmware's QoS, a battery and no TF", async () => {
    run('sim_base_node', { params: 'mecanum' });
    const peer = startPeer();
    const [odometry, battery] = await Promise.all(
      ['odom/unfiltered', 'battery'].map((topic) => peer.listen(topic, TYPES[topic], BEST_EFFORT)),
    );
    const transforms = await peer.listen('tf', TYPES['/tf']);
    await eventually(() => expect(Math.min(odometry.length, battery.length)).toBeGreaterThan(1));
    expect(transforms).toEqual([]);
    expect(await peer.ask('publishers', { topic: '/odom' })).toEqual([]);
    expect(await peer.ask('publishers', { topic: '/imu/data' })).toEqual([
      { node: 'sim_base_node', reliable: false, latched: false },
    ]);
  });

  it("sim_laser casts from the start pose, and then from somebody else's odometry", async () => {
    run('sim_laser', { noise: false, world_start: '[1.0, 0.0, 3.141592653589793]' });
    const peer = startPeer();
    const scans = await peer.listen('scan', TYPES.scan);
    await eventually(() => expect(scans.at(-1).ranges[0]).toBeCloseTo(1, 4));
    const message = { pose: { pose: { position: { x: 0.5 }, orientation: { w: 1 } } } };
    await peer.ask('send', { topic: 'odom', type: TYPES.odom, message, stamped: true });
    await eventually(() => expect(scans.at(-1).ranges[0]).toBeCloseTo(1.5, 4));
  });

  it('loopback_simulator waits for initialpose, and takes its map and its lidar from others', async () => {
    const peer = startPeer();
    // Four metres square, with a wall at x = 3.
    const data = Array.from({ length: 1600 }, (_, cell) =>
      cell % 40 === 30 ? 65 : cell % 40 === 25 ? -1 : 0,
    );
    const map = { info: { resolution: 0.1, width: 40, height: 40 }, data };
    await peer.ask('serve', {
      name: '/map_server/map',
      type: 'nav_msgs/srv/GetMap',
      response: { map },
    });
    const edge = (frame_id, child_frame_id, translation) => ({
      header: { frame_id },
      child_frame_id,
      transform: { translation, rotation: { w: 1 } },
    });
    const transforms = [
      edge('base_footprint', 'base_link', { z: 0.01 }),
      edge('base_link', 'base_scan', { x: -0.064, z: 0.1 }),
    ];
    await peer.ask('send', {
      topic: 'tf_static',
      type: TYPES['/tf'],
      message: { transforms },
      latched: true,
    });
    await peer.ask('send', {
      topic: 'cmd_vel',
      type: 'geometry_msgs/msg/Twist',
      message: { linear: { x: 0.2 } },
    });
    const [tf, scans, clock] = await Promise.all(
      ['/tf', 'scan', '/clock'].map((topic) => peer.listen(topic, TYPES[topic], BEST_EFFORT)),
    );

    await run('loopback_simulator', { scan_noise_std: 0 }).printed(/now the map of .* 40 x 40/);
    await eventually(() => expect(Math.min(tf.length, clock.length)).toBeGreaterThan(5));
    expect([scans, edgesOf(tf, 'map')]).toEqual([[], []]);
    expect(edgesOf(tf, 'odom').at(-1)).toMatchObject({
      child_frame_id: 'base_footprint',
      transform: { translation: { x: 0 } },
    });
    expect(Math.abs(clock[0].clock.sec - Date.now() / 1000)).toBeLessThan(60);

    await peer.ask('hush', { topic: 'cmd_vel' });
    const message = { pose: { pose: { position: { x: 1, y: 2 }, orientation: { w: 1 } } } };
    await peer.ask('send', {
      topic: 'initialpose',
      type: 'geometry_msgs/msg/PoseWithCovarianceStamped',
      message,
    });
    await eventually(() => expect(scans.at(-1).ranges[120]).toBeCloseTo(2.064, 2));
    expect(scans[0].ranges).toHaveLength(beamsThatSlamExpects(scans[0]));
    await eventually(() =>
      expect(edgesOf(tf, 'map').at(-1).transform.translation.y).toBeCloseTo(2, 3),
    );
  });
});
