import {
  closeSync,
  constants,
  existsSync,
  lstatSync,
  openSync,
  readlinkSync,
  readSync,
  symlinkSync,
  unlinkSync,
  writeSync,
} from 'node:fs';
import { resolve } from 'node:path';
import { errorCode, Failure, InputError, errorMessage } from '../../core/errors.js';
import { orNothing } from '../ports/holders.js';
import type { ByteSink } from './byte-link.js';
import { loadTerminalCalls, type TerminalCalls } from './terminal.js';

export interface PtyOptions {
  /** A symlink to make to the terminal, whose own name differs from run to run. */
  readonly link?: string;
  /** Gets what the other end writes. The bytes are the callee's to keep. */
  readonly onData?: (bytes: Uint8Array) => void;
}

export interface PtySink extends ByteSink {
  /** What a reader opens: the link if there is one, else /dev/pts/N. */
  readonly path: string;
}

const OPEN_FLAGS = constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK;
/** A master with no reader is always "ready", so it is asked now and then, not waited on. */
const POLL_MS = { listening: 5, deaf: 50 };

const closeOnExit = new Set<() => void>();
process.on('exit', () => closeOnExit.forEach((close) => close()));

function placeLink(link: string, device: string): void {
  try {
    if (lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) {
      if (!existsSync(link) || /^\/dev\/pts\/\d+$/.test(readlinkSync(link))) unlinkSync(link);
    }
    symlinkSync(device, link);
  } catch (error) {
    throw new InputError(
      errorCode(error) === 'EEXIST'
        ? `${link} exists, and is not a link to a pseudo-terminal. It was left alone.`
        : `The link ${link} cannot be made (${errorCode(error) ?? errorMessage(error)}).`,
      'Name a free path in a folder that you may write to, such as /tmp/ttyLD19.',
    );
  }
}

function withOpen(device: string, use: (fd: number) => void): void {
  const fd = openSync(device, OPEN_FLAGS);
  try {
    use(fd);
  } finally {
    closeSync(fd);
  }
}

function openPair(calls: TerminalCalls): { master: number; device: string } {
  let master: number | undefined;
  try {
    master = openSync('/dev/ptmx', OPEN_FLAGS);
    const device = calls.unlock(master);
    // Only after its other end has been closed once does a master report that nobody is there.
    withOpen(device, (fd) => calls.makeRaw(fd));
    return { master, device };
  } catch (error) {
    if (master !== undefined) closeSync(master);
    throw new Failure(
      `No pseudo-terminal could be made: ${errorMessage(error)}`,
      'Check that /dev/ptmx exists and /dev/pts is mounted, or use UDP or a topic.',
    );
  }
}

/** Plays a serial device on a raw pseudo-terminal. Closing it is an unplug to the reader. */
export async function openPtySink({ link, onData }: PtyOptions = {}): Promise<PtySink> {
  const calls = await loadTerminalCalls();
  const { master, device } = openPair(calls);
  const path = link ? resolve(link) : device;
  try {
    if (link) placeLink(path, device);
  } catch (error) {
    closeSync(master);
    throw error;
  }

  const input = Buffer.alloc(4096);
  let isOpen = true;
  let mayHoldBytes = false;

  /** The kernel would keep what one reader left unread for the next, so that is thrown away. */
  const hasReader = (): boolean => {
    if (calls.poll(master).connected) return true;
    if (mayHoldBytes) orNothing(() => withOpen(device, (fd) => calls.discardInput(fd)));
    mayHoldBytes = false;
    return false;
  };
  const timer = setInterval(
    () => {
      hasReader();
      // Bounded, or a writer that never pauses would keep the event loop here.
      for (let reads = 0; reads < 16 && isOpen && calls.poll(master).readable; reads++) {
        const count = orNothing(() => readSync(master, input));
        if (count) onData?.(Buffer.from(input.subarray(0, count)));
      }
    },
    onData ? POLL_MS.listening : POLL_MS.deaf,
  );
  if (!onData) timer.unref();

  const close = (): void => {
    if (!isOpen) return;
    isOpen = false;
    clearInterval(timer);
    closeOnExit.delete(close);
    // By now the link may be another terminal's.
    if (link) orNothing(() => readlinkSync(path) === device && unlinkSync(path));
    closeSync(master);
  };
  closeOnExit.add(close);

  return {
    name: path,
    path,
    write(bytes) {
      if (!isOpen || !hasReader()) return;
      mayHoldBytes = true;
      orNothing(() => writeSync(master, bytes));
    },
    close: () => Promise.resolve(close()),
  };
}
