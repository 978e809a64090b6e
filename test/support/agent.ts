import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../src/core/paths.js';
import { frameMessage, XrceFrameParser } from '../../src/hardware/xrce/framing.js';
import { openPtySink } from '../../src/hardware/links/pty.js';
import { scratchFolder } from './files.js';

export const bytesOf = (hex) => Uint8Array.from(Buffer.from(hex.replaceAll(' ', ''), 'hex'));

/**
 * Makes a stand-in agent, to give as `agent_executable`. Each run follows the next plan, and the
 * last plan repeats. `{}` behaves well. Faults: `exit: STATUS`, `stderr: TEXT`, `play: LOG_FILE`,
 * `mute` (prints nothing), `deaf` (answers no ping), `stubborn` (only SIGKILL ends it) and
 * `missesReplug`.
 */
export function standInAgent(...plans) {
  const folder = scratchFolder({ 'plans.json': JSON.stringify(plans[0] ? plans : [{}]), runs: '' });
  const executable = join(folder, 'MicroXRCEAgent');
  const words = [process.execPath, packagePath('test/support/stand-in-agent.js'), folder];
  const script = `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(' ')} "$@"\n`;
  writeFileSync(executable, script, { mode: 0o755 });
  /** `{ pid, args }` of each run so far. */
  const runs = () =>
    readFileSync(join(folder, 'runs'), 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return { executable, folder, runs };
}

/** Sends CREATE_CLIENT until it is answered, as firmware that retries does. */
function askForSession(send, key) {
  const request = bytesOf(`80000000 00011000 58524345 0100010F ${key} 8100 FC01`);
  let timer;
  const board = {
    connected: false,
    connect() {
      board.connected = false;
      clearInterval(timer);
      timer = setInterval(() => send(request), 50);
    },
    receive(reply) {
      if (reply[4] !== 4) return;
      board.connected = true;
      clearInterval(timer);
    },
    halt: () => clearInterval(timer),
  };
  return board;
}

/** Plugs in a board: a pseudo-terminal, at the path `link`. It says nothing before `connect()`. */
export async function plugBoard(link, key = '11223344') {
  const board = askForSession((request) => pty.write(frameMessage(request)), key);
  const parser = new XrceFrameParser(board.receive);
  const pty = await openPtySink({ link, onData: (bytes) => parser.push(bytes) });
  let closed;
  const unplug = () => {
    board.halt();
    return (closed ??= pty.close());
  };
  onTestFinished(unplug);
  return Object.assign(board, { unplug });
}

/** A board on Wi-Fi, likewise. */
export function udpBoard(port, key = '0DA77874') {
  const socket = createSocket('udp4').bind(0, '127.0.0.1');
  const board = askForSession((request) => socket.send(request, port, '127.0.0.1'), key);
  socket.on('message', board.receive);
  onTestFinished(() => {
    board.halt();
    socket.close();
  });
  return board;
}

export async function freeUdpPort() {
  const socket = createSocket('udp4').bind(0, '127.0.0.1');
  await once(socket, 'listening');
  const { port } = socket.address();
  await new Promise((resolve) => socket.close(resolve));
  return port;
}
