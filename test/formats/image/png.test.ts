import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode } from '../../../src/formats/image/png.js';
import { encodePng } from '../../../src/formats/image/write-png.js';
import { chunk, makePng } from '../../support/png.js';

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
    const { grey, translucent = [] } = decode(makePng(rows, { type, depth, interlaced }));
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
    const { grey, translucent } = decode(makePng(rows, { type: 3, depth, interlaced, chunks }));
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
  const image = decode(makePng([row], { type, depth: 8, chunks: [chunk('tRNS', key)] }));
  expect([...image.translucent]).toEqual([1, 0]);
  expect(image.grey[0]).toBe(row[0][0]);
});

test("gives map_server's luma for the primaries", () => {
  const data = Uint8Array.of(255, 0, 0, 0, 255, 0, 0, 0, 255);
  expect([...decode(encodePng(3, 1, data)).grey]).toEqual([76, 149, 29]);
});

test('refuses missing rows, a changed byte and a huge header', () => {
  const withHeight = (height) => makePng([[[9], [9]]], { type: 0, depth: 8, height });
  expect(() => decode(withHeight(2))).toThrow('pixels end early');
  expect(() => decode(withHeight(2 ** 30))).toThrow('limit is 50 million');
  const changed = withHeight(1);
  changed[changed.length - 20] ^= 1;
  expect(() => decode(changed)).toThrow('checksum');
});

test.each([false, true])('holds the pixels to the header (interlaced: %s)', (interlaced) => {
  const rows = Array(40).fill(Array(40).fill([9]));
  const withHeight = (height) => makePng(rows, { type: 0, depth: 8, interlaced, height });
  expect(() => decode(withHeight(41))).toThrow();
  expect(() => decode(withHeight(1))).toThrow(/larger than \d+ bytes/);
});

test('passes over what follows the last chunk', () => {
  const png = makePng([[[9]]], { type: 0, depth: 8 });
  expect([...decode(Buffer.concat([png, Buffer.from('\r\n')])).grey]).toEqual([9]);
});

test('refuses a palette that fails its checksum', () => {
  const palette = chunk('PLTE', [1, 2, 3]);
  palette[8] ^= 1;
  expect(() => decode(makePng([[[0]]], { type: 3, depth: 8, chunks: [palette] }))).toThrow(
    'checksum',
  );
});
