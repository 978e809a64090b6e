// The driver on wall time, behind real pseudo-terminals, sockets and DDS.
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openPtySink } from '../../../src/hardware/links/pty.js';
import { openSocket, play } from '../../hardware/ld19/devices.js';
import { joined, spin } from '../../hardware/ld19/wire.js';
import { scratchFolder } from '../../support/files.js';
import { eventually, openHost, record } from '../../support/nodes.js';
import { secondsOf } from '../../support/peer.js';
import { hasRos, ros, startPython } from '../../support/ros.js';
import { TOPICS } from '../simulate.js';

async function startDriver(parameters, environment = undefined) {
  const { host, start, probe, logged } = await openHost(environment);
  await start('ld19', parameters);
  const listener = await probe();
  const scans = [];
  listener.subscribe('scan', TOPICS.scan, (scan) => {
    const radii = [...new Set(scan.ranges.filter(Number.isFinite))].join();
    scans.push({ radii, stamp: secondsOf(scan), heard: Date.now() / 1000 });
  });
  const reports = record(listener, '/diagnostics', TOPICS.diagnostics);
  host.run();
  return {
    scans,
    logged,
    said: (pattern) => eventually(() => expect(logged.at(-1)).toMatch(pattern)),
    saw: (radius) => eventually(() => expect(scans.at(-1)?.radii).toBe(String(radius))),
    reported: (name) =>
      Number(reports.at(-1)?.status[0].values.find(({ key }) => key === name).value),
  };
}

async function plugIn(link) {
  const device = await openPtySink({ link });
  onTestFinished(() => device.close());
  return device;
}

it('outlasts an unplug, and shows nothing from before it afterwards', async () => {
  const port_name = join(scratchFolder(), 'lidar');
  const { scans, logged, said, saw, reported } = await startDriver({ port_name });
  await said(/does not exist.*Fix: Plug/s);
  for (const radius of [1, 2]) {
    const device = await plugIn(port_name);
    const pluggedAt = Date.now() / 1000;
    const stop = play(device.write, radius);
    await saw(radius);
    await said(/recovered.*230400 baud/);
    stop();
    await device.close();
    await said(/Fix: /);
    for (const { radii, stamp, heard } of scans.splice(0)) {
      expect(radii).toBe(String(radius));
      expect(stamp).toBeGreaterThan(pluggedAt - 0.5);
      expect(stamp).toBeLessThan(heard);
    }
  }
  await eventually(() => expect(reported('reopens')).toBeGreaterThan(0));
  expect(logged.filter((line) => /recovered/.test(line))).toHaveLength(2);
});

it('reopens a silent port, and scans once it speaks', async () => {
  const device = await plugIn(join(scratchFolder(), 'lidar'));
  const { logged, saw, reported } = await startDriver({ port_name: device.path });
  await eventually(() => expect(reported('reopens')).toBeGreaterThan(1));
  expect(logged).toEqual([expect.stringMatching(/is open, but no bytes arrive/)]);
  play(device.write, 3);
  await saw(3);
});

it('waits for a busy UDP port, says whom loopback hears, and then listens', async () => {
  const [holder, board] = [await openSocket(), await openSocket()];
  const { said, saw } = await startDriver({ comm_mode: 'udp', server_port: holder.port });
  await said(/in use/);
  await holder.close();
  await said(/hears only this machine.*lidar_address:=0.0.0.0.*-p server_ip:=0.0.0.0/);
  play((bytes) => board.send(bytes, holder.port), 4);
  await saw(4);
});

it("greets a UDP server as the vendor's client does", async () => {
  const board = await openSocket();
  const greeted = once(board.socket, 'message');
  const { saw } = await startDriver({ comm_mode: 'udp_client', server_port: board.port });
  const [greeting, { port }] = await greeted;
  expect(greeting.toString('hex')).toBe('a55a0000');
  let client = port;
  board.socket.on('message', (_, sender) => (client = sender.port));
  play((bytes) => board.send(bytes, client), 5);
  await saw(5);
});

const BOARD = `
import sys, time, rclpy
from rclpy.qos import QoSProfile, ReliabilityPolicy
from std_msgs.msg import UInt8MultiArray
rclpy.init()
qos = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
publisher = rclpy.create_node("board").create_publisher(UInt8MultiArray, "raw_scan", qos)
data = open(sys.argv[1], "rb").read()
while True:
    for at in range(0, len(data), 47):
        publisher.publish(UInt8MultiArray(data=data[at : at + 47]))
    time.sleep(0.25)
`;

it.skipIf(!hasRos)('hears a best-effort board that sends whole turns in bursts', async () => {
  const folder = scratchFolder({ 'board.py': BOARD, bytes: joined(spin(0.2, { scene: () => 6 })) });
  const { saw } = await startDriver({ comm_mode: 'topic' }, ros);
  startPython(join(folder, 'board.py'), [join(folder, 'bytes')]);
  await saw(6);
});
