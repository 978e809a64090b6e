// The whole product as a user starts it, seen by an rclpy node across DDS.
import { describe, expect, it } from 'vitest';
import { rayrover, startRayrover } from '../support/cli.js';
import { hasSamples, samplePath } from '../support/files.js';
import { eventually } from '../support/nodes.js';
import { secondsOf, startPeer } from '../support/peer.js';
import { hasRos } from '../support/ros.js';

const TWIST = 'geometry_msgs/msg/Twist';
const ODOMETRY = 'nav_msgs/msg/Odometry';
const SCAN = 'sensor_msgs/msg/LaserScan';
const TF = 'tf2_msgs/msg/TFMessage';
const NODE_NAMES = [
  '/battery',
  '/bringup',
  '/cockpit',
  '/peer',
  '/sim_base',
  '/sim_laser',
  '/sim_world',
];
const TOPICS = {
  '/active_faults': 'std_msgs/msg/String',
  '/battery': 'sensor_msgs/msg/BatteryState',
  '/battery_state': 'sensor_msgs/msg/BatteryState',
  '/battery_status': 'sensor_msgs/msg/BatteryState',
  '/body_states': 'rayrover_msgs/msg/BodyStates',
  '/cmd_vel': expect.stringContaining(TWIST),
  '/contact': 'rayrover_msgs/msg/Contact',
  '/diagnostics': 'diagnostic_msgs/msg/DiagnosticArray',
  '/environment': 'std_msgs/msg/String',
  '/fault': 'std_msgs/msg/String',
  '/ground_truth': ODOMETRY,
  '/imu/data': 'sensor_msgs/msg/Imu',
  '/imu/mag': 'sensor_msgs/msg/MagneticField',
  '/joint_states': 'sensor_msgs/msg/JointState',
  '/markers': 'visualization_msgs/msg/MarkerArray',
  '/nearby_bodies': 'rayrover_msgs/msg/NearbyBodies',
  '/placement': 'rayrover_msgs/msg/Placement',
  '/real_time_factor': 'std_msgs/msg/Float64',
  '/set_environment': 'std_msgs/msg/String',
  '/shapes': 'rayrover_msgs/msg/Shapes',
  '/motor_load': 'rayrover_msgs/msg/MotorLoad',
  '/odom': ODOMETRY,
  '/parameter_events': 'rcl_interfaces/msg/ParameterEvent',
  '/pressure': 'sensor_msgs/msg/FluidPressure',
  '/robot_description': 'std_msgs/msg/String',
  '/rosout': 'rcl_interfaces/msg/Log',
  '/scan': SCAN,
  '/simulate_steps/_action/feedback': 'simulation_interfaces/action/SimulateSteps_FeedbackMessage',
  '/simulate_steps/_action/status': 'action_msgs/msg/GoalStatusArray',
  '/sonar': 'sensor_msgs/msg/Range',
  '/temperature': 'sensor_msgs/msg/Temperature',
  '/tf': TF,
  '/tf_static': TF,
  '/world': 'rayrover_msgs/msg/World',
};

const launch = (...args) => startRayrover(['launch', 'ros:=true', ...args]);
const forward = (x) => ({ topic: 'cmd_vel', type: TWIST, message: { linear: { x } } });
const speedOf = (messages) => messages.at(-1)?.twist.twist.linear.x;

/** The commonest gap between stamps, which a stall on a busy machine does not change. */
function periodOf(messages) {
  const gaps = messages.slice(1).map((message, i) => secondsOf(message) - secondsOf(messages[i]));
  return gaps.sort((a, b) => a - b)[gaps.length >> 1];
}

