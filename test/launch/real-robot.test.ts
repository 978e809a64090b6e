// bringup on the hardware's path: pseudo-terminals for ports, and a stand-in for the agent.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { freeUdpPort, plugBoard, standInAgent } from '../support/agent.js';
import { rayrover, startRayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { eventually } from '../support/nodes.js';
import { secondsOf, startPeer } from '../support/peer.js';
import { hasRos } from '../support/ros.js';
import { launchRobot, TYPES, yamlFile } from './in-process.js';

const WIRED = { pins: { motor1: { pwm: 2 } }, sensors: { imu: 'NONE' }, lidar: { model: 'ld19' } };
/** From (-1, 2), facing +x in the wall world: ahead past the wall, to the left, behind, to the right. */
const SIDES = [6, 1, 4, 5];
const sidesOf = ({ ranges }) => [228, 342, 0, 114].map((beam) => ranges[beam]);
const near = (values) => values.map((value) => expect.closeTo(value, 1));
const words = (args) => Object.entries(args).map(([name, value]) => `${name}:=${value}`);

function bench(controller) {
  const folder = scratchFolder();
  const [serial_port, lidar_port] = ['board', 'lidar'].map((name) => join(folder, name));
  const agent = standInAgent();
  const config_file = yamlFile({ base_controller: { name: 'esp32', serial_port, ...controller } });
  return {
    agent,
    serial_port,
    args: { config_file, lidar_port, agent_executable: agent.executable },
  };
}

async function planOf(args) {
  const { status, stdout, stderr } = await rayrover([
    'launch',
    '--print',
    'ros:=false',
    ...words(args),
  ]);
  const nodes = [
    'agent_supervisor',
    'ld19',
    'odom_relay',
    'bringup',
    'sim_world',
    'sim_base',
    'sim_laser',
  ];
  return { status, stderr, nodes: nodes.filter((node) => stdout.includes(`__node:=${node} `)) };
}

describe('the emulated lidar, through the driver,', () => {
  it.each(['topic', 'udp', 'serial'])('gives the room the right way round by %s', async (mode) => {
    const link = { lidar_comm_mode: mode, lidar_udp_port: await freeUdpPort() };
    const { seen } = await launchRobot({
      emulate_lidar: true,
      ...link,
      x: -1,
      y: 2,
      speed: 1,
      use_sim_time: true,
      duration: 3,
    });
    expect(seen.scan.length).toBeGreaterThan(3);
    expect(sidesOf(seen.scan.at(-1))).toEqual(near(SIDES));
    expect(seen.scan.at(-1).header.frame_id).toBe('laser');
  });

  it('loses no turn at full speed, and stamps each at its first ray', async () => {
    const { seen } = await launchRobot({
      emulate_lidar: true,
      lidar_comm_mode: 'topic',
      duration: 10,
    });
    expect(seen.scan.length).toBeGreaterThanOrEqual(97);
    for (const scan of seen.scan.slice(5)) {
      expect(scan.ranges.every(Number.isFinite)).toBe(true);
      // The emulator faces ahead at each tenth of a second, and a scan starts behind.
      expect((secondsOf(scan) * 10) % 1).toBeCloseTo(0.5, 1);
    }
  });
});

describe('what starts', () => {
  const DRIVERS = ['agent_supervisor', 'ld19', 'odom_relay', 'bringup'];

  it('for mode:=real is never a simulated part, with or without the board', async () => {
    expect(await planOf({ ...bench(WIRED).args, mode: 'real' })).toMatchObject({ nodes: DRIVERS });
    expect(await planOf({ ...bench({}).args, mode: 'real' })).toMatchObject({ nodes: DRIVERS });
  });

  it.each([
    [{ lidar_baud: 230_400 }, {}, '230400'],
    [{}, { baudrate: 230_400 }, '230400'],
    [{}, {}, undefined],
  ])('for an STL-27L keeps a baud rate that was given (%j, %j)', async (given, filed, rate) => {
    const { args } = bench({ ...WIRED, lidar: { model: 'stl27l', ...filed } });
    const { stdout } = await rayrover([
      'launch',
      '--print',
      'ros:=false',
      ...words({ ...args, ...given, mode: 'real' }),
    ]);
    expect([/STL/.test(stdout), /port_baudrate\D+(\d+)/.exec(stdout)?.[1]]).toEqual([true, rate]);
  });

  it('for a board in a named world comes with a pointer to its twin', async () => {
    expect(await planOf({ ...bench(WIRED).args, mode: 'real', world: 'rooms' })).toMatchObject({
      nodes: DRIVERS,
      stderr: expect.stringMatching(/nothing is simulated in the world.*sim_base:=true/),
    });
  });

  it('for an absent board is a simulation only if the robot is bare, and that is allowed', async () => {
    const refused = { status: 2, stderr: expect.stringContaining('[NO BOARD]') };
    expect(await planOf(bench({}).args)).toMatchObject({
      nodes: ['bringup', 'sim_world', 'sim_base', 'sim_laser'],
      stderr: expect.stringMatching(/No board is at .*, so the robot is simulated/),
    });
    expect(await planOf({ ...bench({}).args, require_board: true })).toMatchObject(refused);
    expect(await planOf(bench(WIRED).args)).toMatchObject(refused);
  });

  it.each([
    [{ use_sim_time: true }, /use_sim_time:=true is for a simulation/],
    [{ robots: 2 }, /has one robot/],
    [{ host_laser: true }, /HOST LASER REFUSED/],
    [{ agent_executable: '/nowhere/agent' }, /nowhere\/agent/],
  ])('is nothing for a real robot with %j', async (extra, message) => {
    const plan = await planOf({ ...bench(WIRED).args, mode: 'real', ...extra });
    expect(plan).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

describe.skipIf(!hasRos)('on ROS 2', () => {
  const sendOdometry = (peer, x, stamped) =>
    peer.ask('send', {
      topic: 'odom/unfiltered',
      type: TYPES.odom,
      message: { pose: { pose: { position: { x }, orientation: { w: 1 } } } },
      stamped,
    });

  it('a real robot comes up as its devices are plugged in, and again after the lidar is pulled', async () => {
    const { agent, serial_port, args } = bench(WIRED);
    const robot = startRayrover([
      'launch',
      'ros:=true',
      'mode:=real',
      'ekf:=false',
      ...words(args),
    ]);
    const plugLidar = () =>
      startRayrover([
        ...['launch', 'ros:=false', 'emulate_lidar:=true', 'lidar_driver:=false'],
        ...words({ lidar_port: args.lidar_port, x: -1, y: 2 }),
      ]);
    const peer = startPeer();
    const [scans, odometry, tf] = await Promise.all(
      ['scan', 'odom', '/tf'].map((topic) => peer.listen(topic, TYPES[topic], { reliable: false })),
    );
    const diagnostics = await peer.listen('/diagnostics', 'diagnostic_msgs/msg/DiagnosticArray');

    const lidar = plugLidar();
    (await plugBoard(serial_port)).connect();
    await sendOdometry(peer, 0.5, false);
    await robot.printed(/Ready/);
    await robot.printed(/stamped as it arrives/);
    await eventually(() => {
      expect(sidesOf(scans.at(-1))).toEqual(near(SIDES));
      expect(odometry.at(-1)).toMatchObject({
        child_frame_id: 'base_link',
        pose: { pose: { position: { x: 0.5 } } },
      });
      expect(Math.abs(secondsOf(odometry.at(-1)) - secondsOf(scans.at(-1)))).toBeLessThan(5);
      expect(
        tf.flatMap(({ transforms }) => transforms.map(({ header }) => header.frame_id)),
      ).toContain('odom');
      const reporters = diagnostics.flatMap(({ status }) =>
        status.map(({ name }) => name.split(':')[0]),
      );
      expect(new Set(reporters)).toEqual(new Set(['agent_supervisor', 'ld19', 'bringup']));
    });

    await lidar.stop();
    expect(existsSync(args.lidar_port)).toBe(false);
    const pulledAt = Date.now() / 1000;
    plugLidar();
    await eventually(() => expect(secondsOf(scans.at(-1))).toBeGreaterThan(pulledAt));

    expect(await robot.stop()).toMatchObject({ status: 0 });
    expect(agent.runs().at(-1).args).toEqual(
      expect.arrayContaining(['serial', serial_port, '921600']),
    );
    for (const { pid } of agent.runs()) expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
  });

  it("host_laser casts a bare board's scan from its odometry", async () => {
    const { serial_port, args } = bench({});
    await plugBoard(serial_port);
    startRayrover([
      'launch',
      'ros:=true',
      'host_laser:=true',
      'ekf:=false',
      'noise:=false',
      ...words(args),
    ]);
    const peer = startPeer();
    const scans = await peer.listen('scan', TYPES.scan);
    await sendOdometry(peer, 0.5, true);
    await eventually(() => expect(scans.at(-1).ranges[228]).toBeCloseTo(1.5, 4));
    expect(await peer.ask('nodes')).not.toContain('/sim_base');
  });
});
