import { fstatSync } from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { Failure } from '../../core/errors.js';
import { VERSION } from '../../core/paths.js';
import { describeError, isHangup, Link } from './frames.js';

/** Raise it, here and in the Python package, whenever either end changes what it sends. */
const PROTOCOL = 1;
const PARENT_CHECK_MS = 200;

const SERVICES = {
  simulation: () => import('./simulation.js'),
  scan: () => import('./scan.js'),
  navigation: () => import('./navigation.js'),
};

interface Opening {
  readonly protocol: number;
  readonly service: keyof typeof SERVICES;
  readonly options: unknown;
}

function parseSocket(text: string): number {
  try {
    if (fstatSync(Number(text)).isSocket()) return Number(text);
  } catch {
    // It is refused below.
  }
  throw new InvalidArgumentError('It must be the number of an open socket.');
}

/** The socket's end is noticed only between requests, and one request may run for hours. */
function endWithParent(): void {
  const parent = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, PARENT_CHECK_MS).unref();
}

async function serve(link: Link): Promise<void> {
  try {
    const { protocol, service, options } = (await link.receive()) as Opening;
    if (protocol !== PROTOCOL)
      throw new Failure(
        `This Python package does not fit rayrover ${VERSION}.`,
        'Install both from the same release.',
      );
    await (await SERVICES[service]()).serve(link, options);
  } catch (error) {
    if (!isHangup(error)) link.send({ error: describeError(error) });
  }
}

export function define(command: Command): void {
  command
    .description('serve the Python package, which starts this itself')
    .argument('<descriptor>', 'a socket that the caller has left open', parseSocket)
    .action(async (descriptor: number) => {
      endWithParent();
      await serve(new Link(descriptor)).catch((error: unknown) => {
        if (!isHangup(error)) throw error;
      });
    });
}
