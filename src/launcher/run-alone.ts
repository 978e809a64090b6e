import { once } from 'node:events';
import type { Logger } from 'pino';
import type { Failure } from '../core/errors.js';
import { type ChildSettings, startChild } from '../core/process/child.js';
import { OrphanReaper } from '../core/process/orphan-reaper.js';
import { forSimulation } from '../ros/dds/discovery.js';
import { Host, type HostOptions } from '../ros/host.js';
import type { LoadedNode } from '../runtime/node.js';
import { guardBases, isSimulated } from './base-guard.js';
import { closeHost, reportError } from './supervisor.js';

/** Runs one node in this process until it ends or is stopped, and returns the exit status. */
export async function runNode(
  node: LoadedNode,
  options: HostOptions,
  stop: AbortSignal,
): Promise<number> {
  const stopped = once(stop, 'abort');
  const claim = options.ros && isSimulated(node) && (await forSimulation(options.ros, false));
  const host = await Host.open(claim ? { ...options, ros: claim.ros } : options);
  const ending = new AbortController();
  const onOtherBase = (failure: Failure): void => ending.abort(failure);
  if (claim) void guardBases(host, { planned: [node], signal: ending.signal, onOtherBase });
  const starting = host.start(node);
  await Promise.race([starting, stopped]);
  if (!stop.aborted) host.run();
  const exited = starting.then((running) => running.exited);
  await Promise.race([exited, stopped, ending.signal.aborted || once(ending.signal, 'abort')]);
  const otherBase = ending.signal.reason as Failure | undefined;
  ending.abort();
  if (claim) claim.release();
  if (!(await closeHost(host))) return 1;
  const { error = otherBase } = await exited;
  const log = options.log.child({ node: node.fullName.slice(1) });
  return error === undefined ? 0 : reportError(log, error);
}

/** Runs one program on our own input and output, and returns the exit status. */
export async function runAttached(
  settings: ChildSettings,
  log: Logger,
  stop: AbortSignal,
): Promise<number> {
  const reaper = new OrphanReaper();
  try {
    const child = await startChild(settings, reaper, log);
    stop.addEventListener('abort', () => child.stop());
    const { status, signal } = await child.exited;
    return signal && stop.aborted ? 0 : status;
  } finally {
    await reaper.close();
  }
}
