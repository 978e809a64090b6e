import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Failure } from '../core/errors.js';
import { OrphanReaper } from '../core/process/orphan-reaper.js';

const require = createRequire(import.meta.url);
const SHOWN_LINES = 15;

export interface ToolOptions {
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: NodeJS.ProcessEnv;
  /** What to tell the user if the tool fails. */
  readonly fix: string;
}

/** Runs a build tool quietly and returns its output. A Failure shows the last of that output. */
export async function runTool(
  command: string,
  args: string[],
  options: ToolOptions,
): Promise<string> {
  // However set-up ends, no compiler may go on writing into a folder that the next one fills.
  const reaper = new OrphanReaper();
  try {
    const child = spawn(command, args, {
      cwd: options.cwd,
      env: { ...process.env, ...options.env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    const release = child.pid === undefined ? undefined : reaper.watch(child.pid);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => (output += text));
    }
    await once(child, 'close').catch(() => {
      throw new Failure(`${command} could not be run.`, options.fix);
    });
    release?.();
    if (child.exitCode === 0) return output;
    const tail = output.trimEnd().split('\n').slice(-SHOWN_LINES).join('\n    ');
    throw new Failure(`${command} failed:\n    ${tail}`, options.fix);
  } finally {
    await reaper.close();
  }
}

/** The folder above the `include/node` that came with this Node, which spares a download. */
export function localNodeHeaders(): string | undefined {
  const prefix = dirname(dirname(process.execPath));
  return existsSync(join(prefix, 'include/node/node_api.h')) ? prefix : undefined;
}

/** Builds the `binding.gyp` in `options.cwd`. */
export async function runNodeGyp(options: ToolOptions): Promise<void> {
  const headers = localNodeHeaders();
  const args = ['rebuild', '--jobs=max', ...(headers ? [`--nodedir=${headers}`] : [])];
  const nodeGyp = require.resolve('node-gyp/bin/node-gyp.js');
  await runTool(process.execPath, [nodeGyp, ...args], options);
}

/** Shows a set-up step on stderr: with a running timer on a terminal, as two lines elsewhere. */
export async function showStep<T>(title: string, work: () => Promise<T>): Promise<T> {
  const started = performance.now();
  const seconds = (): string => `${Math.round((performance.now() - started) / 1000)} s`;
  const restart = process.stderr.isTTY ? '\r\x1b[K' : '';
  process.stderr.write(`${title}...${restart ? '' : '\n'}`);
  const ticker = setInterval(() => {
    if (restart) process.stderr.write(`${restart}${title}... ${seconds()}`);
  }, 1000);
  let outcome = 'failed';
  try {
    const result = await work();
    outcome = 'done';
    return result;
  } finally {
    clearInterval(ticker);
    process.stderr.write(`${restart}${title}: ${outcome} (${seconds()})\n`);
  }
}
