// The page beside a real robot's topics, and beside Nav2 and SLAM.
import { expect, test } from 'vitest';
import {
  blankHeader,
  blankOdometry,
  blankPose,
  readPlanarPose,
  setPlanarPose,
  stampedTransform,
} from '../../src/runtime/blank-messages.js';
import { LATCHED } from '../../src/runtime/transport.js';
import { eventually, record } from '../support/nodes.js';
import { startPeer } from '../support/peer.js';
import { hasRos, ros } from '../support/ros.js';
import { openCockpit } from './foxglove-client.js';
import { openPage, placed } from './page-client.js';

const QUARTER = Math.PI / 2;
const poseAt = (x, y, yaw) => setPlanarPose(blankPose(), { x, y, yaw });
const near = (x, y, yaw) => ({
  x: expect.closeTo(x),
  y: expect.closeTo(y),
  yaw: expect.closeTo(yaw),
});

/** Stands in for a stack whose map has `odom` at that pose. Returns the goals that it is sent. */
function serveStack(node, odom) {
  const [tf, plan] = [
    node.publisher('/tf', 'tf2_msgs/msg/TFMessage'),
    node.publisher('plan', 'nav_msgs/msg/Path'),
  ];
  const header = blankHeader('map');
  node.publisher('map', 'nav_msgs/msg/OccupancyGrid', LATCHED).publish({
    header,
    info: { resolution: 0.5, width: 3, height: 1, origin: poseAt(1, 0, 0) },
    data: Int8Array.of(0, 100, -1),
  });
  node.poll(0.02, () => {
    tf.publish({ transforms: [stampedTransform(header, 'odom', odom)] });
    plan.publish({ header, poses: [{ header, pose: poseAt(2, 0, 0) }] });
  });
  const goals = [];
  node.action('navigate_to_pose', 'nav2_msgs/action/NavigateToPose', {
    execute: ({ pose }, { signal }) => {
      goals.push({ frame: pose.header.frame_id, ...readPlanarPose(pose.pose) });
      return new Promise((resolve) =>
        signal.addEventListener('abort', () => resolve({ status: 'canceled', result: {} })),
      );
    },
  });
  return goals;
}

test('a real robot is drawn in its map, takes goals, and has no simulation controls', async () => {
  const { host, start, probe, link } = await openCockpit();
  await start('bringup', { config_file: 'mecanum' });
  const board = await probe('board');
  const odometry = blankOdometry(blankHeader('odom'), 'base_link');
  setPlanarPose(odometry.pose.pose, { x: 1, y: 0, yaw: 0 });
  const [odom, scan] = [
    board.publisher('odom', 'nav_msgs/msg/Odometry'),
    board.publisher('scan', 'sensor_msgs/msg/LaserScan'),
  ];
  board.poll(0.02, () => {
    board.clock.stamp(odometry.header.stamp);
    odom.publish(odometry);
    const limits = { angle_min: QUARTER, angle_increment: 1, range_min: 0.1, range_max: 9 };
    scan.publish({
      header: { ...odometry.header, frame_id: 'base_link' },
      ...limits,
      ranges: Float32Array.of(2, NaN, 0, 12),
    });
  });
  host.run();
  const page = await openPage(link);
  await page.slot('poses', ({ poses }) => poses[0] === 1);
  const goal = { type: 'goal', robot: 'robot', pose: { x: 4, y: 5, yaw: 1 } };
  expect((await page.ask(goal)).problem).toBe('Nobody serves /navigate_to_pose.');

  const goals = serveStack(await probe('amcl'), poseAt(10, 20, QUARTER));
  const robot = await page.slot(
    'robot robot',
    (one) => one.localised && one.takesGoals && one.strafes,
  );
  expect(robot).toMatchObject({
    localised: near(10, 21, QUARTER),
    odometry: near(10, 21, QUARTER),
  });
  expect(robot.truth).toBeUndefined();
  const sweep = await page.slot('scan robot /scan', ({ at }) => at.localised);
  expect(placed(sweep, sweep.at.localised)).toMatchObject([
    { x: expect.closeTo(8), y: expect.closeTo(21) },
  ]);
  expect([...(await page.slot('map robot')).cells]).toEqual([0, 100, 255]);

  await page.ask(goal);
  await eventually(() => expect(goals).toEqual([{ frame: 'map', ...near(4, 5, 1) }]));
  await page.ask({ type: 'cancel_goal', robot: 'robot' });
  await page.slot('robot robot', (one) => one.goal.state === 'canceled');

  expect(page.slots.get('status')).toEqual({
    simulated: false,
    time: expect.any(Number),
    backends: [],
  });
  for (const type of ['pause', 'reset', 'save'])
    expect((await page.ask({ type })).problem).toMatch(/No sim_world/);
});

