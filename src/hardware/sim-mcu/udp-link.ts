// The Sim MCU's end of a link by UDP, to an agent on this machine.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import type { ByteSink } from '../links/byte-link.js';

const LOOPBACK = '127.0.0.1';

export async function openUdpLink(
  port: number,
  onData: (bytes: Uint8Array) => void,
): Promise<ByteSink> {
  // The only errors are replies that no agent listens just now.
  const socket = createSocket('udp4', onData).on('error', () => undefined);
  await once(socket.bind(0, LOOPBACK), 'listening');
  socket.connect(port, LOOPBACK);
  await once(socket, 'connect');
  return {
    name: `UDP ${LOOPBACK}:${port}`,
    write: (bytes) => socket.send(bytes),
    // Later, so that a goodbye still leaves.
    close: () => new Promise((resolve) => setImmediate(() => socket.close(resolve))),
  };
}
