import type { Command } from 'commander';
import type { Logger } from 'pino';
import { NODES } from '../../../nodes/index.js';
import { teleop, TELEOP_HELP } from './node.js';
import { STOP_SIGNALS } from '../../core/process/signals.js';
import { Host } from '../../ros/host.js';
import { loadNode } from '../../runtime/load-node.js';
import { createLog } from '../../runtime/log.js';
import type { NodeOptions } from '../../runtime/node.js';
import { parseRosArgs } from '../../runtime/ros-args.js';
import { besideSimulation } from '../../ros/dds/discovery.js';
import { findRos } from '../../ros/dds/environment.js';
import { connectLocally } from '../../api/socket/local-socket.js';
import type { Peer } from '../../api/socket/peer.js';
import type { TeleopChoice } from './serve.js';
import { redrawLine } from '../launch/status-line.js';
import { ensureAddons } from '../../setup/addons.js';
import { prepareRos } from '../../setup/prepare.js';

/** What is started when there is nothing to drive. */
const PRACTICE_NODES = ['sim_base', 'sim_laser'];

let lastShown = '';

function show(line: string): void {
  if (process.stderr.isTTY) redrawLine(line);
  else if (line !== lastShown) process.stderr.write(`${line}\n`);
  lastShown = line;
}

/** Takes the keyboard until `done`, which `stop` must bring about. */
async function withKeyboard(done: Promise<unknown>, stop: () => void): Promise<void> {
  const { stdin, stderr } = process;
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  if (stdin.isTTY) stdin.setRawMode(true);
  stderr.write(TELEOP_HELP);
  await done;
  if (stdin.isTTY) stdin.setRawMode(false);
  if (stderr.isTTY) stderr.write('\n');
  stdin.destroy();
}

async function driveThrough(peer: Peer, robot: string | undefined, log: Logger): Promise<void> {
  const stop = (): void => void peer.close();
  try {
    const { namespace, robots } = await peer.ask<TeleopChoice>('teleop', robot);
    log.info(
      robots > 1
        ? `Driving ${namespace}, one of ${robots} robots. --robot NAME picks another.`
        : 'Driving the simulation that is running without ROS.',
    );
    peer.methods = { show };
    process.stdin.on('data', (bytes) => peer.tell('keys', bytes)).on('end', stop);
    await withKeyboard(peer.closed, stop);
  } finally {
    stop();
  }
}

async function driveHere(options: NodeOptions, useRos: boolean, log: Logger): Promise<void> {
  const driver = await loadNode(teleop({ keys: process.stdin, show }), options, log);
  const ros = await prepareRos(useRos ? 'true' : 'false', log);
  const host = await Host.open({ ros: ros && besideSimulation(ros), log });
  try {
    if (!ros) {
      log.info('No simulation is running, so here is one. For a map, run "npm start" first.');
      await ensureAddons();
      for (const name of PRACTICE_NODES) {
        await host.start(
          await loadNode(await NODES[name](), { namespace: options.namespace }, log),
        );
      }
    }
    const running = await host.start(driver);
    host.run();
    await withKeyboard(running.exited, () => void running.stop());
    const { error } = await running.exited;
    if (error instanceof Error) throw error;
  } finally {
    await host.close();
  }
}

const DETAILS = `
w and s change the speed by 0.1 m/s, a and d the turn rate by 0.3 rad/s, and z
and c strafe. Space stops, and q quits. Nothing is sent while the speed is zero,
so teleop can stay open beside Nav2.

It drives your simulation that runs without ROS, or else whatever takes cmd_vel
on ROS 2, or else a robot of its own.`;

export function define(command: Command): void {
  command
    .description('drive a robot from the keyboard, with or without ROS 2')
    .addHelpText('after', DETAILS)
    .usage('[--robot NAME] [--no-ros] [--ros-args ...]')
    .option('--robot <name>', 'which robot of a fleet: its namespace')
    .option('--no-ros', 'do not use ROS 2, even if there is one')
    .argument('[ros-args...]', 'as for any node, such as: --ros-args -r __ns:=/robot1')
    .allowUnknownOption()
    .action(async (words: string[], flags: { ros: boolean; robot?: string }) => {
      const log = createLog();
      const { options } = parseRosArgs(words, 'teleop');
      const useRos = flags.ros && findRos() !== undefined;
      // ROS arguments name a robot on ROS, so they are not spent on a simulation without it.
      const peer = useRos && words.length > 0 ? undefined : await connectLocally();
      const namespace = flags.robot ?? (options.namespace === '/' ? undefined : options.namespace);
      if (!peer) return driveHere({ ...options, namespace }, useRos, log);
      if (words.length > 0)
        log.warn('Of the ROS arguments, only a namespace reaches a simulation without ROS.');
      await driveThrough(peer, namespace, log);
    });
}
