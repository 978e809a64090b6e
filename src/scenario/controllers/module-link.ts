// Lends a module's host to one case after another, since starting it costs more than a case does.
import { setImmediate } from 'node:timers/promises';
import type { Logger } from 'pino';
import { packagePath } from '../../core/paths.js';
import { type ChildLink, linkToChild, waitAtMost } from './child-link.js';
import type { Observation } from './controller.js';
import type { Link } from './lockstep.js';
import { END_OF_CASE, packRanges } from './wire.js';

const HOST = packagePath('dist/src/scenario/controllers/module-host.js');
const MAX_IDLE_HOSTS = 16;

interface ModuleHost {
  readonly file: string;
  readonly folder: string;
  readonly child: ChildLink;
  /** Replaced by each case. Waiting on `child.ended` would keep them all in memory. */
  onEnd?: (how: string) => void;
}

/** This thread's, the longest idle first. */
const idle: ModuleHost[] = [];
let keepers = 0;

/** Keeps hosts between this thread's cases, until the returned function has ended them. */
export function keepModuleHosts(): () => Promise<void> {
  keepers++;
  return async () => {
    if (--keepers === 0) await Promise.all(idle.splice(0).map(({ child }) => child.close(0)));
  };
}

async function startHost(file: string, folder: string): Promise<ModuleHost> {
  const child = await linkToChild(file, [process.execPath, HOST, file], 'side', folder, undefined);
  const host: ModuleHost = { file, folder, child };
  void child.ended.then((how) => {
    host.onEnd?.(how);
    if (idle.includes(host)) return idle.splice(idle.indexOf(host), 1)[0].child.close(0);
    return undefined;
  });
  return host;
}

/** The packed ranges follow the JSON, after a tab. */
function formatObservation(observation: Observation): string {
  const { scan } = observation;
  if (!scan) return JSON.stringify(observation);
  const rest = { ...observation, scan: { ...scan, ranges: undefined } };
  return `${JSON.stringify(rest)}\t${packRanges(scan.ranges)}`;
}

export async function linkToModule(file: string, folder: string, log: Logger): Promise<Link> {
  const kept = idle.findIndex((one) => one.file === file && one.folder === folder);
  const host = kept < 0 ? await startHost(file, folder) : idle.splice(kept, 1)[0];
  const { child } = host;
  const { name, from, to } = child;
  child.logTo(log);
  const ended = new Promise<string>((resolve) => (host.onEnd = resolve));

  const close = async (patience: number, onLate?: () => void): Promise<string> => {
    if (patience === 0) return child.close(0);
    let isReady = false;
    const ready = new Promise<void>((resolve) =>
      from.on('data', (text: string) => (isReady = text.includes(END_OF_CASE)) && resolve()),
    );
    to.write(`${END_OF_CASE}\n`);
    if (!(await waitAtMost(patience, Promise.race([ready, ended])))) onLate?.();
    // Its last output is on other pipes.
    await setImmediate();
    if (!isReady || keepers === 0) return child.close(0);
    from.removeAllListeners('data');
    to.removeAllListeners('error').on('error', () => undefined);
    child.logTo(undefined);
    host.onEnd = undefined;
    if (idle.push(host) > MAX_IDLE_HOSTS) await idle.shift()?.child.close(0);
    return '';
  };
  return { name, from, to, ended, chartLine: formatObservation, close };
}
