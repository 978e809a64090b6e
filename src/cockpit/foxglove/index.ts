// Serves topics by Foxglove's WebSocket protocol. With no client, nothing here runs.
import type { WebSocket } from 'ws';
import { blankTime } from '../../runtime/blank-messages.js';
import { stampNanoseconds } from '../../runtime/stamps.js';
import { CommandWatchdog } from '../command-watchdog.js';
import type { CockpitContext } from '../parameters.js';
import { TokenBucket } from '../server/token-bucket.js';
import { Channels } from './channels.js';
import { Outbox } from './outbox.js';
import { WATCHDOG_TIMING } from './outlets.js';
import { schemaFinder } from './schemas.js';
import { Session, type SessionSupport } from './session.js';
import { readClientMessage } from './wire.js';

const TICK_MS = 25;
/** All clients together get a fifth of wall time. */
const WORK_MS_A_SECOND = 200;
const WORK_MS_AT_ONCE = 50;

function supportFor(context: CockpitContext): SessionSupport {
  const findSchema = schemaFinder(context.graph.distro !== undefined);
  const stamp = blankTime();
  return {
    context,
    findSchema,
    channels: new Channels(context.graph, findSchema),
    work: new TokenBucket(WORK_MS_A_SECOND, WORK_MS_AT_ONCE),
    waiting: new Set(),
    watchdog: new CommandWatchdog(context, WATCHDOG_TIMING),
    now() {
      context.clock.stamp(stamp);
      return stampNanoseconds(stamp);
    },
  };
}

export function foxgloveServer(context: CockpitContext): (socket: WebSocket) => void {
  const support = supportFor(context);
  const { channels, work, waiting } = support;
  const sessions = new Set<Session>();
  let ticker: NodeJS.Timeout | undefined;

  const tick = (): void => {
    channels.survey();
    for (const session of sessions) session.update();
    for (const feed of waiting) {
      if (work.isSpent) break;
      const started = performance.now();
      feed.resume();
      work.spend(performance.now() - started);
    }
  };
  const guardedTick = (): void => {
    try {
      tick();
    } catch (error) {
      context.exit(error);
    }
  };
  const end = (session: Session): void => {
    sessions.delete(session);
    if (sessions.size === 0) clearInterval(ticker);
    session.close();
  };
  context.onStop(() => sessions.forEach(end));

  return (socket) => {
    const session = new Session(new Outbox(socket), support);
    if (sessions.size === 0) ticker = setInterval(guardedTick, TICK_MS);
    sessions.add(session);
    socket.on('close', () => end(session));
    socket.on('message', (bytes: Buffer, isBinary) => {
      if (sessions.has(session)) session.take(readClientMessage(bytes, isBinary));
    });
  };
}
