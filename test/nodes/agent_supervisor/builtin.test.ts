import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openPtySink } from '../../../src/hardware/links/pty.js';
import { openUdpLink } from '../../../src/hardware/sim-mcu/udp-link.js';
import { XrceClient } from '../../../src/hardware/xrce/client.js';
import { frameMessage, XrceFrameParser } from '../../../src/hardware/xrce/framing.js';
import { decodeMessage, encodeControl } from '../../../src/hardware/xrce/messages.js';
import { BEST_EFFORT } from '../../../src/runtime/transport.js';
import { openPage } from '../../cockpit/page-client.js';
import { isAlive } from '../../launcher/support.js';
import { bytesOf, freeUdpPort } from '../../support/agent.js';
import { startRayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { eventually, openHost, record } from '../../support/nodes.js';
import { startPeer } from '../../support/peer.js';
import { hasRos } from '../../support/ros.js';

const [TEXT, TWIST] = ['std_msgs/msg/String', 'geometry_msgs/msg/Twist'];
const HELLO = bytesOf('06000000 68656c6c6f00');

/** A board that says hello on `ns/chatter` without end, and keeps the speeds on `ns/cmd_vel`. */
async function startBoard(
  where,
  { ns = '', domain = 0, reliable = false, type = TEXT, sample = HELLO, topic = 'chatter' } = {},
) {
  const now = () => performance.now() / 1000;
  const isUdp = typeof where === 'number';
  const parser = new XrceFrameParser((message) => client.receive(message, now()));
  const link = isUdp
    ? await openUdpLink(where, (bytes) => client.receive(bytes, now()))
    : await openPtySink({ link: where, onData: (bytes) => parser.push(bytes) });
  const qos = { reliable, latched: false, depth: 5 };
  const speeds = [];
  const client = new XrceClient({
    transport: isUdp ? 'udp' : 'serial',
    node: `${ns}/base`,
    domain,
    publications: [{ name: `${ns}/${topic}`, type, qos }],
    subscriptions: [{ name: `${ns}/cmd_vel`, type: TWIST, qos }],
    newKey: () => 1 + Math.floor(now()) + ns.length * 1000,
    send: (message) => link.write(isUdp ? message : frameMessage(message)),
    onSample: (_, bytes) => speeds.push(Buffer.from(bytes).readDoubleLE(0)),
  });
  const timer = setInterval(() => {
    client.tick(now());
    client.publish(0, sample);
  }, 20);
  let closed;
  const vanish = () => (closed ??= (clearInterval(timer), link.close()));
  onTestFinished(vanish);
  return { speeds, vanish };
}

const onUdp = async () => ({
  transport: 'udp4',
  udp_port: await freeUdpPort(),
  udp_address: '127.0.0.1',
});

async function onTheBus(parameters) {
  const { host, start, probe, logged } = await openHost();
  const node = await probe();
  await start('agent_supervisor', { agent: 'builtin', board_topic: '', ...parameters });
  host.run();
  return { node, says: (pattern) => eventually(() => expect(logged.join('\n')).toMatch(pattern)) };
}

describe('with no ROS', () => {
  it('bridges a board on each of two ports both ways, by its own names and QoS', async () => {
    const serial_ports = ['a', 'b'].map((name) => join(scratchFolder(), name));
    const boards = [
      await startBoard(serial_ports[0], { ns: '/a', domain: 51 }),
      await startBoard(serial_ports[1], { ns: '/b', reliable: true }),
    ];
    const { node } = await onTheBus({ transport: 'multiserial', serial_ports, baudrate: 250_000 });
    for (const [i, ns] of ['/a', '/b'].entries()) {
      const heard = record(node, `${ns}/chatter`, TEXT, BEST_EFFORT);
      const commands = node.publisher(`${ns}/cmd_vel`, TWIST);
      await eventually(() => {
        commands.publish({ linear: { x: i + 0.25 } });
        expect([heard.at(-1), new Set(boards[i].speeds)]).toEqual([
          { data: 'hello' },
          new Set([i + 0.25]),
        ]);
      });
      expect(node.graph.publishers(`${ns}/chatter`)).toMatchObject([
        { node: `${ns}/base`, qos: { reliable: i === 1 } },
      ]);
    }
  });

  it('takes the node of a vanished board away', async () => {
    const link = await onUdp();
    const { node } = await onTheBus({ ...link, session_timeout: 2 });
    const board = await startBoard(link.udp_port);
    await eventually(() => expect(node.graph.nodes()).toContain('/base'));
    await board.vanish();
    await eventually(() =>
      expect([...node.graph.nodes(), ...node.graph.topics()].join()).not.toMatch(/\/base|chatter/),
    );
  });

  it.each([
    [{ type: 'my_msgs/msg/Own' }, /\/chatter is not bridged.*my_msgs\/msg\/Own/],
    [{ sample: bytesOf('ffffffff 00') }, /messages on \/chatter that are no std_msgs\/msg\/String/],
    [{ ns: '/1 2' }, /not one of ROS 2's/],
  ])('warns of a board with %j', async (board, warning) => {
    const link = await onUdp();
    const { node, says } = await onTheBus(link);
    record(node, '/chatter', TEXT, BEST_EFFORT);
    await startBoard(link.udp_port, board);
    await says(warning);
  });

  it('lets the cockpit drive a real robot', async () => {
    const port = join(scratchFolder(), 'board');
    const type = 'nav_msgs/msg/Odometry';
    const { speeds } = await startBoard(port, {
      topic: 'odom/unfiltered',
      type,
      sample: new Uint8Array(720),
    });
    const launch = startRayrover([
      'launch',
      'ros:=false',
      'mode:=real',
      'agent:=builtin',
      'lidar:=false',
      'cockpit_port:=0',
      `serial_port:=${port}`,
    ]);
    await launch.printed(/Board connected/);
    const page = await openPage(new URL((await launch.printed(/http:\/\/\S+/))[0]));
    await page.slot('robot robot');
    page.hold({ vx: 0.125 });
    await eventually(() => expect(speeds).toContain(0.125));
  });

  it('names a taken port', async () => {
    const link = await onUdp();
    const other = createSocket('udp4').bind(link.udp_port, '127.0.0.1');
    onTestFinished(() => void other.close());
    await (await onTheBus(link)).says(/is taken/);
  });
});

describe('as a process', () => {
  async function runNode(ros) {
    const link = await onUdp();
    const words = Object.entries({ ...link, agent: 'builtin' }).flatMap(([name, value]) => [
      '-p',
      `${name}:=${value}`,
    ]);
    const node = startRayrover(['run', `--ros=${ros}`, 'agent_supervisor', '--ros-args', ...words]);
    await node.printed(/Agent up/);
    return { node, port: link.udp_port };
  }

  it('tells the time while the nodes are stalled, and ends when they are killed', async () => {
    const { node, port } = await runNode(false);
    const socket = createSocket('udp4');
    onTestFinished(() => void socket.close());
    const ask = async (session, submessage) => {
      socket.send(encodeControl(session, submessage), port, '127.0.0.1');
      return decodeMessage((await once(socket, 'message'))[0]).submessages[0];
    };
    const [pid] = readFileSync(`/proc/${node.child.pid}/task/${node.child.pid}/children`, 'latin1')
      .trim()
      .split(' ')
      .filter((child) =>
        readFileSync(`/proc/${child}/cmdline`, 'latin1').includes('agent-process'),
      );
    node.child.kill('SIGSTOP');
    await ask(0x80, { type: 'create-client', key: 1, session: 0x81, mtu: 508 });
    const before = Date.now();
    const { receive, originate } = await ask(0x81, { type: 'timestamp', transmit: [12, 34] });
    const told = 1000 * receive[0] + receive[1] / 1e6;
    expect([originate, told >= before && told <= Date.now() + 1]).toEqual([[12, 34], true]);
    await node.stop('SIGKILL');
    await eventually(() => expect(isAlive(Number(pid))).toBe(false));
  });

  it.skipIf(!hasRos)("shows a board to rclpy, and keeps another domain's out", async () => {
    const peer = startPeer();
    const { node, port } = await runNode(true);
    const domain = Number(process.env.ROS_DOMAIN_ID);
    const stranger = await startBoard(port, { domain: domain + 1 });
    await node.printed(new RegExp(`not bridged.*export ROS_DOMAIN_ID=${domain + 1}`, 's'));
    const board = await startBoard(port, { ns: '/r1', domain, reliable: true });
    const heard = await peer.listen('/r1/chatter', TEXT);
    for (const topic of ['/cmd_vel', '/r1/cmd_vel'])
      await peer.ask('send', { topic, type: TWIST, message: { linear: { x: 0.5 } } });
    await eventually(() =>
      expect([heard.at(-1), board.speeds.at(-1)]).toEqual([{ data: 'hello' }, 0.5]),
    );
    await eventually(async () =>
      expect(await peer.ask('publishers', { topic: '/r1/chatter' })).toMatchObject([
        { node: 'base', reliable: true },
      ]),
    );
    expect(stranger.speeds).toEqual([]);
  });
});