describe.skipIf(!hasRos)('bringup on ROS 2', () => {
  it.each([true, false])('drives into a wall (use_composition:=%s)', async (composed) => {
    const robot = launch(`use_composition:=${composed}`, 'x:=1', 'y:=1');
    const peer = startPeer();
    const seen = {};
    for (const topic of ['scan', 'odom', 'ground_truth', 'imu/data', 'battery', 'tf', 'contact']) {
      seen[topic] = await peer.listen(topic, TOPICS[`/${topic}`]);
    }
    await robot.printed(/Ready/);
    await robot.printed(/456 beams at 10 Hz, on the planar backend/);
    await eventually(async () => {
      const nodes = await peer.ask('nodes');
      expect(nodes.filter((name) => !name.startsWith('/_'))).toEqual(NODE_NAMES);
      const types = Object.entries(await peer.ask('topics')).map(([name, [type]]) => [name, type]);
      const apart = { '/rigid_state': 'rayrover_msgs/msg/RigidState' };
      expect(Object.fromEntries(types)).toEqual({ ...TOPICS, ...(!composed && apart) });
    });

    await peer.ask('send', forward(0.4));
    await eventually(() => expect(seen.odom.at(-1).pose.pose.position.x).toBeGreaterThan(1.3));
    await eventually(() => {
      expect(seen.ground_truth.at(-1).pose.pose.position.x).toBeCloseTo(1.8, 6);
      expect(seen.contact.at(-1)).toMatchObject({ touching: true, point: { x: 2 } });
      expect(seen.scan.at(-1).ranges[228]).toBeCloseTo(0.2, 1);
      expect(seen.battery.length).toBeGreaterThan(3);
      expect(seen.battery.at(-1).current).toBeLessThan(-0.6);
    });

    const odomTransforms = () =>
      seen.tf
        .map(({ transforms: [transform] }) => transform)
        .filter(({ header }) => header.frame_id === 'odom');
    const transforms = odomTransforms();
    for (const messages of [seen.odom, seen.ground_truth, seen['imu/data'], transforms]) {
      expect(periodOf(messages)).toBeCloseTo(0.02, 5);
    }
    expect(periodOf(seen.scan)).toBeCloseTo(0.1, 1);
    expect(periodOf(seen.battery)).toBeCloseTo(1, 5);
    expect(Math.abs(secondsOf(seen.odom.at(-1)) - Date.now() / 1000)).toBeLessThan(30);
    expect(seen['imu/data'][0].linear_acceleration.z).toBeCloseTo(9.9, 0);
    expect(seen.odom.at(-1).pose.covariance[0]).toBeGreaterThan(seen.odom[0].pose.covariance[0]);

    // From y = 1, the wall to the right is 4 m away, and that to the left 2 m.
    const scan = seen.scan.at(-3);
    expect(scan.ranges).toHaveLength(456);
    expect(scan.ranges[114]).toBeCloseTo(4, 0);
    expect(scan.ranges[342]).toBeCloseTo(2, 0);
    expect(Math.round((scan.angle_max - scan.angle_min) / scan.angle_increment) + 1).toBe(456);
    // A busy peer drops messages, so the latest few scans are tried.
    await eventually(() => {
      const stamps = odomTransforms().map(secondsOf);
      expect(seen.scan.slice(-20).some((one) => stamps.includes(secondsOf(one)))).toBe(true);
    });

    const fixed = await peer.listen('tf_static', TF, { latched: true });
    await eventually(() => expect(fixed).toHaveLength(1));
    const edges = [transforms[0], ...fixed[0].transforms].map(
      ({ header, child_frame_id }) => `${header.frame_id} ${child_frame_id}`,
    );
    expect(edges).toEqual(
      expect.arrayContaining([
        'odom base_link',
        'base_link base_footprint',
        `base_link ${scan.header.frame_id}`,
        `base_link ${seen['imu/data'][0].header.frame_id}`,
        'base_link sonar_link',
      ]),
    );
    expect(await robot.stop()).toMatchObject({ status: 0 });
  });

  it('finds the type of cmd_vel, and finds it again when the publisher changes', async () => {
    launch();
    const peer = startPeer();
    const truth = await peer.listen('ground_truth', ODOMETRY);
    const stamped = { type: `${TWIST}Stamped`, message: { twist: { linear: { x: -0.2 } } } };
    for (const [command, speed] of [
      [{ topic: 'cmd_vel', ...stamped }, -0.2],
      [forward(0.2), 0.2],
      [{ topic: 'cmd_vel', ...stamped }, -0.2],
      [{ topic: 'cmd_vel', ...stamped, message: { twist: { linear: { x: 'nan' } } } }, 0],
    ]) {
      await peer.ask('send', command);
      await eventually(() => expect(speedOf(truth)).toBeCloseTo(speed, 1));
    }
  });

  it('says so when stamped_cmd_vel shuts a publisher out', async () => {
    const robot = launch('stamped_cmd_vel:=true');
    await startPeer().ask('send', forward(0.2));
    await robot.printed(/Twist on \/cmd_vel is not heard/);
  });

  it('has real parameters', async () => {
    launch('seed:=7');
    const peer = startPeer();
    const call = (service, type, request) =>
      peer.ask('call', {
        name: `/sim_base/${service}`,
        type: `rcl_interfaces/srv/${type}`,
        request,
      });
    const parameters = [
      { name: 'cmd_vel_timeout', value: { type: 3, double_value: 1.5 } },
      { name: 'seed', value: { type: 2, integer_value: 8 } },
    ];
    const { results } = await call('set_parameters', 'SetParameters', { parameters });
    expect(results.map(({ successful }) => successful)).toEqual([true, false]);
    const names = ['cmd_vel_timeout', 'seed', 'use_sim_time'];
    expect((await call('get_parameters', 'GetParameters', { names })).values).toMatchObject([
      { type: 3, double_value: 1.5 },
      { type: 2, integer_value: 7 },
      { type: 1, bool_value: false },
    ]);
    const { descriptors } = await call('describe_parameters', 'DescribeParameters', { names });
    expect(descriptors.map(({ read_only }) => read_only)).toEqual([false, true, true]);
    expect((await call('get_parameter_types', 'GetParameterTypes', { names })).types).toEqual([
      3, 2, 1,
    ]);
  });

  it.each([true, false])(
    'runs on /clock in a namespace (use_composition:=%s)',
    async (composed) => {
      launch(`use_composition:=${composed}`, 'speed:=2', 'namespace:=r1');
      const peer = startPeer();
      const clock = await peer.listen('/clock', 'rosgraph_msgs/msg/Clock', { reliable: false });
      const scans = await peer.listen('/r1/scan', SCAN);
      const transforms = await peer.listen('/r1/tf', TF);
      await eventually(() => {
        for (const heard of [clock, scans, transforms]) expect(heard.length).toBeGreaterThan(10);
      });
      expect(clock[0].clock.sec).toBeLessThan(100);
      expect(secondsOf(scans[0])).toBeLessThan(100);
      expect(clock.every((message) => message.clock.nanosec % 1e7 === 0)).toBe(true);
    },
  );

  it('exits after its duration', async () => {
    // Another test's launch may hold the usual port, which would be warned of.
    const args = ['ros:=true', 'speed:=max', 'duration:=600', 'cockpit_port:=0'];
    const result = await rayrover(['launch', ...args]);
    expect(result).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/warning|error/) });
  });

  it('warns of a node that waits for /clock', async () => {
    const robot = launch();
    const board = startPeer(['-r', '__node:=board', '-p', 'use_sim_time:=true']);
    await board.listen('cmd_vel', TWIST);
    await robot.printed(/\/clock is awaited by \/board, but nobody publishes it/);
  });

  it.skipIf(!hasSamples)('starts inside a real map, and tells AMCL where', async () => {
    const robot = launch(
      `world:=${samplePath('maps/depot/depot.yaml')}`,
      'publish_initial_pose:=true',
    );
    const [, x, y] = await robot.printed(/starts at x:=(\S+) y:=(\S+)/);
    const peer = startPeer();
    const poses = await peer.listen('initialpose', 'geometry_msgs/msg/PoseWithCovarianceStamped');
    const scans = await peer.listen('scan', SCAN);
    await eventually(() => expect(Math.min(poses.length, scans.length)).toBeGreaterThan(0));
    expect(poses[0].header.frame_id).toBe('map');
    expect(poses[0].pose.pose.position.x).toBeCloseTo(Number(x), 2);
    expect(poses[0].pose.pose.position.y).toBeCloseTo(Number(y), 2);
    expect(scans[0].ranges.filter(Number.isFinite).length).toBeGreaterThan(300);
  });

  it('warns when commands sent on wall time lapse on a fast clock', async () => {
    const robot = launch('speed:=10');
    await startPeer().ask('send', forward(0.2));
    await robot.printed(/keep timing out at this speed/);
  });

  it('is driven by teleop', async () => {
    launch('stamped_cmd_vel:=true');
    const truth = await startPeer().listen('ground_truth', ODOMETRY);
    const keyboard = startRayrover(['teleop']);
    await keyboard.printed(/ahead/);
    keyboard.child.stdin.write('ss');
    await eventually(() => expect(speedOf(truth)).toBeCloseTo(-0.2, 1));
    keyboard.child.stdin.write('q');
    expect(await keyboard.ended).toMatchObject({ status: 0 });
    await eventually(() => expect(speedOf(truth)).toBeCloseTo(0, 1));
  });
});
