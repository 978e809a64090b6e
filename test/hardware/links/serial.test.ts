import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { inspectPort } from '../../../src/hardware/links/problems.js';
import { openSerialSink, openSerialSource } from '../../../src/hardware/links/serial.js';
import { scratchFolder } from '../../support/files.js';
import { fakeUsb, holdPort, testPty } from '../../support/usb.js';
import { EVERY_BYTE, record, until } from './support.js';

const baudRate = 230400;
const listen = (path) => record(openSerialSource, { path, baudRate });
const stty = (path, ...args) => execFileSync('stty', ['-F', path, ...args], { encoding: 'utf8' });

test('passes every byte value unchanged, and echoes none', async () => {
  const echoed = [];
  const pty = await testPty({ onData: (bytes) => echoed.push(bytes) });
  const seen = listen(pty.path);
  await until(() => expect(seen.opened).toBe(1));
  pty.write(EVERY_BYTE);
  await until(() => expect(seen.bytes).toEqual(EVERY_BYTE));
  expect([echoed, seen.problems]).toEqual([[], []]);
});

test('sets the baud rate, and clears a HUPCL that was set', async () => {
  const { path } = await testPty();
  stty(path, 'hupcl');
  const seen = listen(path);
  await until(() => expect(seen.opened).toBe(1));
  expect(stty(path, '-a')).toMatch(/speed 230400 baud.*-hupcl/s);
});

test.each([1200, 134, 0, -1, 9600.5, NaN, 2 ** 32 + 1200])('refuses %d baud', async (baudRate) => {
  const { path } = await testPty();
  expect(() => record(openSerialSource, { path, baudRate })).toThrow(InputError);
  await expect(openSerialSink({ path, baudRate })).rejects.toThrow(InputError);
});

test('waits for a device, says so once, and outlasts replugs without leaking', async () => {
  const link = join(scratchFolder(), 'lidar');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const seen = listen(link);
  for (let retry = 0; retry < 5; retry++) {
    while (vi.getTimerCount() === 0) await nextTurn();
    vi.runOnlyPendingTimers();
  }
  vi.useRealTimers();
  expect(seen.problems.map(({ kind }) => kind)).toEqual(['absent']);
  const descriptors = [];
  for (const round of [1, 2, 3]) {
    const pty = await testPty({ link });
    await until(() => expect(seen.opened).toBe(round));
    pty.write(Uint8Array.of(round));
    await until(() => expect(seen.bytes).toHaveLength(round));
    await pty.close();
    await until(() => expect(seen.problems).toHaveLength(round + 1));
    descriptors.push(readdirSync('/proc/self/fd').length);
  }
  expect([...seen.bytes]).toEqual([1, 2, 3]);
  expect(seen.problems[3]).toMatchObject({ kind: 'absent', problem: `${link} was unplugged.` });
  expect(descriptors[2]).toBeLessThanOrEqual(descriptors[0]);
});

test.each(['path', 'byId', 'byPath'])(
  'follows a device to a new name, from its %s',
  async (key) => {
    const usb = fakeUsb();
    const before = await usb.plug('ttyUSB0');
    const seen = listen(before[key]);
    await until(() => expect(seen.opened).toBe(1));
    await before.unplug();
    const after = await usb.plug('ttyUSB1');
    await until(() => expect(seen.opened).toBe(2));
    after.write(EVERY_BYTE);
    await until(() => expect(seen.bytes).toEqual(EVERY_BYTE));
    expect(seen.source.name).toBe(`${after[key]} at 230400 baud`);
  },
);

test('reopen drops what was waiting, and reports no problem', async () => {
  const pty = await testPty();
  const seen = listen(pty.path);
  await until(() => expect(seen.opened).toBe(1));
  pty.write(Buffer.from('stale'));
  seen.source.reopen();
  await until(() => expect(seen.opened).toBe(2));
  pty.write(Buffer.from('fresh'));
  await until(() => expect(String(seen.bytes)).toBe('fresh'));
  expect(seen.problems).toEqual([]);
});

test('closing while it opens frees the port, and no event follows', async () => {
  const { path } = await testPty();
  const seen = listen(path);
  await seen.source.close();
  expect([seen.opened, seen.problems, inspectPort(path)]).toEqual([0, [], undefined]);
});

test('leaves a port to a process that took no lock, and takes it afterwards', async () => {
  const { path } = await testPty();
  const holder = await holdPort(path);
  const seen = listen(path);
  await until(() => expect(seen.problems[0].kind).toBe('busy'));
  expect(seen.problems[0].problem).toContain(`(pid ${holder.child.pid})`);
  expect(seen.opened).toBe(0);
  await holder.stop('SIGTERM');
  await until(() => expect(seen.opened).toBe(1));
});

test('of two sources that start together, one gets the port', async () => {
  const { path } = await testPty();
  const both = [listen(path), listen(path)];
  const outcomes = () => both.map(({ opened, problems }) => problems[0]?.kind ?? opened).sort();
  await until(() => expect(outcomes()).toEqual([1, 'busy']));
});

test('a device that is no terminal is a failure', async () => {
  const seen = listen('/dev/null');
  await until(() => expect(seen.problems[0].problem).toContain('not a port'));
});

test('the sink delivers, outlasts an unplug, and drops what does not fit', async () => {
  const link = join(scratchFolder(), 'port');
  let received = Buffer.alloc(0);
  const onData = (bytes) => (received = Buffer.concat([received, bytes]));
  const first = await testPty({ link, onData });
  const sink = await openSerialSink({ path: link, baudRate });
  onTestFinished(() => sink.close());
  sink.write(EVERY_BYTE);
  await until(() => expect(received).toEqual(EVERY_BYTE));
  for (let count = 0; count < 2000; count++) sink.write(EVERY_BYTE);
  await first.close();
  await testPty({ link, onData });
  await until(() => {
    sink.write(Buffer.from('back'));
    expect(String(received.subarray(256))).toMatch(/^(back)+$/);
  });
});

test('the sink explains a port that it cannot open', async () => {
  const path = join(scratchFolder(), 'none');
  await expect(openSerialSink({ path, baudRate })).rejects.toThrow(/does not exist.*Fix:/s);
});
