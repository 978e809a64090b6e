import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BEST_EFFORT, LATCHED } from '../../src/runtime/transport.js';
import { eventually, record } from '../support/nodes.js';
import { startPeer } from '../support/peer.js';
import { hasRos, ros } from '../support/ros.js';
import { connectFoxglove, FOXGLOVE, openCockpit } from './foxglove-client.js';

const TEXT = 'std_msgs/msg/String';
const TF = 'tf2_msgs/msg/TFMessage';
const TWIST = 'geometry_msgs/msg/Twist';
const STAMPED = 'geometry_msgs/msg/TwistStamped';
const POSE = 'geometry_msgs/msg/PoseStamped';
const IMAGE = 'sensor_msgs/msg/Image';
const ahead = (x) => ({ linear: { x, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } });
const frameOf = ({ transforms }) => transforms[0].child_frame_id;

async function startRobot(parameters = {}, distro = undefined) {
  const cockpit = await openCockpit(parameters, distro);
  for (const node of ['sim_world', 'sim_base', 'sim_laser', 'battery', 'bringup']) {
    const exact = node === 'sim_laser' ? { noise: false } : {};
    await cockpit.start(node, { ...parameters, ...exact });
  }
  const context = await cockpit.probe();
  cockpit.host.run();
  return { ...cockpit, context };
}

async function startBare(parameters = {}) {
  const cockpit = await openCockpit(parameters);
  return { ...cockpit, context: await cockpit.probe(), fox: await connectFoxglove(cockpit.link) };
}

describe('reading', () => {
  it("shows all of a robot's topics, and its Teleop panel drives", async () => {
    const { link, context } = await startRobot();
    const fox = await connectFoxglove(link, ['foxglove.sdk.v1', FOXGLOVE]);
    expect(fox.socket.protocol).toBe('foxglove.sdk.v1');
    expect(fox.info).toMatchObject({
      capabilities: ['clientPublish'],
      supportedEncodings: ['cdr'],
    });
    const { graph } = context;
    const heard = {};
    const isShown = (topic) => !topic.includes('/_') && graph.publishers(topic).length > 0;
    for (const topic of graph.topics().filter(isShown)) heard[topic] = await fox.listen(topic);
    await eventually(() => {
      for (const topic of ['scan', 'odom', 'tf', 'tf_static', 'robot_description', 'battery'])
        expect(heard[`/${topic}`].length, topic).toBeGreaterThan(0);
    });
    const [scan] = heard['/scan'];
    expect(Math.min(...scan.ranges.filter(Number.isFinite))).toBeCloseTo(2, 2);
    expect(Number(scan.sentAt) / 1e9).toBeCloseTo(Date.now() / 1000, -2);
    expect(heard['/robot_description'][0].data).toContain('<robot');

    const drive = fox.advertise('/cmd_vel', 'geometry_msgs/Twist');
    await eventually(() => {
      drive(ahead(0.3));
      expect(heard['/ground_truth'].at(-1).pose.pose.position.x).toBeGreaterThan(0.02);
    });
    expect(fox.problems).toEqual([]);
    expect(fox.times).toEqual([]);
  });

  it('follows topics as they come, change type and go, and subscribes only on demand', async () => {
    const { context, fox } = await startBare();
    const first = context.publisher('note', TEXT, BEST_EFFORT);
    context.publisher('_hidden', TEXT);
    await eventually(() => expect(fox.channelOf('/note')?.schemaName).toBe(TEXT));
    expect(first.wanted).toBe(false);
    const notes = await fox.listen('/note');
    await eventually(() => expect(first.wanted).toBe(true));
    expect(context.graph.subscribers('/note')[0].qos.yields).toBe(true);
    first.publish({ data: 'Grüße' });
    await eventually(() => expect(notes).toEqual([{ data: 'Grüße' }]));
    fox.client.unsubscribe(notes.subscription);
    await eventually(() => expect(first.wanted).toBe(false));

    await fox.listen('/note');
    first.close();
    const second = context.publisher('note', POSE);
    await eventually(() => expect(fox.channelOf('/note')?.schemaName).toBe(POSE));
    second.close();
    await eventually(() => expect(fox.channelOf('/note')).toBeUndefined());
    expect(context.graph.subscribers('/note')).toEqual([]);
    expect(fox.channelOf('/_hidden')).toBeUndefined();
  });

  it('gives each late client what every latched publisher holds', async () => {
    const { context, fox, link } = await startBare();
    const frames = Array.from({ length: 150 }, (_, i) => `frame${i}`);
    for (const child_frame_id of frames)
      context.publisher('/tf_static', TF, LATCHED).publish({ transforms: [{ child_frame_id }] });
    for (const client of [fox, await connectFoxglove(link)]) {
      const heard = await client.listen('/tf_static');
      await eventually(() => expect(heard.map(frameOf)).toEqual(frames));
    }
  });

  it('tells simulated time, and sends latched topics again when it starts anew', async () => {
    const { host, context, fox } = await startBare({ use_sim_time: true });
    context.publisher('note', TEXT, LATCHED).publish({ data: 'kept' });
    context.clock.drive(Infinity);
    context.clock.every(0.5, 'control', () => undefined);
    const paused = context.clock.pauseAt(7.5e9);
    host.run();
    await paused;
    expect(fox.info.capabilities).toContain('time');
    await eventually(() => expect(fox.times.at(-1)).toBe(7_500_000_000n));
    const notes = await fox.listen('/note');
    await eventually(() => expect(notes).toHaveLength(1));
    context.clock.restart();
    await eventually(() => expect(notes.map(({ sentAt }) => sentAt)).toEqual([7_500_000_000n, 0n]));
  });
});

