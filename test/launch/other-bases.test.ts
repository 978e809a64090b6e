// A simulation never moves a real robot. An rclpy program stands in for its base.
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findBases } from '../../src/runtime/bases.js';
import { scenarioFile } from '../scenario/support.js';
import { rayrover, startRayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { hasHosts, ON_THE_CABLE, twoHosts } from '../support/hosts.js';
import { eventually, openHost } from '../support/nodes.js';
import { startPeer } from '../support/peer.js';
import { hasRos, ros } from '../support/ros.js';

const TWIST = 'geometry_msgs/msg/Twist';
const ODOMETRY = 'nav_msgs/msg/Odometry';
const ANOTHER_BASE = /Another base \(\/board\) also takes \/cmd_vel/;

/** Drives at the speed that it is given, and writes down its domain. */
const STACK = `
import os, sys, rclpy
from geometry_msgs.msg import Twist
print('stack in', os.environ['ROS_DOMAIN_ID'], os.environ['ROS_AUTOMATIC_DISCOVERY_RANGE'])
rclpy.init(args=['--ros-args', '--disable-external-lib-logs'])
node = rclpy.create_node('driver')
commands = node.create_publisher(Twist, 'cmd_vel', 10)
twist = Twist()
twist.linear.x = float(sys.argv[1])
node.create_timer(0.05, lambda: commands.publish(twist))
rclpy.spin(node)
`;

/** Has a composed node that drives from the first tick, and a program. */
const EAGER = `
import { defineLaunch, defineNode, executable, include, node } from 'rayrover';
const driver = defineNode({
  name: 'driver', description: '', parameters: {}, load() {},
  start(context) {
    const commands = context.publisher('cmd_vel', '${TWIST}');
    const twist = { linear: { x: 0.2, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } };
    context.clock.every(0.01, 'control', () => commands.publish(twist));
  },
});
export default defineLaunch({
  actions: () => [
    executable({ command: ['echo', 'the stack began'] }),
    include('bringup', { arguments: { cockpit: false } }),
    node({ executable: driver }),
  ],
});
`;

/** Resolves to the commands that it gets. */
async function startBoard(host = undefined, topic = 'cmd_vel') {
  const board = startPeer(['-r', '__node:=board'], host);
  await board.ask('send', { topic: 'odom/unfiltered', type: ODOMETRY, message: {} });
  return board.listen(topic, TWIST);
}

const launch = (args = [], options = {}) =>
  startRayrover(['launch', 'ros:=true', 'cockpit_port:=0', ...args], options);

const eager = () => join(scratchFolder({ 'eager.launch.ts': EAGER }), 'eager.launch.ts');

function testStack(speed, env = undefined) {
  const stack = { command: ['python3', 'stack.py', speed], env };
  const path_length = speed === '0' ? { at_most: 0.01 } : { at_least: 0.2 };
  const file = scenarioFile(
    { stack, duration: 2, run_to_end: true, expect: [{ path_length }] },
    { 'stack.py': STACK },
  );
  return rayrover(['test', '--verbose', file], { cwd: dirname(file) });
}

describe.skipIf(!hasRos)('beside a real base', { timeout: 90_000 }, () => {
  it('tests pass, each in a domain of its own on this machine', async () => {
    const commands = await startBoard();
    const runs = await Promise.all([testStack('0.2'), testStack('0')]);
    for (const { status, stdout, stderr } of runs) expect(status, stdout + stderr).toBe(0);
    const domains = runs.map(({ stderr }) => /stack in (\d+) LOCALHOST/.exec(stderr)[1]);
    expect(new Set([...domains, process.env.ROS_DOMAIN_ID]).size).toBe(3);
    expect(commands).toEqual([]);
  });

  it('a test that names its domain fails before its stack starts', async () => {
    const commands = await startBoard();
    const { ROS_DOMAIN_ID } = process.env;
    const { status, stderr } = await testStack('0.2', { ROS_DOMAIN_ID });
    expect([status, commands]).toEqual([1, []]);
    expect(stderr).toMatch(ANOTHER_BASE);
    expect(stderr).not.toContain('stack in');
  });

  it.each(['true', 'false'])('a launch stops unheard (use_composition:=%s)', async (composed) => {
    const commands = await startBoard();
    const words = ['launch', eager(), `use_composition:=${composed}`];
    const { status, stdout, stderr } = await rayrover(words);
    expect([status, commands]).toEqual([1, []]);
    expect(stderr).toMatch(ANOTHER_BASE);
    expect(stdout + stderr).not.toContain('the stack began');
  });

  it('a node that runs alone stops, even where a multiplexer stands between', async () => {
    await startBoard(undefined, 'wheels');
    const mux = startPeer(['-r', '__node:=mux']);
    await mux.listen('cmd_vel', TWIST);
    await mux.ask('send', { topic: 'wheels', type: TWIST, message: {} });
    const { status, stderr } = await rayrover(['run', 'sim_base']);
    expect(status).toBe(1);
    expect(stderr).toMatch(ANOTHER_BASE);
  });

  it("a simulation's goal waits out the search, and is not sent once there is one", async () => {
    const [name, type] = ['go', 'simulation_interfaces/action/SimulateSteps'];
    await startPeer().ask('serve_action', { name, type, feedback: {}, result: {} });
    const { host, start, probe } = await openHost(ros);
    await start('sim_base');
    const page = await probe();
    host.run();
    await eventually(() => expect(page.graph.services()).toContain('/go/_action/send_goal'));
    host.holdCommands(true);
    const early = page.sendGoal(name, type, { steps: 1n });
    host.holdCommands(false);
    expect(await early).toMatchObject({ status: 'succeeded' });

    await startBoard();
    await eventually(() => expect(findBases(page.graph, '/cmd_vel').real).toEqual(['/board']));
    await expect(page.sendGoal(name, type, { steps: 1n })).rejects.toThrow(
      /goal is for a simulation/,
    );
  });

  it('that comes later, the launch stops and teleop falls silent', async () => {
    const robot = launch();
    const truth = await startPeer().listen('ground_truth', ODOMETRY);
    const keyboard = startRayrover(['teleop']);
    await keyboard.printed(/ahead/);
    keyboard.child.stdin.write('s');
    await eventually(() => expect(truth.at(-1).twist.twist.linear.x).toBeLessThan(-0.05));
    const commands = await startBoard();
    expect(await robot.ended).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(ANOTHER_BASE),
    });
    await keyboard.printed(/are for a simulation, and are not sent/);
    await keyboard.stop();
    expect(commands).toEqual([]);
  });
});

