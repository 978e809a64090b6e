// The open port, which is all that there is of the cockpit until somebody connects.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { errorCode, Failure, errorMessage } from '../../core/errors.js';
import type { CockpitContext } from '../parameters.js';
import type { Access } from './access.js';
import { MAX_CONNECTIONS } from './limits.js';
import type { WebServer } from './web-server.js';

const PORTS_TO_TRY = 100;
const LAST_PORT = 65535;

async function bind(server: Server, address: string, first: number): Promise<number> {
  const last = Math.min(first + PORTS_TO_TRY - 1, LAST_PORT);
  for (let port = first; ; port++) {
    try {
      await once(server.listen(port, address), 'listening');
      return (server.address() as AddressInfo).port;
    } catch (error) {
      if (errorCode(error) === 'EADDRINUSE' && port < last) continue;
      throw new Failure(
        `There is no cockpit, since it cannot listen (${errorMessage(error)}).`,
        'Give an address that this computer has, and a free port from 1024 up.',
      );
    }
  }
}

/** Returns the port that it got. */
export async function listen(
  context: CockpitContext,
  access: Access,
  port: number,
): Promise<number> {
  const sockets = new Set<Socket>();
  let web: Promise<WebServer> | undefined;
  const server = createServer({ pauseOnConnect: true, noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy());
    web ??= import('./web-server.js').then(({ WebServer }) => new WebServer(context, access));
    web.then((loaded) => loaded.take(socket)).catch((error: unknown) => context.exit(error));
  });
  server.maxConnections = MAX_CONNECTIONS;
  const bound = await bind(server, access.address, port);
  server.on('error', (error) => context.log.warn(`A connection failed: ${error.message}`));
  context.onStop(async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    await web?.then((loaded) => loaded.close()).catch(() => undefined);
    for (const socket of sockets) socket.destroy();
    await closed;
  });
  return bound;
}
