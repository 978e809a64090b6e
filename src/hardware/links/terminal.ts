// The few C library calls for terminals that neither Node nor serialport offers.

import { Failure, errorMessage } from '../../core/errors.js';

export interface TerminalCalls {
  /** Unlocks the other end of a new pseudo-terminal, and gives its path. */
  unlock(master: number): string;
  makeRaw(fd: number): void;
  /** Clears HUPCL, so that closing leaves DTR and RTS alone. serialport can only set that flag. */
  keepLinesOnClose(fd: number): void;
  discardInput(fd: number): void;
  /** For a master: whether bytes wait to be read, and whether its other end is open. */
  poll(master: number): { readonly readable: boolean; readonly connected: boolean };
}

const TCSANOW = 0;
const TCIFLUSH = 0;
const POLLIN = 0x01;
const POLLHUP = 0x10;
const HUPCL = process.arch === 'ppc64' ? 0o40000 : 0o2000;
/** `struct termios` as 32-bit words, with room to spare. */
const TERMIOS_WORDS = 32;
const CONTROL_FLAGS = 2;

async function bind(): Promise<TerminalCalls> {
  if (process.platform !== 'linux') throw new Error(`this is ${process.platform}`);
  const { default: koffi } = await import('koffi');
  const libc = koffi.load('libc.so.6');
  const declare = (name: string, ...types: string[]): ((...values: unknown[]) => void) => {
    const call = libc.func(name, 'int', types);
    return (...values) => {
      if (call(...values) !== 0) throw new Error(`${name} failed with errno ${koffi.errno()}`);
    };
  };
  const unlockpt = declare('unlockpt', 'int');
  const ptsname = declare('ptsname_r', 'int', 'void *', 'size_t');
  const tcgetattr = declare('tcgetattr', 'int', 'void *');
  const tcsetattr = declare('tcsetattr', 'int', 'int', 'void *');
  const tcflush = declare('tcflush', 'int', 'int');
  const cfmakeraw = libc.func('cfmakeraw', 'void', ['void *']);
  const poll = libc.func('poll', 'int', ['void *', 'unsigned long', 'int']);

  const changeSettings = (fd: number, change: (termios: Uint32Array) => unknown): void => {
    const termios = new Uint32Array(TERMIOS_WORDS);
    tcgetattr(fd, termios);
    change(termios);
    tcsetattr(fd, TCSANOW, termios);
  };
  // `struct pollfd`: an int for the descriptor, then a short each for what is asked and answered.
  const request = new Int32Array(2);
  const events = new Int16Array(request.buffer, 4);
  const state = { readable: false, connected: false };

  return {
    unlock(master) {
      const name = Buffer.alloc(64);
      unlockpt(master);
      ptsname(master, name, name.length);
      return name.toString('utf8', 0, name.indexOf(0));
    },
    makeRaw: (fd) => changeSettings(fd, cfmakeraw),
    keepLinesOnClose: (fd) => changeSettings(fd, (termios) => (termios[CONTROL_FLAGS] &= ~HUPCL)),
    discardInput: (fd) => tcflush(fd, TCIFLUSH),
    poll(master) {
      request[0] = master;
      events[0] = POLLIN;
      events[1] = 0;
      poll(request, 1, 0);
      state.readable = (events[1] & POLLIN) !== 0;
      state.connected = (events[1] & POLLHUP) === 0;
      return state;
    },
  };
}

let loaded: Promise<TerminalCalls> | undefined;

export function loadTerminalCalls(): Promise<TerminalCalls> {
  return (loaded ??= bind().catch((error: unknown) => {
    throw new Failure(
      `Serial ports and pseudo-terminals need Linux and the package koffi: ${errorMessage(error)}`,
      'On Linux, run "npm install" again without --omit=optional. Elsewhere, use UDP or a topic.',
    );
  }));
}
