import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { AgentLogParser, MAX_LINE_BYTES } from '../../../src/hardware/agent/agent-log.js';
import { encodeControl } from '../../../src/hardware/xrce/messages.js';
import { crc16, frameMessage, XrceFrameParser } from '../../../src/hardware/xrce/framing.js';
import { bytesOf } from '../../support/agent.js';
import { hasSamples, samplePath } from '../../support/files.js';

const SEEDED = { seed: 5, numRuns: 200 };
const PING = '80000000 02010800 000AFFFD 02000000';
const INFO = '80000000 06011C00 000AFFFD 0000010D 58524345 0100010F 00010D00 01000000 00000000';
const ACCEPTED = '81000000 04010B00 0000 58524345 0100010F 00';
const cuts = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });

function parse(Parser, bytes, sizes = [Infinity]) {
  const found = [];
  const parser = new Parser((item) => found.push(item));
  for (let at = 0, n = 0; at < bytes.length; n++) {
    parser.push(bytes.subarray(at, (at += sizes[n % sizes.length])));
  }
  parser.flush?.();
  return found;
}

const record = (status, fields, level = 'info    ') =>
  `\x1b[35m[1722173656.288891]\x1b[m ${level} | \x1b[34mRoot.cpp          \x1b[m | ` +
  `\x1b[37minit                    \x1b[m | \x1b[32m${status}\x1b[m      | ${fields}\n`;

describe('serial framing', () => {
  it('has the check value of CRC-16/ARC', () => {
    expect(crc16(Buffer.from('123456789'))).toBe(0xbb3d);
  });

  it.each([
    [PING, `7E 0000 1000 ${PING} CF12`],
    [INFO, `7E 0000 2400 ${INFO} 973F`],
    [ACCEPTED, `7E 0000 1300 ${ACCEPTED} 00EC`],
  ])('frames %s as real boards and agents do', (payload, frame) => {
    expect(frameMessage(bytesOf(payload))).toEqual(bytesOf(frame));
    expect(parse(XrceFrameParser, bytesOf(frame))).toEqual([bytesOf(payload)]);
  });

  it('escapes the length as well as the payload', () => {
    const frame = frameMessage(new Uint8Array(0x7e).fill(0x7d));
    expect(frame.subarray(0, 10)).toEqual(bytesOf('7E 0000 7D5E00 7D5D 7D5D'));
  });

  it('rejects a flipped bit, and a flag before zeros', () => {
    const frame = frameMessage(bytesOf(PING));
    frame[9] ^= 1;
    expect(parse(XrceFrameParser, Uint8Array.of(...frame, 0x7e, 0, 0, 0, 0, 0, 0))).toEqual([]);
  });

  it('finds each frame after any noise, in any chunking', () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0x7e, 0x7d, 0x5e, 0));
    const bytes = fc.array(byte, { minLength: 1, maxLength: 200, size: 'max' });
    const property = fc.property(bytes, bytes, cuts, (noise, payload, sizes) => {
      const message = Uint8Array.from(payload);
      const stream = Uint8Array.of(...noise, ...frameMessage(message));
      expect(parse(XrceFrameParser, stream, sizes).at(-1)).toEqual(message);
    });
    fc.assert(property, SEEDED);
  });
});

describe('the ping', () => {
  it('is the published request, and has the published reply', () => {
    const ids = { request: 10, object: 0xfffd };
    expect(Uint8Array.from(encodeControl(0x80, { type: 'get-info', ...ids }))).toEqual(
      bytesOf(PING),
    );
    const reply = encodeControl(0x80, { type: 'info', ...ids, hasSession: false });
    expect(Uint8Array.from(reply)).toEqual(bytesOf(INFO));
  });
});

describe('the log parser', () => {
  const KEY = 'client_key: 0x0DA77874, address: 0';
  const client = '0x0DA77874';
  const LINES = [
    [record('running...', 'fd: 3'), { kind: 'listening' }],
    [record('Serial port running...', 'device: /é, fd: 4'), { kind: 'listening', device: '/é' }],
    [record('Serial ports not found.', 'Waiting for devices: /a'), { kind: 'waiting' }],
    [
      record('open device error', 'device: /a, errno: 6', 'error'),
      { kind: 'open-failed', errno: 6 },
    ],
    [record('session re-established', KEY), { kind: 'session-opened', client }],
    [
      record('Session destroyed due to liveliness timeout', KEY),
      { kind: 'session-expired', client },
    ],
    [record('topic created', KEY), undefined],
    [record('Serial port not found.', 'device: x | running... | y'), { kind: 'waiting' }],
    ['0000: 81 80 00 00\r\n', undefined],
  ];

  it('reads any lines in any chunking, whatever came on the line before', () => {
    const lines = fc.array(fc.constantFrom(...LINES), { minLength: 1 });
    const property = fc.property(fc.uint8Array(), lines, cuts, (noise, chosen, sizes) => {
      const text = `\n${chosen.map(([line]) => line).join('')}`;
      const found = parse(AgentLogParser, Buffer.concat([noise, Buffer.from(text)]), sizes);
      expect(found.slice(-chosen.length).map(({ event }) => event)).toEqual(
        chosen.map(([, event]) => event),
      );
      for (const line of found) expect(line.text).not.toMatch(/\p{Cc}/u);
    });
    fc.assert(property, SEEDED);
  });

  it('cuts an endless line short, and reads the next', () => {
    const [long, next] = parse(AgentLogParser, Buffer.from(`${'x'.repeat(1e6)}\n${LINES[0][0]}`));
    expect(long.text).toHaveLength(MAX_LINE_BYTES);
    expect(next.event.kind).toBe('listening');
  });

  it.skipIf(!hasSamples).each([
    ['udp_session.log', 'listening session-opened'],
    ['udp_port_taken.log', 'bind-failed stopped'],
    [
      'serial_unplug_replug.log',
      'waiting waiting listening session-opened stopped waiting waiting ' +
        'listening session-closed session-opened stopped waiting waiting',
    ],
  ])("reads a real agent's %s", (name, kinds) => {
    const lines = parse(AgentLogParser, readFileSync(samplePath('agent', name)), [7]);
    expect(lines.flatMap(({ event }) => event?.kind ?? []).join(' ')).toBe(kinds);
  });
});

it.each([
  ['framing', XrceFrameParser, frameMessage(bytesOf(INFO)), [0x7e, 0, 0, 0xff, 0xff]],
  ['log', AgentLogParser, Buffer.from(record('running...', 'fd: 3')), [0x1b, 0x5b]],
])(
  '16 MB of damaged input leave the %s parser working, in flat memory',
  (_, Parser, good, open) => {
    setFlagsFromString('--expose-gc');
    const collect = runInNewContext('gc');
    const used = () => {
      collect();
      collect();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return heapUsed + arrayBuffers;
    };
    let found = 0;
    const parser = new Parser(() => found++);
    const chunk = Buffer.alloc(65_536);
    let seed = 5;
    const random = () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) >>> 8;
    const before = used();
    for (let round = 0; round < 128; round++) {
      chunk.fill(good);
      for (let hits = 0; hits < round * round; hits++)
        chunk[random() % chunk.length] = random() >> 8;
      parser.push(chunk);
    }
    // Then something that begins and never ends.
    parser.push(Uint8Array.from(open));
    for (let round = 0; round < 128; round++) parser.push(chunk.fill('1'));
    expect(used() - before).toBeLessThan(2e6);

    parser.push(Buffer.from('\n'));
    found = 0;
    parser.push(good);
    expect(found).toBe(1);
  },
);
