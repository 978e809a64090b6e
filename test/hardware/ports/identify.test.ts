import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspectPort } from '../../../src/hardware/links/problems.js';
import { findHolders } from '../../../src/hardware/ports/holders.js';
import { identifyPort } from '../../../src/hardware/ports/identify.js';
import { testPty } from '../../support/usb.js';
import { until } from '../links/support.js';
import { PING, talk, TURN } from './talkers.js';

test.each([
  ['lidar', 230400, TURN],
  ['lidar', 921600, TURN],
  ['board', 921600, PING],
  ['board', 115200, PING],
  ['board', 1_500_000, PING],
  ['board', 4_000_000, PING],
])('finds a %s at %d baud, and writes nothing', async (role, baudRate, bytes) => {
  const written = [];
  const pty = await testPty({ onData: (data) => written.push(data) });
  // A pseudo-terminal keeps a baud rate but ignores it, so the garbling is played.
  const speed = () => Number(execFileSync('stty', ['-F', pty.path, 'speed']));
  talk(pty, () => (speed() === baudRate ? bytes : Buffer.alloc(40, 0xf8)));
  expect(await identifyPort(pty.path, 0.7)).toMatchObject({ role, baudRate });
  expect([written, inspectPort(pty.path)]).toEqual([[], undefined]);
});

test('takes neither noise full of headers nor one lone frame for a device', async () => {
  const pieces = fc.oneof(fc.uint8Array(), fc.constant(Uint8Array.of(0x54, 0x2c, 0x7e, 0, 0)));
  const noise = Buffer.concat([...fc.sample(pieces, { seed: 5, numRuns: 400 })]);
  const bursts = [TURN.subarray(0, 47)];
  const pty = await testPty();
  talk(pty, () => (findHolders(pty.path).length > 0 && bursts.pop()) || noise);
  expect(await identifyPort(pty.path, 0.3)).toMatchObject({ kind: 'unrecognised' });
});

test('reports an unplug while it listens', async () => {
  const pty = await testPty();
  const result = identifyPort(pty.path, 30);
  await until(() => expect(execFileSync('stty', ['-F', pty.path]).toString()).toContain('230400'));
  await pty.close();
  expect(await result).toMatchObject({ kind: 'absent' });
});
