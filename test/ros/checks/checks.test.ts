import fc from 'fast-check';
import { expect, it } from 'vitest';
import { diagnose, examineGraph } from '../../../src/ros/checks/examine.js';
import { openHost } from '../../support/nodes.js';

const ODOMETRY = 'nav_msgs/msg/Odometry';
const STATIC = { topic: '/tf_static', from: -Infinity, until: Infinity };
const edge = (parent, child, more = {}) => ({ parent, child, node: '/a', ...STATIC, ...more });
const robot = (prefix = '') => [
  edge(`${prefix}odom`, `${prefix}base_footprint`),
  edge(`${prefix}base_footprint`, `${prefix}base_link`),
];
const end = (node, type, reliable = true) => ({ node, type, qos: { reliable, latched: false } });
const findingsOf = (results) =>
  results.filter(({ level }) => level !== 'ok').map(({ check }) => check);

function checksOf(seen) {
  const empty = { patience: 3, nodes: ['/a'], topics: [], edges: [], diagnostics: [] };
  return findingsOf(diagnose({ ...empty, useSimTime: new Map(), ...seen }));
}

it('passes any tree in any order, and finds any cut or second owner in it', () => {
  const picks = fc.array(fc.nat(), { minLength: 2, maxLength: 30 });
  const property = fc.property(picks, fc.nat(), (parents, choice) => {
    const frame = (i) => (i === 0 ? 'base_link' : `f${i}`);
    const links = parents.map((pick, i) => edge(frame(pick % (i + 1)), frame(i + 1)));
    const edges = [
      ...robot(),
      ...links
        .map((link, i) => [parents[i], link])
        .sort(([a], [b]) => a - b)
        .map(([, link]) => link),
    ];
    const chosen = links[choice % links.length];
    const hasChildren = links.some(({ parent }) => parent === chosen.child);
    expect(checksOf({ edges })).toEqual([]);
    expect(checksOf({ edges: [...edges, { ...chosen, node: '/b' }] })).toEqual(['two_owners']);
    expect(checksOf({ edges: edges.filter((one) => one !== chosen) })).toEqual(
      hasChildren ? ['split_tree'] : [],
    );
  });
  fc.assert(property, { seed: 5 });
});

it('takes neither a restart nor two robots in one tree for a fault', () => {
  const sent = (from, until) => edge('map', 'odom', { topic: '/tf', from, until });
  expect(checksOf({ edges: [...robot(), sent(0, 2), sent(2.5, 4)] })).toEqual([]);
  expect(checksOf({ edges: [...robot(), sent(0, 3), sent(2.5, 4)] })).toEqual(['two_owners']);
  expect(checksOf({ edges: [...robot('r1/'), ...robot('r2/')] })).toEqual([]);
});

it('lets a node subscribe in two ways, and a viewer wait for anything', () => {
  const publishers = [end('/a', 'x/msg/A', false)];
  const topic = (...subscribers) => ({ topics: [{ name: '/t', publishers, subscribers }] });
  expect(checksOf(topic(end('/b', 'x/msg/B')))).toEqual(['topic_type']);
  expect(checksOf(topic(end('/b', 'x/msg/B'), end('/b', 'x/msg/A', false)))).toEqual([]);
  const subscribers = [end('/rviz2', 'sensor_msgs/msg/LaserScan')];
  expect(checksOf({ topics: [{ name: '/scan', publishers: [], subscribers }] })).toEqual([]);
});

it("excuses a loopback simulator's silence only until it has a pose", () => {
  const topics = [
    { name: '/initialpose', publishers: [], subscribers: [end('/loopback_simulator', 'x/msg/A')] },
    { name: '/odom', publishers: [], subscribers: [end('/bringup', ODOMETRY)] },
  ];
  const diagnostics = [{ name: 'bringup: odom', level: 2, message: 'silent', values: [] }];
  expect(checksOf({ topics, edges: robot() })).toEqual([]);
  const edges = [...robot(), edge('map', 'odom', { topic: '/tf' })];
  expect(checksOf({ topics, diagnostics, edges })).toEqual(['no_publisher', 'diagnostics']);
});

it("believes an EKF's claim of silence only if it is silent", () => {
  const diagnostics = [
    { name: 'ekf: status', level: 2, message: 'No events recorded.', values: [] },
  ];
  const heard = (count) => ({ count, seconds: 5, frames: new Set() });
  const odom = { name: '/odom', publishers: [end('/ekf', ODOMETRY)], subscribers: [] };
  const after = (count) => checksOf({ diagnostics, topics: [{ ...odom, heard: heard(count) }] });
  expect(after(50)).toEqual([]);
  expect(after(0)).toEqual(['silent_topic', 'diagnostics']);
});

it('advises where nothing runs', () => {
  expect(checksOf({ nodes: [] })).toEqual(['graph']);
});

it('examines the in-process bus too, keeps off cmd_vel, and leaves nothing behind', async () => {
  const { probe } = await openHost();
  const [lidar, doctor] = [await probe('lidar'), await probe('doctor')];
  lidar.publisher('scan', 'sensor_msgs/msg/LaserScan');
  lidar.publisher('~/scan_visualization', 'sensor_msgs/msg/LaserScan');
  lidar.publisher('cmd_vel', 'geometry_msgs/msg/Twist');
  const ends = new Set();
  lidar.poll(0.05, () => {
    const { graph } = lidar;
    for (const { node } of [...graph.publishers('/cmd_vel'), ...graph.subscribers('/cmd_vel')])
      ends.add(node);
  });
  expect(findingsOf(await examineGraph(doctor, { seconds: 0.2 }))).toEqual(['silent_topic']);
  expect(lidar.graph.subscribers('/scan')).toEqual([]);
  expect([...ends]).toEqual(['/lidar']);
});

it('finds two boards on one topic, and names them in words', () => {
  const board = end('_CREATED_BY_BARE_DDS_APP_/_CREATED_BY_BARE_DDS_APP_', ODOMETRY);
  const topics = [{ name: '/odom/unfiltered', publishers: [board, board], subscribers: [] }];
  const seen = {
    patience: 3,
    nodes: ['/a'],
    topics,
    edges: [],
    diagnostics: [],
    useSimTime: new Map(),
  };
  const results = diagnose(seen);
  expect(results.find(({ check }) => check === 'boards').message).toMatch(
    /2 publishers \(a micro-ROS board/,
  );
  expect(JSON.stringify(results)).not.toContain('_CREATED_BY');
});