describe('a slow client', () => {
  it('costs nothing while it is stalled, holds back no other, and then catches up', async () => {
    const { context, fox, link } = await startBare();
    const [images, notes] = [context.publisher('big', IMAGE), context.publisher('note', TEXT)];
    const kept = context.publisher('kept', IMAGE, LATCHED);
    const other = await connectFoxglove(link);
    const heard = await other.listen('/note');
    const [big, latched] = [await fox.listen('/big'), await fox.listen('/kept')];
    await eventually(() => expect([images, notes, kept].every((one) => one.wanted)).toBe(true));

    fox.socket.pause();
    const pixels = new Uint8Array(2 ** 20);
    let encoded = 0;
    const imageOf = (width) => ({
      width,
      get data() {
        encoded++;
        return pixels;
      },
    });
    for (let i = 1; i <= 100; i++) {
      images.publish(imageOf(i));
      kept.publish(imageOf(i));
      await sleep(3);
    }
    // 16 MiB of the latched topic, and what the system's own buffers took.
    expect(encoded).toBeLessThan(40);
    expect([images.wanted, kept.wanted]).toEqual([false, false]);
    await eventually(() => {
      notes.publish({ data: 'on time' });
      expect(heard.length).toBeGreaterThan(0);
    });

    fox.socket.resume();
    await eventually(() => {
      images.publish(imageOf(101));
      expect([big.at(-1)?.width, latched.at(-1)?.width]).toEqual([101, 100]);
    });
  });

  it('is sent a share of a clock at full speed that wall time bounds', async () => {
    const { host, context, fox } = await startBare({ use_sim_time: true });
    const notes = context.publisher('note', TEXT);
    const heard = await fox.listen('/note');
    let [ticks, computed] = [0, 0];
    context.clock.drive(Infinity);
    context.clock.every(0.01, 'sensors', () => {
      ticks++;
      if (notes.wanted) notes.publish({ data: String(++computed) });
    });
    const started = performance.now();
    host.run();
    await eventually(() => expect(heard.length).toBeGreaterThan(100));
    // 400 a second, 40 at once, and one that is dropped in each of 40 ticks a second.
    expect(computed).toBeLessThan(42 + 0.45 * (performance.now() - started));
    expect(ticks).toBeGreaterThan(10 * computed);
  });
});

