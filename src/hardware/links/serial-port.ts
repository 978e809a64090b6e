import { readSync, writeSync } from 'node:fs';
import type { EventEmitter } from 'node:events';
import { errorCode, Failure, InputError, errorMessage } from '../../core/errors.js';
import { orNothing } from '../ports/holders.js';
import type { LinkProblem } from './byte-link.js';
import type { Connection } from './keep-open.js';
import { busyPort, failedPort, forbiddenPort, inspectPort } from './problems.js';
import { loadTerminalCalls } from './terminal.js';

export interface SerialConnection extends Connection {
  /** Writes what the port takes at once, and drops the rest. */
  write(bytes: Uint8Array): void;
  /** Drops what came at the old rate. Unlike opening again, it cannot reset a board. */
  setBaudRate(baudRate: number): Promise<void>;
}

/** What serialport's Linux binding has beyond the portable interface. */
interface LinuxPort {
  readonly fd: number;
  readonly poller: EventEmitter;
  update(options: { baudRate: number }): Promise<void>;
  close(): Promise<void>;
}

const BOOT_LOADERS = new Map([
  [1200, 'a Raspberry Pi Pico or an Arduino'],
  [134, 'a Teensy'],
]);
const MAX_BAUD_RATE = 12_000_000;

export function checkBaudRate(baudRate: number): void {
  const fix = "Use the device's own rate, such as 230400 for an LD19.";
  const board = BOOT_LOADERS.get(baudRate);
  if (board) {
    throw new InputError(
      `Opening a port at ${baudRate} baud puts ${board} in its boot loader.`,
      fix,
    );
  }
  if (!Number.isInteger(baudRate) || baudRate < 50 || baudRate > MAX_BAUD_RATE) {
    throw new InputError(
      `A baud rate is a whole number from 50 to ${MAX_BAUD_RATE}, not ${baudRate}.`,
      fix,
    );
  }
}

function unplugged(path: string): LinkProblem {
  return { kind: 'absent', problem: `${path} was unplugged.`, fix: 'Plug it in again.' };
}

/** serialport gives no error codes, only the C library's words for them. */
function explain(path: string, error: unknown): LinkProblem {
  if (error instanceof Failure) return { kind: 'failed', problem: error.problem, fix: error.fix };
  const message = errorMessage(error);
  if (/Cannot lock port|resource busy/.test(message)) return inspectPort(path) ?? busyPort(path);
  if (/Permission denied|not permitted/.test(message)) return forbiddenPort(path);
  // A container keeps the device file of what was unplugged.
  if (/No such (file|device)/.test(message)) return inspectPort(path) ?? unplugged(path);
  if (/Inappropriate ioctl/.test(message)) return failedPort(path, 'it is not a terminal');
  return failedPort(path, message.replace(/^Error:? /, '').split('\n')[0]);
}

function connectionTo(path: string, port: LinuxPort): SerialConnection {
  const { fd, poller } = port;
  let closing: Promise<void> | undefined;
  return {
    // serialport's own read takes the empty reads of an unplugged port as a reason to try for ever.
    async listen(data) {
      const buffer = Buffer.alloc(4096);
      while (!closing) {
        const failed = await new Promise((resolve) => poller.once('readable', resolve));
        if (failed || closing) break;
        let count: number;
        try {
          count = readSync(fd, buffer);
        } catch (error) {
          if (errorCode(error) === 'EAGAIN') continue;
          break;
        }
        if (count === 0) break;
        data(buffer.subarray(0, count));
      }
      return unplugged(path);
    },
    write(bytes) {
      if (!closing) orNothing(() => writeSync(fd, bytes));
    },
    setBaudRate(baudRate) {
      checkBaudRate(baudRate);
      return port.update({ baudRate });
    },
    close: () => (closing ??= port.close().catch(() => undefined)),
  };
}

/** Opens a free port once: locked, 8N1, with nothing left of what it received before. */
export async function connectSerial(
  path: string,
  baudRate: number,
): Promise<SerialConnection | LinkProblem> {
  checkBaudRate(baudRate);
  const problem = inspectPort(path);
  if (problem) return problem;
  let port: LinuxPort | undefined;
  try {
    const calls = await loadTerminalCalls();
    const { SerialPort } = await import('serialport');
    port = (await SerialPort.binding.open({
      path,
      baudRate,
      lock: true,
      hupcl: false,
    })) as LinuxPort;
    calls.keepLinesOnClose(port.fd);
    calls.discardInput(port.fd);
    return connectionTo(path, port);
  } catch (error) {
    await port?.close().catch(() => undefined);
    return explain(path, error);
  }
}
