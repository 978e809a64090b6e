// The board of the `agent` section, in a process of its own. It sends odometry and an IMU's
// readings at 50 Hz, and tells its parent how many milliseconds each time sync took.
import { openPtySink } from '../src/hardware/links/pty.js';
import { openUdpLink } from '../src/hardware/sim-mcu/udp-link.js';
import { XrceClient } from '../src/hardware/xrce/client.js';
import { frameMessage, XrceFrameParser } from '../src/hardware/xrce/framing.js';
import { decodeMessage, encodeControl, unixTime } from '../src/hardware/xrce/messages.js';
import { stripCdrPrefix } from '../src/hardware/xrce/names.js';
import { codecOfSchema, schemaText } from '../src/recording/schemas.js';

const SESSION = 0x81;
const [transport, where] = process.argv.slice(2) as ['serial' | 'udp', string];
const qos = { reliable: false, latched: false, depth: 5 };
const publications = [
  { name: '/odom/unfiltered', type: 'nav_msgs/msg/Odometry', frame: 'odom', qos },
  { name: '/imu/data', type: 'sensor_msgs/msg/Imu', frame: 'imu_link', qos },
];
const samples = publications.map(({ type, frame }) => {
  const message = { header: { frame_id: frame }, child_frame_id: 'base_footprint' };
  return stripCdrPrefix(codecOfSchema(schemaText(type, []) ?? '').encode(message));
});

function receive(message: Uint8Array): void {
  const [first] = decodeMessage(message)?.submessages ?? [];
  // The client's own request carries Unix time, which lies far beyond ours.
  if (first?.type === 'timestamp-reply' && first.originate[0] < 1e9) {
    process.send?.(performance.now() - 1000 * first.originate[0] - first.originate[1] / 1e6);
  }
  client.receive(message, performance.now() / 1000);
}

const parser = new XrceFrameParser(receive);
const link = await (transport === 'udp'
  ? openUdpLink(Number(where), receive)
  : openPtySink({ link: where, onData: (bytes) => parser.push(bytes) }));
const send = (message: Uint8Array): void =>
  link.write(transport === 'udp' ? message : frameMessage(message));
const client = new XrceClient({
  transport,
  node: 'linorobot_base_node',
  domain: 0,
  publications,
  subscriptions: [{ name: '/cmd_vel', type: 'geometry_msgs/msg/Twist', qos }],
  newKey: () => 1,
  send,
  onSample: () => undefined,
});

let sent = performance.now();
setInterval(() => {
  client.tick(performance.now() / 1000);
  for (; performance.now() - sent >= 20; sent += 20)
    samples.forEach((sample, i) => client.publish(i, sample));
}, 10);
setInterval(
  () => send(encodeControl(SESSION, { type: 'timestamp', transmit: unixTime(performance.now()) })),
  200,
);
process.on('disconnect', () => process.exit());
