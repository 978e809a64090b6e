// rclpy peers make the mistakes, and the command finds them over DDS.
import { describe, expect, it } from 'vitest';
import { rayrover, startRayrover } from '../../support/cli.js';
import { startPeer } from '../../support/peer.js';
import { hasRos } from '../../support/ros.js';

const TF = 'tf2_msgs/msg/TFMessage';
const SCAN = 'sensor_msgs/msg/LaserScan';
const TEXT = 'std_msgs/msg/String';
const CLOCK = 'rosgraph_msgs/msg/Clock';

const named = (name, ...more) => startPeer(['-r', `__node:=${name}`, ...more]);
const inFrame = (frame_id) => ({ header: { frame_id } });
const edges = (...pairs) => ({
  transforms: pairs.map(([parent, child_frame_id]) => ({ ...inFrame(parent), child_frame_id })),
});
const send = (peer, topic, type, message = {}, options = {}) =>
  peer.ask('send', { topic, type, message, ...options });

async function doctor(...args) {
  const { status, stdout, stderr } = await rayrover(['doctor', '--json', '--seconds=2', ...args]);
  expect(stdout, stderr).not.toBe('');
  const { findings, advice, passed } = JSON.parse(stdout);
  const lines = (list) =>
    list
      .filter(({ section }) => section === 'graph')
      .map(({ check, message }) => `${check}: ${message}`);
  for (const { fix } of findings) expect(fix).toMatch(/\w/);
  return { status, findings: lines([...findings, ...advice]), passed: lines(passed).join('\n') };
}

function expectExactly(findings, patterns) {
  expect(findings).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
}

describe.skipIf(!hasRos)('rayrover doctor', { timeout: 120_000 }, () => {
  it('finds each mistake in a graph on wall time, and keeps to a namespace', async () => {
    const [a, b] = [named('a'), named('b')];
    const waiter = named('waiter', '-p', 'use_sim_time:=true');
    const stamped = { stamped: true };
    const status = [
      { level: 2, name: 'lidar', message: 'unplugged' },
      { level: 1, name: 'warm' },
    ];
    await Promise.all([
      waiter.ask('nodes'),
      send(a, '/cmd_vel', 'geometry_msgs/msg/TwistStamped'),
      b.listen('/cmd_vel', 'geometry_msgs/msg/Twist'),
      send(a, '/note', TEXT),
      b.listen('/note', TEXT, { latched: true }),
      send(a, '/scan', SCAN, inFrame('laser'), { ...stamped, reliable: false }),
      b.listen('/scan', SCAN),
      b.listen('/scan2', SCAN),
      send(a, '/imu', 'sensor_msgs/msg/Imu', inFrame('base_link')),
      send(a, '/odom', 'nav_msgs/msg/Odometry', {}, { silent: true }),
      send(a, '/tf', TF, edges(['odom', 'base_link'], ['base_link', 'arm']), stamped),
      send(b, '/tf', TF, edges(['odom', 'base_link']), stamped),
      send(b, '/tf_static', TF, edges(['odom', 'arm'], ['mast', 'camera']), { latched: true }),
      send(a, '/diagnostics', 'diagnostic_msgs/msg/DiagnosticArray', { status }),
      send(b, '/r1/scan', SCAN, inFrame('laser'), stamped),
      send(b, '/r1/tf_static', TF, edges(['base_link', 'laser']), { latched: true }),
    ]);
    const [whole, part] = await Promise.all([doctor(), doctor('--namespace', 'r1')]);
    expect(whole.status).toBe(1);
    expectExactly(whole.findings, [
      /^cmd_vel_type: .* from \/a \(.*TwistStamped\) reaches \/b \(.*Twist\)/,
      /^qos: \/note is published volatile by \/a, .* transient local subscription of \/b/,
      /^qos: \/scan is published best effort by \/a, .* reliable subscription of \/b/,
      /^no_clock: .* for \/waiter\./,
      /^stamps: .*: \/imu \(\d+ s behind\)\.$/,
      /^two_(owners|parents): /,
      /^two_(owners|parents): /,
      /^base_frame: \/tf does not join base_footprint to odom/,
      /^split_tree: .* camera and mast /,
      /^missing_frame: \/scan, from \/a, is in the frame "laser"/,
      /^missing_frame: Nothing on \/r1\/tf gives the frame odom/,
      /^no_publisher: Nobody publishes \/scan2, which is awaited by \/b/,
      /^silent_topic: \/odom is advertised by \/a/,
      /^diagnostics: "lidar" reports an error: unplugged/,
    ]);
    expect(whole.findings.join('\n')).toMatch(/odom -> base_link has 2 publishers \(.*\/a.*\/b/);
    expect(whole.findings.join('\n')).toMatch(/arm has 2 parents, base_link and odom/);
    expectExactly(part.findings, [/^missing_frame: Nothing on \/r1\/tf/, /^diagnostics: /]);
  });

  it('passes a healthy robot undisturbed, and finds the strays beside it', async () => {
    const args = ['ros:=true', 'namespace:=r1', 'use_sim_time:=true', 'use_composition:=false'];
    const launch = startRayrover(['launch', ...args]);
    const stray = named('stray');
    await Promise.all([launch.printed(/Ready/, 60_000), stray.ask('nodes')]);
    const logged = launch.stderr.length;
    const [robot, whole] = await Promise.all([doctor('--namespace', '/r1'), doctor()]);
    expect(robot.findings).toEqual([]);
    expect(robot.passed).toMatch(/transforms on \/r1\/tf, each with one owner and joined/);
    expect(robot.passed).toMatch(/Heard .*\/r1\/odom.*\/r1\/scan/);
    expectExactly(whole.findings, [/^sim_time: .* false for \/stray\.$/]);
    expect(launch.stderr.slice(logged)).not.toMatch(/cmd_vel|doctor/);
  });

  it('finds two clocks, and that they stand still', async () => {
    const peers = [named('a'), named('b')];
    await Promise.all(peers.map((peer) => send(peer, '/clock', CLOCK, { clock: { sec: 5 } })));
    expectExactly((await doctor()).findings, [/^two_clocks: .*\/a and \/b/, /^stopped_clock: /]);
  });
});
