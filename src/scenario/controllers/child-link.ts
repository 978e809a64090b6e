import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import type { Logger } from 'pino';
import { errorCode, InputError, errorMessage } from '../../core/errors.js';
import { OrphanReaper } from '../../core/process/orphan-reaper.js';
import type { Link } from './lockstep.js';
import { excerpt } from './protocol.js';
import { SIDE_CHANNEL } from './wire.js';

/** How much of a program's output a failure quotes. */
const NOTE_CHARACTERS = 2000;
const NOTE_LINES = 12;
/** How long to wait for the last output, in case a descendant holds the pipe open. */
const DRAIN_SECONDS = 0.5;

export interface ChildLink extends Link {
  /** Forgets its output so far, and logs what follows there. */
  logTo(log: Logger | undefined): void;
}

/** Resolves to whether the work ended in time. */
export async function waitAtMost(seconds: number, work: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const isInTime = await Promise.race([
    work.then(() => true),
    new Promise<boolean>((resolve) => (timer = setTimeout(resolve, seconds * 1000, false))),
  ]);
  clearTimeout(timer);
  return isInTime;
}

/** Starts a program in the scenario's folder. All that it starts ends with the link. */
export async function linkToChild(
  name: string,
  [program, ...args]: readonly string[],
  channel: 'stdio' | 'side',
  folder: string,
  log: Logger | undefined,
): Promise<ChildLink> {
  const reaper = new OrphanReaper();
  const child = spawn(program, args, {
    cwd: folder,
    // Python holds back output to a pipe.
    env: { PYTHONUNBUFFERED: '1', ...process.env, ...reaper.mark },
    detached: true,
    stdio: channel === 'side' ? ['pipe', 'pipe', 'pipe', 'pipe'] : 'pipe',
  });
  if (child.pid === undefined) {
    const [error] = (await once(child, 'error')) as unknown[];
    await reaper.close();
    throw new InputError(
      `The controller "${program}" could not be started (${errorCode(error) ?? errorMessage(error)}).`,
      `Give the program and each argument as an item, such as [python3, drive.py]. ` +
        `It is looked for on the PATH, or from ${folder} if it has a slash.`,
    );
  }
  reaper.watch(child.pid);

  const side = channel === 'side' ? (child.stdio[SIDE_CHANNEL] as Duplex) : undefined;
  const to = side ?? child.stdin;
  let notes = '';
  for (const stream of side ? [child.stdout, child.stderr] : [child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      notes = (notes + text).slice(-NOTE_CHARACTERS);
      log?.info(`${name}: ${excerpt(text.trimEnd(), NOTE_CHARACTERS)}`);
    });
  }
  const drained = once(child, 'close');
  const exited = once(child, 'exit');
  return {
    name,
    from: side ?? child.stdout,
    to,
    ended: exited.then(async () => {
      await waitAtMost(DRAIN_SECONDS, drained);
      return child.signalCode
        ? `It was ended by ${child.signalCode}.`
        : `It exited with status ${child.exitCode} before it was done.`;
    }),
    logTo(next) {
      [log, notes] = [next, ''];
    },
    async close(patience) {
      if (patience > 0) {
        to.end();
        await waitAtMost(patience, exited);
      }
      await reaper.close();
      child.kill('SIGKILL');
      await exited;
      await waitAtMost(DRAIN_SECONDS, drained);
      for (const stream of child.stdio) stream?.destroy();
      return excerpt(notes.trimEnd().split('\n').slice(-NOTE_LINES).join('\n'), NOTE_CHARACTERS);
    },
  };
}
