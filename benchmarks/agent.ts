// What one board costs on the built-in agent: the agent's process, and the bridge and a reader here.
import { fork } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { NODES } from '../nodes/index.js';
import { Failure } from '../src/core/errors.js';
import { packagePath } from '../src/core/paths.js';
import { Host } from '../src/ros/host.js';
import { blankTwist } from '../src/runtime/blank-messages.js';
import { loadNode } from '../src/runtime/load-node.js';
import { createLog } from '../src/runtime/log.js';
import { defineNode } from '../src/runtime/node.js';
import { BEST_EFFORT, LATCHED } from '../src/runtime/transport.js';
import { cpuSeconds } from './ros-launch.js';
import { formatTable, type Section } from './section.js';

const CONNECT_SECONDS = 30;
/** Each second, this process is blocked for so long, as by a node that loads a map. */
const STALL_MS = 200;

interface Figures {
  readonly transport: string;
  readonly messages_per_second: number;
  readonly core_fraction: number;
  /** Round trips. On serial they include the simulated board's wait for its next look at the port. */
  readonly sync_median_seconds: number;
  readonly sync_slowest_seconds: number;
}

async function findFreePort(): Promise<number> {
  const socket = createSocket('udp4');
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const { port } = socket.address();
  await once(socket.close(), 'close');
  return port;
}

async function measure(
  transport: 'serial' | 'udp',
  where: string | number,
  seconds: number,
): Promise<Figures> {
  const seen = { messages: 0, pid: 0, syncs: [] as number[] };
  const reader = defineNode({
    name: 'reader',
    description: 'Reads the board, and drives it.',
    parameters: {},
    load: () => undefined,
    start(context) {
      context.subscribe(
        'odom/unfiltered',
        'nav_msgs/msg/Odometry',
        () => seen.messages++,
        BEST_EFFORT,
      );
      context.subscribe('imu/data', 'sensor_msgs/msg/Imu', () => seen.messages++, BEST_EFFORT);
      context.subscribe(
        'agent_status',
        'rayrover_msgs/msg/AgentStatus',
        ({ pid }) => (seen.pid = pid),
        LATCHED,
      );
      const [commands, twist] = [
        context.publisher('cmd_vel', 'geometry_msgs/msg/Twist'),
        blankTwist(),
      ];
      context.poll(0.05, () => commands.publish(twist));
      context.poll(1, () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, STALL_MS));
    },
  });
  const link: Record<string, string | number> =
    transport === 'udp' ? { udp_port: where, udp_address: '127.0.0.1' } : { serial_port: where };
  const parameters = Object.entries<string | number>({ agent: 'builtin', transport, ...link }).map(
    ([name, value]) => ({ name, value }),
  );
  const log = createLog({ level: 'error' });
  const host = await Host.open({ ros: undefined, log });
  const board = fork(packagePath('dist/benchmarks/agent-board.js'), [transport, String(where)], {
    execArgv: [],
  });
  const ended = once(board, 'exit');
  board.on('message', (milliseconds: number) => seen.syncs.push(milliseconds / 1000));
  try {
    await host.start(await loadNode(reader, {}, log));
    await host.start(await loadNode(await NODES.agent_supervisor(), { parameters }, log));
    host.run();
    // The first seconds are left out, while V8 is still compiling.
    for (let waited = 0; seen.messages < 1000; waited++) {
      if (waited > CONNECT_SECONDS)
        throw new Failure('The board did not connect.', 'Run it on a less busy machine.');
      await sleep(1000);
    }
    const cpu = (): number => cpuSeconds(process.pid) + cpuSeconds(seen.pid);
    const before = { cpu: cpu(), wall: performance.now() };
    Object.assign(seen, { messages: 0, syncs: [] });
    await sleep(1000 * seconds);
    const took = (performance.now() - before.wall) / 1000;
    const syncs = seen.syncs.toSorted((a, b) => a - b);
    return {
      transport,
      messages_per_second: seen.messages / took,
      core_fraction: (cpu() - before.cpu) / took,
      sync_median_seconds: syncs[syncs.length >> 1],
      sync_slowest_seconds: Math.max(...syncs),
    };
  } finally {
    await host.close();
    board.kill();
    await ended;
  }
}

export const agent: Section = async (options) => {
  if (process.platform !== 'linux')
    return { text: 'The agent: not measured without Linux.', json: {} };
  const seconds = options.quick ? 3 : 30;
  options.progress(`The built-in agent: ${seconds} s on serial, and on UDP`);
  const folder = mkdtempSync(join(tmpdir(), 'rayrover-bench-'));
  const serial = await measure('serial', join(folder, 'board'), seconds).finally(() =>
    rmSync(folder, { recursive: true }),
  );
  const results = [serial, await measure('udp', await findFreePort(), seconds)];
  const rows = results.map((one) => [
    one.transport,
    one.messages_per_second.toFixed(0),
    `${(100 * one.core_fraction).toFixed(1)}%`,
    ...[one.sync_median_seconds, one.sync_slowest_seconds].map((time) => (1000 * time).toFixed(1)),
  ]);
  const heads = [
    'Link',
    'Messages a second',
    'Share of a core',
    'Time sync, median ms',
    'Slowest, ms',
  ];
  return {
    text: `One board on the built-in agent, without ROS\n\n${formatTable([heads, ...rows], 1)}`,
    json: { agent: results },
  };
};
