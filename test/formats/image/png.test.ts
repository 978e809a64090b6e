import { crc32, deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { decode } from '../../../src/formats/image/png.js';

const ADAM7 = '16462646 77777777 56565656 77777777 36463646 77777777 56565656 77777777'.split(' ');
const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };

const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

function pack(samples, depth) {
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, '0')).join('');
  return bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2));
}

function applyFilter(filter, line, above, back) {
  return line.map((byte, i) => {
    const [a, b, c] = [line[i - back] ?? 0, above[i] ?? 0, above[i - back] ?? 0];
    const miss = (guess) => Math.abs(a + b - c - guess);
    const paeth = [a, b, c].sort((p, q) => miss(p) - miss(q))[0];
    return (byte - [0, a, b, (a + b) >> 1, paeth][filter]) & 0xff;
  });
}

/** Encodes rows of pixels, each a list of samples, using every filter in turn. */
function pngOf(rows, { type, depth, interlaced = false, chunks = [], height = rows.length }) {
  const data = [];
  for (const pass of interlaced ? '1234567' : '*') {
    let above = [];
    rows.forEach((row, y) => {
      const pixels = row.filter((_, x) => pass === '*' || ADAM7[y % 8][x % 8] === pass);
      if (pixels.length === 0) return;
      const line = pack(pixels.flat(), depth);
      data.push(y % 5, ...applyFilter(y % 5, line, above, Math.ceil((CHANNELS[type] * depth) / 8)));
      above = line;
    });
  }
  const packed = deflateSync(Buffer.from(data));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', [...word(rows[0].length), ...word(height), depth, type, 0, 0, +interlaced]),
    ...chunks,
    chunk('IDAT', packed.subarray(0, 3)),
    chunk('IDAT', packed.subarray(3)),
    chunk('IEND', []),
  ]);
}

const pictures = (pixel) =>
  fc.integer({ min: 1, max: 11 }).chain((width) => {
    const row = fc.array(pixel, { minLength: width, maxLength: width });
    return fc.array(row, { minLength: 1, maxLength: 11 });
  });

test.each([
  ...[1, 2, 4, 8, 16].map((depth) => [0, depth]),
  ...[2, 4, 6].flatMap((type) => [8, 16].map((depth) => [type, depth])),
])('reads colour type %i at %i bits, plain and interlaced', (type, depth) => {
  const top = 2 ** depth - 1;
  const pixels = fc.tuple(fc.nat(top), fc.constantFrom(0, top - 1, top));
  const property = fc.property(pictures(pixels), fc.boolean(), (picture, interlaced) => {
    const samplesOf = ([g, a]) => ({ 0: [g], 2: [g, g, g], 4: [g, a], 6: [g, g, g, a] })[type];
    const rows = picture.map((row) => row.map(samplesOf));
    const { grey, translucent = [] } = decode(pngOf(rows, { type, depth, interlaced }));
    expect([...grey]).toEqual(picture.flat().map(([g]) => Math.floor((g * 255) / top)));
    expect([...translucent]).toEqual(type < 4 ? [] : picture.flat().map(([, a]) => +(a < top)));
  });
  fc.assert(property, { seed: 4, numRuns: 25 });
});

test.each([1, 2, 4, 8])('reads a %i-bit palette whose first entry is clear', (depth) => {
  const palette = Array.from({ length: 3 * 2 ** depth }, (_, i) => 255 - Math.floor(i / 3));
  const chunks = [chunk('PLTE', palette), chunk('tRNS', [254])];
  const indices = pictures(fc.tuple(fc.nat(2 ** depth - 1)));
  const property = fc.property(indices, fc.boolean(), (rows, interlaced) => {
    const { grey, translucent } = decode(pngOf(rows, { type: 3, depth, interlaced, chunks }));
    expect([...grey]).toEqual(rows.flat(2).map((index) => 255 - index));
    expect([...translucent]).toEqual(rows.flat(2).map((index) => +(index === 0)));
  });
  fc.assert(property, { seed: 5, numRuns: 25 });
});

test.each([
  [0, [[7], [8]], [0, 7]],
  [
    2,
    [
      [1, 2, 3],
      [1, 2, 4],
    ],
    [0, 1, 0, 2, 0, 3],
  ],
])('colour type %i can name one colour as clear', (type, row, key) => {
  const image = decode(pngOf([row], { type, depth: 8, chunks: [chunk('tRNS', key)] }));
  expect([...image.translucent]).toEqual([1, 0]);
});

test("gives map_server's luma for another encoder's primaries", () => {
  const data = Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 255);
  const png = Buffer.from(encode({ width: 3, height: 1, channels: 3, data }));
  expect([...decode(png).grey]).toEqual([76, 149, 29]);
});

test('refuses missing rows, a changed byte and a huge header', () => {
  const withHeight = (height) => pngOf([[[9], [9]]], { type: 0, depth: 8, height });
  expect(() => decode(withHeight(2))).toThrow('pixels end early');
  expect(() => decode(withHeight(2 ** 30))).toThrow('limit is 50 million');
  const changed = withHeight(1);
  changed[changed.length - 20] ^= 1;
  expect(() => decode(changed)).toThrow('checksum');
});
