// What the benchmarks on ROS 2 share: a launch in another process, and a node here that watches it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../src/core/errors.js';
import { packagePath } from '../src/core/paths.js';
import { Host } from '../src/ros/host.js';
import { loadNode } from '../src/runtime/load-node.js';
import { createLog } from '../src/runtime/log.js';
import { defineNode, type NodeContext } from '../src/runtime/node.js';
import { claimDomain, discoveryVariables } from '../src/ros/dds/discovery.js';
import type { RosEnvironment } from '../src/ros/dds/environment.js';

/** Left out of the CPU figure, while V8 is still compiling. */
const WARM_UP_SECONDS = 3;
/** Linux counts a process's CPU time in hundredths of a second. */
const TICKS_PER_SECOND = 100;

/** Messages so far, by topic. */
export type Counts = Readonly<Record<string, number>>;

export interface Cost {
  readonly core_fraction: number;
  readonly peak_megabytes: number;
  readonly rates: Record<string, number>;
}

export interface Launch {
  readonly world: string;
  /** Whether all of its threads must share one core. */
  readonly pinned?: boolean;
  isHeard(): boolean;
}

function readProcessStatus(pid: number | 'self' | undefined, key: string): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`${key}:\\s*(\\d+)`).exec(status)?.[1]);
}

export function cpuSeconds(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** Puts this process and its children in a free domain, so that cmd_vel reaches no other robot. */
export async function inOwnDomain<Result>(
  found: RosEnvironment,
  work: (ros: RosEnvironment) => Promise<Result>,
): Promise<Result> {
  const { ros, release } = await claimDomain(found);
  Object.assign(process.env, discoveryVariables(ros.variables));
  return work(ros).finally(release);
}

/** Runs a node on ROS 2 while `work` lasts. */
export function withObserver<Result>(
  found: RosEnvironment,
  start: (context: NodeContext) => void,
  work: () => Promise<Result>,
): Promise<Result> {
  const description = 'Reads and drives the robots.';
  const stack = defineNode({ name: 'bench', description, parameters: {}, load: () => 0, start });
  const log = createLog();
  return inOwnDomain(found, async (ros) => {
    const host = await Host.open({ ros, log });
    try {
      await host.start(await loadNode(stack, {}, log));
      host.run();
      return await work();
    } finally {
      await host.close();
    }
  });
}

/** Starts a launch, and calls `observe` with the seconds that it took to be heard. */
export async function withLaunch<Result>(
  launch: Launch,
  observe: (seconds: number, pid: number | undefined) => Result | Promise<Result>,
): Promise<Result> {
  const started = performance.now();
  const [program, ...args] = [
    ...(launch.pinned
      ? ['taskset', '-c', String(readProcessStatus('self', 'Cpus_allowed_list'))]
      : []),
    process.execPath,
    packagePath('bin/rayrover.js'),
    'launch',
    `world:=${launch.world}`,
    // This ends the robots even if this process is killed.
    'duration:=90',
  ];
  const child = spawn(program, args, { stdio: 'ignore' });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  try {
    while (!launch.isHeard()) {
      if (child.exitCode !== null || child.signalCode !== null)
        throw new Failure('A robot sent no scan.', 'Try "rayrover launch".');
      await sleep(2);
    }
    return await observe((performance.now() - started) / 1000, child.pid);
  } finally {
    child.kill('SIGINT');
    await exited;
  }
}

export async function measureCost(
  pid: number | undefined,
  count: () => Counts,
  seconds: number,
): Promise<Cost> {
  await sleep(WARM_UP_SECONDS * 1000);
  const before = { counts: { ...count() }, cpu: cpuSeconds(pid), wall: performance.now() };
  await sleep(seconds * 1000);
  const took = (performance.now() - before.wall) / 1000;
  const rates = Object.entries(count()).map(
    ([topic, total]) => [topic, (total - before.counts[topic]) / took] as const,
  );
  return {
    core_fraction: (cpuSeconds(pid) - before.cpu) / took,
    peak_megabytes: (readProcessStatus(pid, 'VmHWM') * 1024) / 1e6,
    rates: Object.fromEntries(rates),
  };
}

export function costRows({ core_fraction, peak_megabytes, rates }: Cost): string[][] {
  return [
    ['% of a core', (100 * core_fraction).toFixed(1)],
    ['Peak MB', peak_megabytes.toFixed(0)],
    ...Object.entries(rates).map(([topic, rate]) => [`${topic}, Hz`, rate.toFixed(1)]),
  ];
}
