// The in-process bus ends at its process, so others reach it through a socket that is the user's own.
import { once } from 'node:events';
import { chmodSync, rmSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorMessage } from '../../core/errors.js';
import { runIfKilled } from '../../core/process/after-exit.js';
import type { NodeContext } from '../../runtime/node.js';
import { type Methods, Peer } from './peer.js';

/** One for each user and ROS_DOMAIN_ID, so that the domain keeps simulations apart here too. */
function socketPath(): string {
  const name = `rayrover-${process.getuid?.()}-${Number(process.env.ROS_DOMAIN_ID ?? 0)}.sock`;
  return join(process.env.XDG_RUNTIME_DIR || tmpdir(), name);
}

/** Connects to this user's running simulation, if there is one without ROS. */
export async function connectLocally(): Promise<Peer | undefined> {
  const path = socketPath();
  if (statSync(path, { throwIfNoEntry: false })?.uid !== process.getuid?.()) return undefined;
  const socket = connect(path);
  return once(socket, 'connect').then(
    () => new Peer(socket),
    () => undefined,
  );
}

/** Offers methods to each who connects, for as long as the node runs. */
export async function serveLocally(
  context: NodeContext,
  methodsFor: (peer: Peer) => Methods,
): Promise<void> {
  const rival = await connectLocally();
  if (rival) {
    await rival.close();
    context.log.info(
      'Teleop and "rayrover sim" will reach another simulation. Give this one its own ROS_DOMAIN_ID.',
    );
    return;
  }
  const peers = new Set<Peer>();
  const server = createServer((socket) => {
    const peer = new Peer(socket);
    peers.add(peer);
    void peer.closed.then(() => peers.delete(peer));
    peer.methods = methodsFor(peer);
  });
  context.onStop(() => {
    server.close();
    for (const peer of peers) void peer.close();
  });
  try {
    // Left by a simulation that was killed.
    rmSync(socketPath(), { force: true });
    await once(server.listen(socketPath()), 'listening');
    chmodSync(socketPath(), 0o600);
    context.onStop(runIfKilled('rm -f -- "$1"', [socketPath()]));
  } catch (error) {
    server.close();
    context.log.warn(
      `Teleop and "rayrover sim" cannot reach this simulation: ${errorMessage(error)}`,
    );
  }
}
