import { existsSync } from 'node:fs';
import { Failure } from '../../core/errors.js';
import { DeviceFollower } from '../ports/follow.js';
import type { ByteSink, ByteSource, LinkProblem, SourceEvents } from './byte-link.js';
import { isProblem, keepOpen } from './keep-open.js';
import { absentPort } from './problems.js';
import { checkBaudRate, connectSerial, type SerialConnection } from './serial-port.js';

export interface SerialOptions {
  readonly path: string;
  readonly baudRate: number;
}

function displaced(path: string): LinkProblem {
  return {
    kind: 'busy',
    problem: `${path} is now another device, and the one that had this name is in use.`,
    fix: 'Give each device a name of its own: "rayrover ports --udev" prints the rules.',
  };
}

function followPort(
  { path, baudRate }: SerialOptions,
  events: SourceEvents,
  connected?: (connection: SerialConnection) => void,
): ByteSource {
  checkBaudRate(baudRate);
  const follower = new DeviceFollower(path);
  let current = path;
  const connect = async (): Promise<SerialConnection | LinkProblem> => {
    const found = follower.locate();
    current = found ?? path;
    if (found === undefined) return existsSync(path) ? displaced(path) : absentPort(path);
    const result = await connectSerial(found, baudRate);
    if (!isProblem(result)) connected?.(result);
    return result;
  };
  return keepOpen(() => `${current} at ${baudRate} baud`, connect, events);
}

/** Reads a serial port, and follows its device through unplugs. Throws only for a bad baud rate. */
export function openSerialSource(options: SerialOptions, events: SourceEvents): ByteSource {
  return followPort(options, events);
}

/** Writes to a serial port. It must open at first; after that, it too outlasts an unplug. */
export async function openSerialSink(options: SerialOptions): Promise<ByteSink> {
  let connection: SerialConnection | undefined;
  let settle: (problem?: LinkProblem) => void;
  const firstTry = new Promise<LinkProblem | undefined>((resolve) => (settle = resolve));
  const port = followPort(
    options,
    { data: () => undefined, opened: () => settle(), lost: (problem) => settle(problem) },
    (opened) => (connection = opened),
  );
  const failure = await firstTry;
  if (failure) {
    await port.close();
    throw new Failure(failure.problem, failure.fix);
  }
  return { name: port.name, write: (bytes) => connection?.write(bytes), close: () => port.close() };
}

/** Reads and writes a serial port, and follows its device through unplugs. */
export function openSerialLink(
  options: SerialOptions,
  events: SourceEvents,
): ByteSource & ByteSink {
  let connection: SerialConnection | undefined;
  const port = followPort(options, events, (opened) => (connection = opened));
  return Object.assign(port, { write: (bytes: Uint8Array) => connection?.write(bytes) });
}
