import { createSocket } from 'node:dgram';
import { closeSync, constants, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { AGENT_STATES } from '../../../src/hardware/agent/conditions.js';
import { forbiddenPort, inspectPort } from '../../../src/hardware/links/problems.js';
import { blankHeader, blankOdometry } from '../../../src/runtime/blank-messages.js';
import { LATCHED } from '../../../src/runtime/transport.js';
import { isAlive } from '../../launcher/support.js';
import { freeUdpPort, plugBoard, standInAgent, udpBoard } from '../../support/agent.js';
import { startRayrover } from '../../support/cli.js';
import { hasSamples, samplePath, scratchFolder } from '../../support/files.js';
import { eventually, openHost, record } from '../../support/nodes.js';
import { startPeer } from '../../support/peer.js';
import { hasRos } from '../../support/ros.js';
import { fakeUsb } from '../../support/usb.js';

vi.mock('../../../src/hardware/links/problems.js', { spy: true });

const STATUS = 'rayrover_msgs/msg/AgentStatus';
/** Nothing times out unless a test asks for it. */
const PATIENT = {
  start_timeout: 600,
  hang_timeout: 600,
  replug_timeout: 600,
  client_timeout: 600,
  silence_restart: 0,
  stop_timeout: 0.1,
  restart_delay: 0.02,
};

const newPort = () => join(scratchFolder(), 'ttyBOARD');
const onUdp = async () => ({ transport: 'udp4', udp_port: await freeUdpPort() });

async function supervise(parameters, ...plans) {
  const agent = standInAgent(...plans);
  const { host, start, probe, logged } = await openHost();
  const listener = await probe();
  const statuses = record(listener, 'agent_status', STATUS, LATCHED);
  const diagnostics = record(listener, '/diagnostics', 'diagnostic_msgs/msg/DiagnosticArray');
  const odometry = listener.publisher('odom/unfiltered', 'nav_msgs/msg/Odometry');
  await start('agent_supervisor', {
    ...PATIENT,
    agent_executable: agent.executable,
    ...parameters,
  });
  host.run();
  const board = { talking: false };
  listener.poll(0.01, () => {
    if (board.talking) odometry.publish(blankOdometry(blankHeader('odom'), 'base_footprint'));
  });
  /** Resolves to the status, once it is in that state. */
  const reaches = (state, fields = {}) =>
    eventually(() => {
      const status = statuses.at(-1);
      expect({ ...status, state: AGENT_STATES[status.state] }).toMatchObject({ state, ...fields });
      return status;
    });
  const said = (pattern) => logged.filter((line) => pattern.test(line));
  const says = (pattern) => eventually(() => expect(logged.join('\n')).toMatch(pattern));
  return { agent, host, board, diagnostics, reaches, said, says };
}

describe('before it starts', () => {
  it.each([
    [{ agent: 'external' }, /No micro-ROS agent.*micro_ros_setup.*snap install/s],
    [{ agent_executable: '/no/agent' }, /"\/no\/agent", but no such program/],
    [{ agent: 'builtin', agent_executable: '/bin/sh' }, /one of the two/],
    [
      { agent_executable: '/bin/sh', baudrate: 250_000 },
      /cannot set a port to 250000 baud.*agent:=builtin/s,
    ],
    [{ udp_address: 'robot' }, /IPv4/],
    [{ transport: 'wify' }, /wifi/],
    [{ baudrate: 1200 }, /baudrate/],
    [{ serial_port: '' }, /not a serial port/],
    [{ serial_ports: ['/a', '/b'] }, /multiserial/],
    [{ transport: 'multiserial', serial_ports: ['/a b'] }, /split/],
    [{ transport: 'multiserial', serial_ports: ['/a', '/a'] }, /twice/],
  ])('it refuses %j', async (parameters, message) => {
    vi.stubEnv('PATH', '').stubEnv('AMENT_PREFIX_PATH', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { start } = await openHost();
    await expect(start('agent_supervisor', parameters)).rejects.toMatchObject({
      exitStatus: 2,
      message: expect.stringMatching(message),
    });
  });
});

describe('on a serial port', () => {
  it('tells absent, up, connected and silent apart, and needs no restart for a replug', async () => {
    const serial_port = newPort();
    // Simulated time that nobody drives stands still.
    const { agent, board, diagnostics, host, reaches, said } = await supervise({
      serial_port,
      use_sim_time: true,
      silence_timeout: 0.3,
    });
    await reaches('waiting for port', { message: expect.stringContaining('does not exist') });
    const first = await plugBoard(serial_port);
    await reaches('agent up', { baudrate: 921_600, devices: [serial_port], clients: 0 });
    first.connect();
    board.talking = true;
    await reaches('board connected', { clients: 1, remedy: '' });
    await eventually(() => {
      const { level, values } = diagnostics.at(-1).status[0];
      const found = Object.fromEntries(values.map(({ key, value }) => [key, value]));
      expect({ level, ...found }).toMatchObject({ level: 0, restarts: '0' });
      expect(Number(found.message_rate)).toBeGreaterThan(0);
    });
    board.talking = false;
    await reaches('board silent');
    expect(diagnostics.at(-1).status[0].level).toBe(3);

    await first.unplug();
    await reaches('waiting for port');
    const second = await plugBoard(serial_port, '7E7D7708');
    await reaches('agent up');
    second.connect();
    board.talking = true;
    await reaches('board connected', { clients: 1, restarts: 0 });
    expect(said(/does not exist/)).toHaveLength(2);

    await host.close();
    const [{ pid, args }, ...others] = agent.runs();
    expect(args).toEqual(['serial', '--dev', serial_port, '-b', '921600', '-v', '4']);
    expect([isAlive(pid), others]).toEqual([false, []]);
  });

  it("advises once when no board connects, and takes no other node's messages for one", async () => {
    const serial_port = newPort();
    await plugBoard(serial_port);
    const run = await supervise({ serial_port, baudrate: 115_200, client_timeout: 0.1 });
    run.board.talking = true;
    await run.says(
      /115200 baud, but no board.*must retry.*baudrate:=921600, 1500000 or 4000000.*ROS_DOMAIN_ID/s,
    );
    await sleep(300);
    await run.reaches('agent up', { restarts: 0 });
    expect(run.said(/no board/)).toHaveLength(1);
  });

  it('does not reset a board again because its reset made it replug', async () => {
    const serial_port = newPort();
    const first = await plugBoard(serial_port);
    const { reaches, said, says } = await supervise({
      serial_port,
      reset_board: true,
      client_timeout: 1,
    });
    await says(/Could not reset/);
    await first.unplug();
    await plugBoard(serial_port);
    await reaches('agent up', { remedy: expect.stringContaining('retry') });
    expect(said(/Could not reset/)).toHaveLength(1);
  });

  it('keeps the agent off a busy port until it is free', async () => {
    const serial_port = newPort();
    await plugBoard(serial_port);
    const fd = openSync(serial_port, constants.O_RDWR | constants.O_NOCTTY);
    const { reaches } = await supervise({ serial_port });
    await reaches('waiting for port', { message: expect.stringContaining('in use'), pid: 0 });
    closeSync(fd);
    await reaches('agent up', { restarts: 0 });
  });

  it('restarts an agent that misses a replug, with no back-off', async () => {
    const serial_port = newPort();
    const first = await plugBoard(serial_port);
    const parameters = {
      serial_port,
      replug_timeout: 1,
      restart_delay: 600,
      max_restart_delay: 600,
    };
    const { reaches, says } = await supervise(parameters, { missesReplug: true }, {});
    await reaches('agent up');
    await first.unplug();
    await reaches('waiting for port');
    (await plugBoard(serial_port)).connect();
    await says(/hangs: it does not open/);
    await reaches('board connected', { restarts: 1 });
  });

  it('follows a board that comes back under another name, with no back-off', async () => {
    const usb = fakeUsb();
    const first = await usb.plug('ttyUSB0');
    const limits = { restart_delay: 600, max_restart_delay: 600 };
    const { agent, reaches } = await supervise({ serial_port: first.path, ...limits });
    await reaches('agent up');
    await first.unplug();
    await usb.plug('ttyUSB2', { socket: '1-2', id: '1a86:7523' });
    await reaches('waiting for port', { restarts: 0 });
    const { path } = await usb.plug('ttyUSB1');
    await reaches('agent up', { devices: [path], restarts: 1 });
    expect(agent.runs().map(({ args }) => args[2])).toEqual([first.path, path]);
  });

  it('waits for the permission to open a port', async () => {
    const serial_port = newPort();
    await plugBoard(serial_port);
    // No file mode would keep out root, as whom CI runs.
    vi.mocked(inspectPort).mockImplementation((path) => forbiddenPort(path));
    onTestFinished(() => void vi.mocked(inspectPort).mockReset());
    const { reaches } = await supervise({ serial_port });
    await reaches('waiting for port', { message: expect.stringContaining('may not open'), pid: 0 });
    vi.mocked(inspectPort).mockReset();
    await reaches('agent up', { restarts: 0 });
  });

  it('cuts the back-off short when the device returns', async () => {
    const serial_port = newPort();
    const parameters = { serial_port, restart_delay: 600, max_restart_delay: 600 };
    const { reaches } = await supervise(parameters, { exit: 0 }, {});
    await reaches('restarting', { restarts: 0 });
    await plugBoard(serial_port);
    await reaches('agent up', { restarts: 1 });
  });

  it('kills and replaces a stopped agent', async () => {
    const serial_port = newPort();
    await plugBoard(serial_port);
    const { reaches, says } = await supervise(
      { serial_port, hang_timeout: 0.1 },
      { stubborn: true },
    );
    const { pid } = await reaches('agent up');
    process.kill(pid, 'SIGSTOP');
    await says(/process is stopped.*SIGKILL/s);
    await reaches('agent up', { restarts: 1 });
    expect(isAlive(pid)).toBe(false);
  });

  it('restarts once, and only once, for a board that stays silent', async () => {
    const serial_port = newPort();
    const device = await plugBoard(serial_port);
    const { board, reaches } = await supervise({ serial_port, silence_restart: 0.3 });
    device.connect();
    board.talking = true;
    await reaches('board connected');
    await sleep(100);
    board.talking = false;
    await reaches('agent up', { restarts: 1 });
    await sleep(600);
    await reaches('agent up', { restarts: 1 });
  });

  it('tries a reset once when asked to, which a pseudo-terminal has no lines for', async () => {
    const serial_port = newPort();
    await plugBoard(serial_port);
    const { reaches, said } = await supervise({
      serial_port,
      reset_board: true,
      client_timeout: 0.1,
    });
    await reaches('agent up', { restarts: 1, remedy: expect.stringContaining('retry') });
    expect(said(/Could not reset/)).toHaveLength(1);
  });

  it('cuts off no healthy board of multiserial for a silent one', async () => {
    const serial_ports = [newPort(), newPort()];
    for (const [i, port] of serial_ports.entries())
      (await plugBoard(port, `1122334${i}`)).connect();
    const limits = { silence_timeout: 0.1, silence_restart: 0.2 };
    const { board, reaches } = await supervise({
      transport: 'multiserial',
      serial_ports,
      ...limits,
    });
    board.talking = true;
    await reaches('board connected', { clients: 2 });
    await sleep(100);
    board.talking = false;
    await sleep(700);
    await reaches('board silent', { clients: 2, restarts: 0 });
  });

  it('serves one port of multiserial while it waits for another', async () => {
    const serial_ports = [newPort(), newPort()];
    (await plugBoard(serial_ports[0])).connect();
    const { agent, reaches } = await supervise({ transport: 'multiserial', serial_ports });
    const message = expect.stringContaining(`${serial_ports[1]} does not exist`);
    await reaches('board connected', { clients: 1, message });
    (await plugBoard(serial_ports[1], '55667708')).connect();
    await reaches('board connected', { clients: 2, remedy: '', restarts: 0 });
    expect(agent.runs()[0].args.slice(0, 3)).toEqual([
      'multiserial',
      '--devs',
      serial_ports.join(' '),
    ]);
  });
});

describe('on UDP', () => {
  it('leaves an agent that answers pings alone, even when its board is silent', async () => {
    const udp_port = await freeUdpPort();
    const limits = { hang_timeout: 1.5, silence_timeout: 0.1, silence_restart: 0.2 };
    const { agent, board, reaches } = await supervise({ transport: 'wifi', udp_port, ...limits });
    udpBoard(udp_port).connect();
    board.talking = true;
    await reaches('board connected', { udp_port, transport: 'udp4' });
    await sleep(100);
    board.talking = false;
    await sleep(2000);
    await reaches('board silent', { restarts: 0 });
    expect(agent.runs()[0].args).toEqual(['udp4', '--port', `${udp_port}`, '-v', '4']);
  });

  it("takes no other board's session for the watched board", async () => {
    const link = await onUdp();
    const { board, reaches } = await supervise({ ...link, silence_timeout: 0.1 });
    udpBoard(link.udp_port).connect();
    board.talking = true;
    await reaches('board connected');
    await sleep(100);
    board.talking = false;
    await reaches('board silent');
    udpBoard(link.udp_port, '01020304').connect();
    await reaches('board silent', { clients: 2, message: expect.stringContaining('has stopped') });
  });

  it.each([
    [{ deaf: true }, { hang_timeout: 0.2 }, /answers no ping/],
    [{ mute: true }, { start_timeout: 0.3 }, /has not reported/],
    [{ exit: 0, stderr: 'Warning: bad option' }, {}, /status 0 after "Warning: bad option"/],
  ])('restarts an agent that is %j', async (plan, limits, reason) => {
    const { agent, says } = await supervise({ ...(await onUdp()), ...limits }, plan);
    await says(reason);
    await eventually(() => expect(agent.runs().length).toBeGreaterThan(1));
    expect(isAlive(agent.runs()[0].pid)).toBe(false);
  });

  it('names a taken port once, never pings its owner, and takes over when it is free', async () => {
    const link = await onUdp();
    const received = [];
    const other = createSocket('udp4', (bytes) => received.push(bytes));
    await new Promise((resolve) => other.bind(link.udp_port, '127.0.0.1', resolve));
    const { agent, reaches, said } = await supervise(link);
    await eventually(() => expect(agent.runs().length).toBeGreaterThan(2));
    other.close();
    expect(said(/Agent up/)).toEqual([]);
    await reaches('agent up');
    expect([said(/is taken/).length, received]).toEqual([1, []]);
  });

  it.skipIf(!hasSamples).each([
    ['udp_session.log', undefined, 'board connected', /Board connected/],
    ['udp_port_taken.log', 0, 'restarting', /is taken/],
  ])("follows a real agent's %s", async (name, exit, state, message) => {
    const { reaches } = await supervise(await onUdp(), { play: samplePath('agent', name), exit });
    await reaches(state, { message: expect.stringMatching(message) });
  });
});

describe('as a process', () => {
  async function runNode(agent, ros, extra = {}) {
    const link = await onUdp();
    const values = { ...PATIENT, ...link, agent_executable: agent.executable, ...extra };
    const words = Object.entries(values).flatMap(([name, value]) => ['-p', `${name}:=${value}`]);
    const node = startRayrover(['run', `--ros=${ros}`, 'agent_supervisor', '--ros-args', ...words]);
    await node.printed(/Agent up/);
    return { node, link };
  }

  it('leaves no orphan when it is killed', async () => {
    const agent = standInAgent({ stubborn: true });
    const { node } = await runNode(agent, false);
    await node.stop('SIGKILL');
    await eventually(() => expect(isAlive(agent.runs()[0].pid)).toBe(false));
  });

  it.skipIf(!hasRos)(
    'latches its status on ROS 2, and suspects the domain of an unheard board',
    async () => {
      const peer = startPeer();
      const { node, link } = await runNode(standInAgent(), true, { client_timeout: 0.2 });
      udpBoard(link.udp_port).connect();
      await node.printed(/nothing arrives on \/odom\/unfiltered.*ROS_DOMAIN_ID/s);
      const statuses = await peer.listen('/agent_status', STATUS, { latched: true });
      await eventually(() =>
        expect(statuses.at(-1)).toMatchObject({ state: 4, clients: 1, ...link }),
      );
      const odometry = { topic: '/odom/unfiltered', type: 'nav_msgs/msg/Odometry', message: {} };
      await peer.ask('send', { ...odometry, reliable: false });
      await eventually(() => expect(statuses.at(-1).state).toBe(3));
    },
  );
});
