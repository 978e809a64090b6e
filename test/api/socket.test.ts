import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { SimError } from '../../src/index.js';
import { MAX_FRAME_BYTES, readFrames, sendFrame } from '../../src/api/socket/frames.js';
import { Peer } from '../../src/api/socket/peer.js';
import { scratchFolder } from '../support/files.js';

/** Returns a function that connects to a server with these methods. */
async function serve(methods) {
  const path = join(scratchFolder(), 'test.sock');
  const server = createServer((socket) => (new Peer(socket).methods = methods));
  await once(server.listen(path), 'listening');
  onTestFinished(() => void server.close());
  return () => {
    const socket = connect(path);
    onTestFinished(() => void socket.destroy());
    return socket;
  };
}

it('reads the same frames however the bytes are cut', async () => {
  const frames = fc.array(fc.record({ steps: fc.bigInt(), ranges: fc.float32Array() }));
  const survives = async (sent, size) => {
    const chunks = [];
    for (const frame of sent) sendFrame({ writable: true, write: (b) => chunks.push(b) }, frame);
    const [bytes, stream, received] = [Buffer.concat(chunks), new PassThrough(), []];
    readFrames(stream, (frame) => received.push(frame));
    for (let at = 0; at < bytes.length; at += size) {
      stream.write(bytes.subarray(at, at + size));
      await new Promise(setImmediate);
    }
    await once(stream.end(), 'close');
    expect(received).toEqual(sent);
  };
  await fc.assert(fc.asyncProperty(frames, fc.integer({ min: 1, max: 99 }), survives), {
    seed: 1,
    numRuns: 30,
  });
});

it('carries large answers, and refusals with their code', async () => {
  const refuse = () => {
    throw new SimError('not_found', 'Gone.', 'Look again.');
  };
  const peer = new Peer((await serve({ zeros: (count) => new Uint8Array(count), refuse }))());
  expect(await peer.ask('zeros', 3e6)).toHaveLength(3e6);
  await expect(peer.ask('refuse')).rejects.toMatchObject({ code: 'not_found', fix: 'Look again.' });
  await expect(peer.ask('absent')).rejects.toThrow(/cannot "absent"/);
  await expect(peer.ask('zeros', MAX_FRAME_BYTES)).rejects.toThrow(/the limit .* is 32 MiB/);
  await expect(peer.ask('zeros', new Uint8Array(MAX_FRAME_BYTES))).rejects.toThrow(/32 MiB/);
});

it.each([
  ['too long', [0x7f, 0, 0, 0]],
  ['empty', [0, 0, 0, 0]],
  ['damaged', [0, 0, 0, 2, 1, 2]],
])('hangs up on a frame that is %s, and serves the next caller', async (_, bytes) => {
  const open = await serve({ ping: () => 'pong' });
  const socket = open().resume();
  socket.write(Buffer.from(bytes));
  await once(socket, 'close');
  expect(await new Peer(open()).ask('ping')).toBe('pong');
});
