import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ld19Decoding } from '../../../benchmarks/ld19-decoding.js';
import { readCapture } from '../../../src/cli/ld19/read-capture.js';
import { openPtySink } from '../../../src/hardware/links/pty.js';
import { openSocket, play } from '../../hardware/ld19/devices.js';
import { chunked, joined, spin } from '../../hardware/ld19/wire.js';
import { rayrover, startRayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { eventually } from '../../support/nodes.js';

const fileOf = (content) => join(scratchFolder({ capture: content }), 'capture');

describe('hex dumps', () => {
  const bytes = Buffer.from(joined(spin(0.02)));
  const hex = (row, gap) => [...row].map((byte) => byte.toString(16).padStart(2, '0')).join(gap);
  const rows = (format) => chunked(bytes, [16]).map(format).join('\n');
  const od = (...options) => execFileSync('od', options, { input: bytes });

  it.each(
    Object.entries({
      'xxd -p': () => rows((row) => hex(row, '')),
      'od -v -An -tx1': () => od('-v', '-An', '-tx1'),
      'capitals on one line': () => hex(bytes, ' ').toUpperCase(),
      'a list with comments': () => rows((row) => `0x${hex(row, ', 0x')}, # 54 2c`),
      'no leading zeros': () => rows((row) => [...row].map((byte) => byte.toString(16)).join(' ')),
      'CRLF and UTF-16': () => Buffer.from(`\ufeff${hex(bytes, '\r\n')}`, 'utf16le'),
      'raw bytes': () => bytes,
    }),
  )('%s gives the bytes back', (_, dump) => {
    expect(hex(readCapture(fileOf(dump())), '')).toBe(hex(bytes, ''));
  });

  it('refuses addresses and other text, with the line', () => {
    for (const dump of [od(), od('-tx1'), '00000000: 542c  T,']) {
      expect(() => readCapture(fileOf(dump))).toThrow(/capture:1: Expected bytes in hex[^]*xxd -r/);
    }
    expect(() => readCapture(fileOf('54 2c\nLidar stopped'))).toThrow(/capture:2: .*"Lidar"/);
  });

  it('refuses what is empty or too large', () => {
    const large = fileOf('');
    expect(() => readCapture(large)).toThrow(/is empty/);
    truncateSync(large, 33 * 2 ** 20);
    expect(() => readCapture(large)).toThrow(/limit is 32 MiB/);
  });
});

describe('ld19 decode', () => {
  it('prints scans as JSON, or a summary', async () => {
    const file = fileOf(joined(spin(0.3, { scene: (degrees) => (degrees < 180 ? 0 : 1.234) })));
    const [json, text] = await Promise.all([
      rayrover(['ld19', 'decode', file, '--json']),
      rayrover(['ld19', 'decode', file]),
    ]);
    const { frames, points, no_returns, scans } = JSON.parse(json.stdout);
    expect([frames, points, scans.length]).toEqual([113, 1356, 2]);
    expect(no_returns / points).toBeCloseTo(0.5, 2);
    expect(scans[0]).toMatchObject({ angle_min: 0, angle_increment: (2 * Math.PI) / 456 });
    expect([scans[0].ranges[114], scans[0].ranges[342]]).toEqual([1.234, null]);
    expect(text.stdout).toMatch(/113 good.*2 whole.*left 1.234 m.*right nothing/s);
  });

  it('shows the bytes of a file without frames', async () => {
    const { status, stdout, stderr } = await rayrover([
      'ld19',
      'decode',
      fileOf(Buffer.alloc(99, 'aa5501', 'hex')),
    ]);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toMatch(/no LD19 frame.*AA 55 01 AA/);
  });
});

describe('ld19 record', () => {
  it('keeps every byte from a serial port at Ctrl-C', async () => {
    const device = await openPtySink();
    onTestFinished(() => device.close());
    const [file, bytes] = [fileOf('old'), joined(spin(0.1))];
    const recorder = startRayrover(['ld19', 'record', device.path, '-o', file, '--force']);
    await recorder.printed(/Recording/);
    device.write(bytes);
    await eventually(() => expect(statSync(file).size).toBe(bytes.length));
    expect(await recorder.stop()).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/37 good frames/),
    });
    expect(readFileSync(file)).toEqual(bytes);
  });

  it('records UDP for a time', async () => {
    const [free, board] = [await openSocket(), await openSocket()];
    await free.close();
    play((bytes) => board.send(bytes, free.port), 1);
    const file = join(scratchFolder(), 'new');
    const { status } = await rayrover([
      'ld19',
      'record',
      `udp:${free.port}`,
      '-o',
      file,
      '--seconds',
      '1',
    ]);
    expect(status).toBe(0);
    expect(readCapture(file).length).toBeGreaterThan(47);
  });

  it('replaces nothing unasked, and leaves nothing when it fails', async () => {
    const cwd = scratchFolder({ old: 'kept' });
    const attempt = (...options) => rayrover(['ld19', 'record', 'no-port', ...options], { cwd });
    const results = await Promise.all([
      attempt('-o', 'old'),
      attempt('-o', 'old', '--force'),
      attempt('-o', 'new'),
    ]);
    expect(results.map(({ status }) => status)).toEqual([2, 2, 2]);
    expect(results[0].stderr).toMatch(/exists already.*--force/s);
    expect(results[2].stderr).toMatch(/no-port does not exist/);
    expect(readdirSync(cwd)).toEqual(['old']);
    expect(readFileSync(join(cwd, 'old'), 'utf8')).toBe('kept');
  });
});

it('the benchmark decodes every turn of its capture', async () => {
  const { json, ratios } = await ld19Decoding({ quick: true, progress() {} });
  expect(json.ld19_decoding.map(({ scans }) => scans)).toEqual([199, 199, 199]);
  expect(ratios.ld19_decoding_vs_wire).toBe(
    Math.min(...json.ld19_decoding.map((row) => row.times_wire)),
  );
});