describe.skipIf(!hasRos)('a simulation', { timeout: 90_000 }, () => {
  it('takes no listener or filter for a base, and outlasts a second simulation', async () => {
    const filter = startPeer(['-r', '__node:=ekf']);
    await filter.listen('odom/unfiltered', ODOMETRY);
    await filter.ask('send', { topic: 'odometry/filtered', type: ODOMETRY, message: {} });
    const commands = await filter.listen('cmd_vel', TWIST);
    const first = startRayrover(['launch', eager()]);
    await first.printed(/the stack began/);
    await eventually(() => expect(commands.length).toBeGreaterThan(0));
    const { status, stderr } = await launch(['duration:=20']).ended;
    expect(status).toBe(1);
    expect(stderr).toMatch(/Another base \(\/sim_base\)/);
    expect(await first.stop()).toMatchObject({ status: 0 });
  });

  it.skipIf(!hasHosts || !ros?.private)('stays on its machine, unless told to leave', async () => {
    const [here, there] = await twoHosts();
    const unset = { ...ON_THE_CABLE, ROS_AUTOMATIC_DISCOVERY_RANGE: undefined };
    const near = { within: here.within, env: unset };
    const commands = await startBoard({ within: there.within, env: ON_THE_CABLE });
    const robot = launch([], near);
    await robot.printed(/stays on this machine[^]*Ready/);
    const truth = await startPeer([], near).listen('ground_truth', ODOMETRY);
    const keyboard = startRayrover(['teleop'], near);
    await keyboard.printed(/ahead/);
    keyboard.child.stdin.write('s');
    await eventually(() => expect(truth.at(-1).pose.pose.position.x).toBeLessThan(-0.2));
    await keyboard.stop();
    const range = async () =>
      (await rayrover(['exec', '--', 'printenv', 'ROS_AUTOMATIC_DISCOVERY_RANGE'], near)).stdout;
    expect(await range()).toBe('LOCALHOST\n');
    expect(await robot.stop()).toMatchObject({ status: 0 });
    expect(await range()).toBe('');

    for (const [args, env] of [
      [[], ON_THE_CABLE],
      [['only:=world,robot'], unset],
    ])
      expect((await launch(args, { ...near, env }).ended).stderr).toMatch(ANOTHER_BASE);
    expect(commands).toEqual([]);
  });
});
