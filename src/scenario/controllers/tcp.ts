import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { errorCode, errorMessage } from '../../core/errors.js';
import { whole } from '../../core/schema.js';
import { defineController } from './kind.js';
import { type Link, lockstepKeys, startLockstep } from './lockstep.js';

const RETRY_MS = 100;

/** Tries until the time is up, so the server may be started at the same moment as the test. */
async function reach(
  host: string,
  port: number,
  seconds: number,
  interrupted: AbortSignal,
): Promise<Socket> {
  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  for (;;) {
    const socket = connect({ host, port, noDelay: true });
    try {
      await once(socket, 'connect', { signal });
      return socket;
    } catch (error) {
      socket.destroy();
      interrupted.throwIfAborted();
      if (signal.aborted) {
        throw new Error(
          `Nothing listened on ${host}:${port} within ${seconds} s. Start the controller first.`,
          { cause: error },
        );
      }
      if (errorCode(error) !== 'ECONNREFUSED') {
        throw new Error(`${host}:${port} cannot be reached (${errorMessage(error)}).`, {
          cause: error,
        });
      }
      await sleep(RETRY_MS);
    }
  }
}

function socketLink(name: string, socket: Socket): Link {
  const ended = new Promise<string>((resolve) =>
    socket.on('close', () => resolve('It closed the connection before it was done.')),
  );
  const close = async (): Promise<string> => {
    socket.destroy();
    await ended;
    return '';
  };
  return { name, from: socket, to: socket, ended, close };
}

export const tcp = defineController(
  'tcp',
  'A server, in lockstep by JSON lines. It listens, and each robot of each run connects to it.',
  {
    host: z.string().min(1).default('127.0.0.1').describe('Where the controller listens.'),
    port: whole(1, 65_535).describe('Its port.'),
    ...lockstepKeys,
  },
  async (settings, robot, run) => {
    const { host, port } = settings;
    const socket = await reach(host, port, settings.start_timeout, run.interrupted);
    return startLockstep(socketLink(`${host}:${port}`, socket), settings, robot, run);
  },
);
