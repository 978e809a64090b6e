import { createSocket, type Socket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { errorCode, Failure, InputError, errorMessage } from '../../core/errors.js';
import type { ByteSink, ByteSource, LinkProblem, SourceEvents } from './byte-link.js';
import { keepOpen, type Connection } from './keep-open.js';

export interface UdpOptions {
  /** An IP address or a host name. */
  readonly address: string;
  readonly port: number;
}

const GREETING_MS = 500;
/** Fits an Ethernet frame, so that one lost fragment never takes a long write with it. */
const MAX_DATAGRAM = 1400;
const MAX_QUEUED = 256;

function describeSocket({ address, port }: UdpOptions): string {
  if (!Number.isInteger(port) || port < 1 || port > 65535) {
    throw new InputError(
      `A UDP port is a whole number from 1 to 65535, not ${port}.`,
      'Use the port that the other end is set to, such as 8889.',
    );
  }
  return `UDP ${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

function explain(name: string, { port }: UdpOptions, error: unknown): LinkProblem {
  switch (errorCode(error)) {
    case 'EADDRINUSE':
      return {
        kind: 'busy',
        problem: `${name} is in use by another program.`,
        fix: `Stop that program ("ss -ulpn sport = :${port}" names it), or use another port.`,
      };
    case 'EACCES':
      return {
        kind: 'forbidden',
        problem: `This user may not use ${name}.`,
        fix: 'Use a port above 1023, and an address that is not a broadcast address.',
      };
    case 'EADDRNOTAVAIL':
      return {
        kind: 'absent',
        problem: `${name} is not an address of this machine.`,
        fix: 'Bring that network up, or listen on 0.0.0.0.',
      };
    default:
      return {
        kind: 'failed',
        problem: `${name} cannot be used: ${errorMessage(error)}.`,
        fix: 'Check the address, and that the network is up.',
      };
  }
}

/** Binds to the address or connects to it. A name with both kinds of address is taken as IPv4. */
async function openSocket(
  role: 'bind' | 'connect',
  { address, port }: UdpOptions,
): Promise<Socket> {
  const found = await lookup(address || '0.0.0.0', { all: true });
  const host = found.find(({ family }) => family === 4) ?? found[0];
  const socket = createSocket(host.family === 4 ? 'udp4' : 'udp6');
  try {
    const ready = once(socket, role === 'bind' ? 'listening' : 'connect');
    socket[role](port, host.address);
    await ready;
  } catch (error) {
    socket.close();
    throw error;
  }
  // The only later errors are replies that nobody listens at the other end just now.
  return socket.on('error', () => undefined);
}

function connectionTo(socket: Socket): Connection {
  const closed = new Promise<undefined>((resolve) => socket.on('close', () => resolve(undefined)));
  let isOpen = true;
  return {
    listen(data) {
      socket.on('message', (bytes) => data(bytes));
      return closed;
    },
    close() {
      if (isOpen) socket.close();
      isOpen = false;
      return closed;
    },
  };
}

function keepSocketOpen(
  options: UdpOptions,
  open: () => Promise<Socket>,
  events: SourceEvents,
): ByteSource {
  const name = describeSocket(options);
  const connect = (): Promise<Connection | LinkProblem> =>
    open().then(connectionTo, (error: unknown) => explain(name, options, error));
  return keepOpen(() => name, connect, events);
}

/** Listens on a local address, to whoever sends. */
export function openUdpSource(options: UdpOptions, events: SourceEvents): ByteSource {
  return keepSocketOpen(options, () => openSocket('bind', options), events);
}

/** Listens to one server, which learns where to send from the greeting. */
export function openUdpClientSource(
  options: UdpOptions & { readonly greeting: Uint8Array },
  events: SourceEvents,
): ByteSource {
  const open = async (): Promise<Socket> => {
    const socket = await openSocket('connect', options);
    let heard = false;
    // A server that starts late, or starts again, has not heard the first greeting.
    const greet = (): void => {
      if (!heard) socket.send(options.greeting);
      heard = false;
    };
    greet();
    const timer = setInterval(greet, GREETING_MS);
    return socket.on('message', () => (heard = true)).on('close', () => clearInterval(timer));
  };
  return keepSocketOpen(options, open, events);
}

/** Sends each write as a datagram, or as several if it is long. */
export async function openUdpSink(options: UdpOptions): Promise<ByteSink> {
  const name = describeSocket(options);
  const socket = await openSocket('connect', options).catch((error: unknown) => {
    const { problem, fix } = explain(name, options, error);
    throw new Failure(problem, fix);
  });
  const connection = connectionTo(socket);
  let isOpen = true;
  return {
    name,
    write(bytes) {
      if (!isOpen || socket.getSendQueueCount() > MAX_QUEUED) return;
      for (let start = 0; start < bytes.length; start += MAX_DATAGRAM) {
        socket.send(Buffer.from(bytes.subarray(start, start + MAX_DATAGRAM)));
      }
    },
    close() {
      isOpen = false;
      return connection.close();
    },
  };
}
