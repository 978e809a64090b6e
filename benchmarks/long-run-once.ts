// One long run, in a process of its own for the sake of the memory. It sends its parent a reading
// at the start and after each part. On ROS 2 another program reads the topics and drives.
import { readdirSync } from 'node:fs';
import { SECOND } from '../src/core/time.js';
import { findRos } from '../src/ros/dds/environment.js';
import type { MessageType } from '../src/runtime/messages.js';
import type { NodeContext } from '../src/runtime/node.js';
import { BEST_EFFORT } from '../src/runtime/transport.js';
import { runBringup } from './run-bringup.js';
import { Wanderers } from './wanderer.js';

/** Between looks for new topics. */
const SURVEY_SECONDS = 30;

export interface LongRunOrder {
  readonly args: Readonly<Record<string, string>>;
  readonly onRos: boolean;
  /** Whole seconds of the run's own clock: before the first part, and in each. */
  readonly warmUp: number;
  readonly partSeconds: number;
  readonly parts: number;
}

/** Running totals of whoever reads the topics. */
export interface Heard {
  readonly messages: Readonly<Record<string, number>>;
  readonly metres: number;
  /** Times that the pack's charge leapt up. */
  readonly swaps: number;
}

export interface Reading {
  readonly wall_seconds: number;
  readonly cpu_seconds: number;
  readonly resident_bytes: number;
  /** Of V8's heap and its buffers, after a collection. */
  readonly heap_bytes: number;
  /** Linux alone says. */
  readonly open_files?: number;
  readonly heard?: Heard;
}

function readAndDrive(context: NodeContext): () => Heard {
  const { graph } = context;
  const wanderers = new Wanderers();
  wanderers.drive(context, 'scout/');
  const messages: Record<string, number> = {};
  context.clock.every(SURVEY_SECONDS, 'control', () => {
    for (const topic of graph.topics()) {
      const type = graph.publishers(topic).at(0)?.type as MessageType | undefined;
      if (topic in messages || !type?.includes('/msg/')) continue;
      messages[topic] = 0;
      context.subscribe(topic, type, () => void messages[topic]++, BEST_EFFORT);
    }
  });
  let [charge, swaps] = [1, 0];
  context.subscribe('scout/battery', 'sensor_msgs/msg/BatteryState', ({ percentage }) => {
    if (percentage > charge + 0.5) swaps++;
    charge = percentage;
  });
  return () => ({ messages, metres: wanderers.distance, swaps });
}

function takeReading(heard: Heard | undefined): Reading {
  globalThis.gc?.();
  const { rss, heapUsed, external } = process.memoryUsage();
  const { user, system } = process.cpuUsage();
  return {
    wall_seconds: performance.now() / 1000,
    cpu_seconds: (user + system) / 1e6,
    resident_bytes: rss,
    heap_bytes: heapUsed + external,
    open_files: process.platform === 'linux' ? readdirSync('/proc/self/fd').length : undefined,
    heard,
  };
}

const { args, onRos, warmUp, partSeconds, parts } = JSON.parse(process.argv[2]) as LongRunOrder;

function start(context: NodeContext, stop: () => void): void {
  process.on('disconnect', stop).on('SIGINT', stop).on('error', stop);
  const heard = onRos ? undefined : readAndDrive(context);
  let taken = 0;
  context.clock.every(1, 'end', () => {
    if (context.clock.now / SECOND < warmUp + taken * partSeconds) return;
    process.send?.(takeReading(heard?.()));
    if (taken++ === parts) stop();
  });
}

await runBringup(args, start, onRos ? findRos() : undefined);
if (process.connected) process.disconnect();