describe('publishing', () => {
  it('holds cmd_vel only while commands flow, and stops when they or the client end', async () => {
    const { context, fox, link } = await startBare();
    const commands = record(context, 'cmd_vel', TWIST);
    const publishers = () => context.graph.publishers('/cmd_vel');
    const drive = fox.advertise('cmd_vel', TWIST);
    fox.advertise('/goal_pose', POSE);
    await eventually(() => expect(context.graph.publishers('/goal_pose')).toHaveLength(1));
    expect(publishers()).toEqual([]);
    drive(ahead(NaN));
    drive(ahead(0.2));
    await eventually(() => expect(commands).toEqual([ahead(0.2), ahead(0)]));
    await eventually(() => expect(publishers()).toEqual([]));
    expect(fox.problems).toEqual(['Cannot publish on cmd_vel: a speed is NaN or infinite.']);

    const stamped = record(context, 'cmd_vel', STAMPED);
    const other = await connectFoxglove(link);
    other.advertise('/cmd_vel', STAMPED)({ twist: ahead(0.4) });
    await eventually(() => expect(stamped).toHaveLength(1));
    other.socket.terminate();
    await eventually(() =>
      expect(stamped.map(({ twist }) => twist)).toEqual([ahead(0.4), ahead(0)]),
    );
  });

  it('stops the robot when the cockpit ends', async () => {
    const { context, fox, running } = await startBare();
    const commands = record(context, 'cmd_vel', TWIST);
    fox.advertise('cmd_vel', TWIST)(ahead(0.2));
    await eventually(() => expect(commands).toHaveLength(1));
    await running.stop();
    expect(commands).toEqual([ahead(0.2), ahead(0)]);
  });

  it("refuses a type that differs from the topic's, and says why", async () => {
    const { context, fox } = await startBare();
    const nav2 = context.publisher('cmd_vel', STAMPED);
    const commands = record(context, 'cmd_vel', TWIST);
    record(context, 'goal_pose', POSE);
    const drive = fox.advertise('/cmd_vel', TWIST);
    drive(ahead(0.1));
    fox.advertise('/goal_pose', TEXT);
    fox.advertise('/a', 'no_msgs/msg/Such');
    fox.advertise('/a', '../../x');
    fox.advertise('/no good', TEXT);
    fox.client.advertise({ topic: '/a', schemaName: TEXT, encoding: 'json' });
    await eventually(() =>
      expect(fox.problems).toEqual([
        `Cannot publish on /cmd_vel: its type is ${STAMPED}, and not ${TWIST}.`,
        `Cannot publish on /goal_pose: its type is ${POSE}, and not ${TEXT}.`,
        'Cannot publish on /a: no_msgs/msg/Such is not installed.',
        'Cannot publish on /a: ../../x is not installed.',
        expect.stringContaining('not a valid ROS topic name'),
        'Cannot publish on /a: the encoding must be cdr, and not json.',
      ]),
    );
    nav2.close();
    drive(ahead(0.2));
    await eventually(() => expect(commands[0]).toEqual(ahead(0.2)));
  });

  it('outlives any malformed message', async () => {
    const { context, fox, logged } = await startBare();
    const notes = record(context, 'note', TEXT);
    fox.advertise('/path', 'nav_msgs/msg/Path');
    const op = fc.constantFrom('subscribe', 'unsubscribe', 'advertise', 'unadvertise', 'other');
    const list = fc.array(fc.jsonValue(), { maxLength: 3 });
    const malformed = fc.oneof(
      fc.json(),
      fc.uint8Array(),
      fc.uint8Array({ minLength: 30 }).map((body) => Buffer.of(1, 1, 0, 0, 0, 0, 1, 0, 0, ...body)),
      fc.record({ op, subscriptions: list, channels: list }).map((one) => JSON.stringify(one)),
    );
    for (const message of fc.sample(malformed, { seed: 8, numRuns: 300 })) fox.socket.send(message);
    fox.advertise('/note', TEXT)({ data: 'still here' });
    await eventually(() => expect(notes).toEqual([{ data: 'still here' }]));
    expect(logged).toHaveLength(1);
  });
});

it.skipIf(!hasRos)('passes topics between Foxglove and another ROS 2 process', async () => {
  const { link, context } = await startRobot({}, ros);
  const peer = startPeer();
  const fox = await connectFoxglove(link);
  const transforms = [{ child_frame_id: 'theirs' }];
  await peer.ask('send', { topic: '/tf_static', type: TF, message: { transforms }, latched: true });
  await peer.ask('send', { topic: '/note', type: TEXT, message: { data: 'hi' }, reliable: false });
  const goals = await peer.listen('/goal_pose', POSE);
  const sendGoal = fox.advertise('/goal_pose', 'geometry_msgs/PoseStamped');
  const [fixed, notes] = [await fox.listen('/tf_static'), await fox.listen('/note')];
  await eventually(() => {
    expect(new Set(fixed.map(frameOf)).size).toBe(2);
    expect(notes[0]).toEqual({ data: 'hi' });
    expect(context.graph.subscribers('/goal_pose')).toHaveLength(1);
  });
  sendGoal({ header: { frame_id: 'map' }, pose: { position: { x: 1.5, y: 0, z: 0 } } });
  await eventually(() => expect(goals[0]?.pose.position.x).toBe(1.5));

  // Foxglove drives and watches in one type, and then Nav2 arrives with the other.
  const odometry = await fox.listen('/odom');
  const speed = () => odometry.at(-1).twist.twist.linear.x;
  const drive = fox.advertise('/cmd_vel', TWIST);
  drive(ahead(0.1));
  await peer.ask('send', { topic: '/cmd_vel', type: TWIST, message: ahead(0.1) });
  await fox.listen('/cmd_vel');
  await eventually(() => expect(speed()).toBeGreaterThan(0.05));
  await peer.ask('send', { topic: '/cmd_vel', type: STAMPED, message: { twist: ahead(-0.2) } });
  await eventually(() => expect(speed()).toBeLessThan(-0.1));
  await eventually(() => expect(fox.channelOf('/cmd_vel')?.schemaName).toBe(STAMPED));
  const commands = await fox.listen('/cmd_vel');
  await eventually(() => expect(commands[0]?.twist.linear.x).toBe(-0.2));
  expect(fox.problems).toEqual([]);
});
