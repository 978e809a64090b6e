import { fork, spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { loadavg } from 'node:os';
import { createInterface } from 'node:readline';
import { WebSocket } from 'ws';
import { decodeMessage, PAGE_PROTOCOL } from '../src/cockpit/protocol.js';
import { Failure } from '../src/core/errors.js';
import { packagePath } from '../src/core/paths.js';
import type { RosEnvironment } from '../src/ros/dds/environment.js';
import type { Heard, LongRunOrder, Reading } from './long-run-once.js';
import { inOwnDomain } from './ros-launch.js';
import { type BenchOptions, formatTable, type SectionResult } from './section.js';

const ROBOT = '/scout';
const WAREHOUSE = { world: 'warehouse', robots: '1' };
/** The parts, counted from 0, for which a cockpit page is open. */
const PAGE_PARTS = [2, 3, 6, 7];

type FullReading = Reading & { readonly heard: Heard };

interface Part {
  readonly resident_megabytes: number;
  readonly heap_megabytes: number;
  readonly open_files?: number;
  readonly wall_seconds: number;
  readonly cpu_seconds: number;
  /** Messages in a second of the run's own clock, by topic. */
  readonly rates: Readonly<Record<string, number>>;
  readonly metres: number;
  readonly swaps: number;
  /** The machine's load average over the part's last minute. */
  readonly load: number;
}

function partBetween(from: FullReading, to: FullReading, seconds: number): Part {
  const rates = Object.entries(to.heard.messages).map(
    ([topic, total]) => [topic, (total - (from.heard.messages[topic] ?? 0)) / seconds] as const,
  );
  return {
    resident_megabytes: to.resident_bytes / 1e6,
    heap_megabytes: to.heap_bytes / 1e6,
    open_files: to.open_files,
    wall_seconds: to.wall_seconds - from.wall_seconds,
    cpu_seconds: to.cpu_seconds - from.cpu_seconds,
    rates: Object.fromEntries(rates),
    metres: to.heard.metres - from.heard.metres,
    swaps: to.heard.swaps - from.heard.swaps,
    load: loadavg()[0],
  };
}

/** @param askOutside Is called as each part begins, and after the last, for a run that reads nothing itself. */
async function measureParts(
  order: LongRunOrder,
  options: BenchOptions,
  askOutside?: (part: number) => Promise<Heard>,
): Promise<Part[]> {
  const child = fork(packagePath('dist/benchmarks/long-run-once.js'), [JSON.stringify(order)], {
    execArgv: ['--expose-gc'],
  });
  const exited = once(child, 'exit');
  const parts: Part[] = [];
  let last: FullReading | undefined;
  try {
    for await (const [message] of on(child, 'message', { close: ['disconnect'] })) {
      const heard = await askOutside?.(last ? parts.length + 1 : 0);
      const reading = { heard, ...(message as Reading) } as FullReading;
      if (last) parts.push(partBetween(last, reading, order.partSeconds));
      last = reading;
      const resident = (reading.resident_bytes / 1e6).toFixed(0);
      options.progress(`${parts.length} of ${order.parts} parts done, in ${resident} MB`);
    }
  } finally {
    if (child.connected) child.disconnect();
    await exited;
  }
  if (parts.length === order.parts) return parts;
  throw new Failure('The run ended early.', 'Its reason is above.');
}

function formatParts(parts: readonly Part[], heading: string, unitsEach: number): string {
  const rates = ['scan Hz', 'odom Hz', 'all Hz'];
  const rows = parts.map((part, index) => [
    String(+((index + 1) * unitsEach).toFixed(2)),
    part.resident_megabytes.toFixed(0),
    part.heap_megabytes.toFixed(1),
    String(part.open_files ?? '-'),
    part.cpu_seconds.toFixed(1),
    ...['scan', 'odom'].map((topic) => (part.rates[`${ROBOT}/${topic}`] ?? 0).toFixed(1)),
    Object.values(part.rates)
      .reduce((sum, rate) => sum + rate, 0)
      .toFixed(0),
    part.metres.toFixed(0),
    String(part.swaps),
    part.load.toFixed(1),
  ]);
  const columns = [heading, 'MB', 'heap MB', 'files', 'CPU s', ...rates, 'metres', 'swaps', 'load'];
  return formatTable([columns, ...rows], 0);
}

/** A day of a driven robot among moving obstacles, on the in-process bus, with every topic read. */
export async function longRun(options: BenchOptions): Promise<SectionResult> {
  const args = { ...WAREHOUSE, speed: 'max', cockpit_port: '0' };
  const partSeconds = options.quick ? 180 : 3 * 3600;
  const parts = await measureParts(
    { args, onRos: false, warmUp: 60, partSeconds, parts: 8 },
    options,
  );
  const table = formatParts(parts, 'hours', partSeconds / 3600);
  return { text: `A long run in process\n${table}`, json: { long_run: { parts } } };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Speaks as the cockpit's page does, with the 3D view on. */
async function openPage(port: number): Promise<WebSocket> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`, PAGE_PROTOCOL);
  socket.on('message', (bytes: Buffer) => {
    if (decodeMessage(bytes).type === 'frame') socket.send(JSON.stringify({ type: 'ack' }));
  });
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'watch', in3d: true }));
  return socket;
}

async function measureOnRos(
  ros: RosEnvironment,
  partSeconds: number,
  options: BenchOptions,
): Promise<Part[]> {
  const port = await freePort();
  const peer = spawn('python3', ['-B', packagePath('benchmarks/long-run-peer.py'), ROBOT], {
    env: { ...process.env, ...ros.variables },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  await once(peer, 'spawn');
  const exited = once(peer, 'exit');
  // That it has ended shows in its answers.
  peer.stdin.on('error', () => undefined);
  const answers = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
  let page: WebSocket | undefined;
  const askPeer = async (part: number): Promise<Heard> => {
    peer.stdin.write('\n');
    const answer = await answers.next();
    if (answer.done) throw new Failure('The rclpy node has ended.', 'Its reason is above.');
    if (!PAGE_PARTS.includes(part)) page?.close();
    else if (!PAGE_PARTS.includes(part - 1)) page = await openPage(port);
    return JSON.parse(answer.value) as Heard;
  };
  // So little charge that the pack is swapped on the way.
  const args = { ...WAREHOUSE, cockpit_port: String(port), initial_charge: '0.02' };
  try {
    const order = { args, onRos: true, warmUp: 15, partSeconds, parts: 10 };
    return await measureParts(order, options, askPeer);
  } finally {
    page?.terminate();
    peer.stdin.end();
    await exited;
  }
}

/** The same robot for a quarter of an hour in real time on ROS 2, read and driven by rclpy. */
export async function rosLongRun(options: BenchOptions): Promise<SectionResult> {
  const ros = process.platform === 'linux' ? await options.ros() : undefined;
  if (!ros) return { text: 'A long run on ROS 2: not measured without Linux and ROS 2.', json: {} };
  const partSeconds = options.quick ? 3 : 90;
  const parts = await inOwnDomain(ros, (own) => measureOnRos(own, partSeconds, options));
  const table = formatParts(parts, 'minutes', partSeconds / 60);
  return { text: `A long run on ROS 2 ${ros.distro}\n${table}`, json: { ros_long_run: { parts } } };
}