test('SLAM’s map, plan and goals lie where a simulated robot started', async () => {
  const { host, start, probe, link } = await openCockpit();
  await start('sim_world', { x: -3, y: -1, yaw: QUARTER });
  await start('sim_base', { use_sim_world: true });
  const goals = serveStack(await probe('slam_toolbox'), poseAt(0, 0, 0));
  host.run();
  const page = await openPage(link);
  const { localised } = await page.slot('robot robot', (one) => one.localised?.x < -2);
  expect(localised).toEqual(near(-3, -1, QUARTER));
  await page.slot('map robot', ({ origin }) => Math.hypot(origin.x + 3, origin.y) < 1e-6);
  await page.slot('plan robot', ({ points }) => points.join() === '-3,1');
  await page.ask({ type: 'goal', robot: 'robot', pose: { x: -3, y: 2, yaw: QUARTER } });
  await eventually(() => expect(goals).toEqual([{ frame: 'map', ...near(3, 0, 0) }]));
});

test('a goal can still be cancelled after the next was refused', async () => {
  const { host, start, probe, link } = await openCockpit();
  await start('bringup', {});
  const signals = [];
  (await probe('bt_navigator')).action('navigate_to_pose', 'nav2_msgs/action/NavigateToPose', {
    accepts: () => signals.length === 0,
    execute: (_, { signal }) => {
      signals.push(signal);
      return new Promise((resolve) =>
        signal.addEventListener('abort', () => resolve({ status: 'canceled', result: {} })),
      );
    },
  });
  host.run();
  const page = await openPage(link);
  await page.slot('robot robot', (one) => one.takesGoals);
  for (const x of [1, 2])
    await page.ask({ type: 'goal', robot: 'robot', pose: { x, y: 0, yaw: 0 } });
  const { goal } = await page.slot('robot robot', (one) => one.goal?.message);
  expect(goal).toMatchObject({ state: 'active', pose: { x: 1 } });
  await page.ask({ type: 'cancel_goal', robot: 'robot' });
  await eventually(() => expect(signals.map(({ aborted }) => aborted)).toEqual([true]));
});

test('a cockpit that ends while a key is held leaves a stop as its last word', async () => {
  const { host, probe, link, running } = await openCockpit();
  const sent = record(await probe(), 'cmd_vel', 'geometry_msgs/msg/Twist');
  host.run();
  const page = await openPage(link);
  page.hold({ vx: 0.3 });
  await eventually(() => expect(sent.at(-1).linear.x).toBe(0.3));
  await running.stop();
  expect(sent.slice(-3).map(({ linear }) => linear.x)).toEqual([0, 0, 0]);
});

test.skipIf(!hasRos)(
  'on ROS 2, a page that has driven leaves cmd_vel’s type to whoever comes',
  async () => {
    const peer = startPeer();
    const { host, start, probe, link } = await openCockpit({}, ros);
    await start('sim_base');
    const { graph } = await probe();
    host.run();
    const page = await openPage(link);
    await page.slot('robot robot');
    const ofCockpit = () =>
      [...graph.publishers('/cmd_vel'), ...graph.subscribers('/cmd_vel')].filter(
        ({ node }) => node === '/cockpit',
      );
    expect(ofCockpit()).toEqual([]);
    const release = page.hold({ wz: 1 });
    await page.slot('robot robot', ({ actual }) => actual?.wz > 0.5);
    release();
    await eventually(() => expect(ofCockpit()).toEqual([]));

    // The first stays, silent, while the second comes in the other type.
    await peer.ask('send', {
      topic: '/cmd_vel',
      type: 'geometry_msgs/msg/Twist',
      message: { angular: { z: -0.5 } },
    });
    await page.slot('robot robot', ({ commanded }) => commanded?.wz === -0.5);
    const stamped = {
      topic: '/cmd_vel',
      type: 'geometry_msgs/msg/TwistStamped',
      message: { twist: { linear: { x: -0.2 } } },
    };
    await startPeer(['-r', '__node:=nav2']).ask('send', stamped);
    await page.slot(
      'robot robot',
      ({ commanded, actual }) => commanded?.vx === -0.2 && actual.vx < -0.1,
    );
  },
);
