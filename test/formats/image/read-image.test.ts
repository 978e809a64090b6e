import { join } from 'node:path';
import fc from 'fast-check';
import { encode as encodeJpeg } from 'jpeg-js';
import { expect, test } from 'vitest';
import { encodePng } from '../../../src/formats/image/write-png.js';
import { readImage } from '../../../src/formats/image/read-image.js';
import { InputError } from '../../../src/core/errors.js';
import { scratchFolder } from '../../support/files.js';

function read(content) {
  const bytes = typeof content === 'string' ? Buffer.from(content, 'latin1') : content;
  const file = join(scratchFolder({ 'map.pgm': bytes }), 'map.pgm');
  return readImage(file, { file: 'map.yaml', line: 1 });
}

/** `extra` is what follows the 40-byte header: a palette, or colour masks. */
function bmpOf({ width = 2, height = 1, depth, compression = 0, info = 40, extra = '', pixels }) {
  const bytes = Buffer.concat([Buffer.alloc(54), Buffer.from(extra + pixels, 'hex')]);
  bytes.write('BM');
  const start = 54 + extra.length / 2;
  const colours = depth <= 8 ? extra.length / 8 : 0;
  [
    bytes.length,
    0,
    start,
    info,
    width,
    height,
    (depth << 16) | 1,
    compression,
    0,
    0,
    0,
    colours,
  ].forEach((field, i) => bytes.writeInt32LE(field, 2 + 4 * i));
  return bytes;
}

const BLACK_WHITE = '00000000ffffff00';
const MASKS = '0000ff0000ff0000ff000000000000ff';
const halves = Buffer.from(Array.from({ length: 16 * 8 * 4 }, (_, i) => (i % 64 < 32 ? 0 : 254)));

const IMAGES = {
  PGM: Buffer.from('P5\n2 2\n255\nabcd'),
  PNG: encodePng(16, 8, halves),
  BMP: bmpOf({ depth: 32, pixels: '00000000ffffff00' }),
  'run-length BMP': bmpOf({ depth: 8, compression: 1, extra: BLACK_WHITE, pixels: '010001010001' }),
  JPEG: encodeJpeg({ width: 16, height: 8, data: halves }, 100).data,
};

test.each([
  ['P5 whose first pixels look like blanks', 'P5 3 1 255\n\n #', [10, 32, 35]],
  ['P5 with comments', 'P5\n# made by\n2 # wide\n1\n255\n\0\xfe', [0, 254]],
  ['P5 with a Windows header', 'P5\r\n2 1\r\n255\r\n\0\xfe', [0, 254]],
  ['P5 of maximum 15', 'P5 2 1 15\n\x07\x0f', [119, 255]],
  ['P5 of 16 bits, truncated to 8', 'P5 2 1 65535\n\xce\xa4\xff\xff', [205, 255]],
  ['P2', 'P2\r\n3 1\r\n255\r\n0\t205 # grey\r\n254', [0, 205, 254]],
  ['P2 of maximum 1', 'P2 2 1 1 0 1', [0, 255]],
  ['P3', 'P3 2 1 255 255 0 0 0 255 0', [76, 149]],
  ['P6', 'P6 1 1 255\n\0\0\xff', [29]],
  ['P1', 'P1 3 1\n10 1', [0, 255, 0]],
  ['P4, whose rows are padded', 'P4 2 2\n\x80\x7f', [0, 255, 255, 0]],
  [
    'BMP of 5, 6 and 5 bits',
    bmpOf({ depth: 16, compression: 3, extra: '00f80000e00700001f000000', pixels: '1084ffff' }),
    [130, 255],
  ],
  ['1-bit BMP', bmpOf({ depth: 1, extra: BLACK_WHITE, pixels: '40000000' }), [0, 255]],
  ['run-length BMP', IMAGES['run-length BMP'], [0, 255]],
  ['16-bit BMP', bmpOf({ depth: 16, pixels: '0000ff7f' }), [0, 255]],
  ['BMP', bmpOf({ width: 1, height: 2, depth: 24, pixels: '0000ff00ff000000' }), [29, 76]],
  [
    'top-down BMP',
    bmpOf({ width: 1, height: -2, depth: 24, pixels: '0000ff00ff000000' }),
    [76, 29],
  ],
  [
    'BMP with unused masks',
    bmpOf({ depth: 32, info: 56, extra: '0'.repeat(32), pixels: '00000000ffffff00' }),
    [0, 255],
  ],
])('reads %s', async (_, content, greys) => {
  const { grey, translucent } = await read(content);
  expect([...grey]).toEqual(greys);
  expect(translucent?.includes(1)).toBeFalsy();
});

test("reads a BMP's alpha", async () => {
  const bmp = bmpOf({
    depth: 32,
    compression: 3,
    info: 56,
    extra: MASKS,
    pixels: 'fffffffeffffffff',
  });
  expect([...(await read(bmp)).translucent]).toEqual([1, 0]);
});

test("reads a 16-bit BMP's alpha", async () => {
  const extra = '000f0000f00000000f00000000f00000';
  const image = await read(
    bmpOf({ depth: 16, compression: 3, info: 56, extra, pixels: 'ffefccfc' }),
  );
  expect([...image.grey, ...image.translucent]).toEqual([255, 204, 1, 0]);
});

test.each(['PNG', 'JPEG'])('tells a %s by its content', async (format) => {
  const { width, height, grey } = await read(IMAGES[format]);
  expect([width, height]).toEqual([16, 8]);
  grey.forEach((level, i) => expect(Math.abs(level - halves[4 * i])).toBeLessThanOrEqual(2));
});

test.each(Object.keys(IMAGES))('refuses a %s that is cut short', async (format) => {
  const whole = IMAGES[format];
  for (let length = whole.length - 1; length >= 0; length -= Math.ceil(whole.length / 60)) {
    await expect(read(whole.subarray(0, length)), `${length} bytes`).rejects.toThrow(InputError);
  }
});

test('a changed byte gives an image or an InputError', async () => {
  const images = fc.constantFrom(...Object.values(IMAGES));
  const property = fc.asyncProperty(images, fc.nat(), fc.nat(7), async (whole, at, bit) => {
    const changed = Buffer.from(whole);
    changed[at % changed.length] ^= 1 << bit;
    await read(changed).then(
      ({ width, height, grey }) => expect(grey).toHaveLength(width * height),
      (error) => expect(error).toBeInstanceOf(InputError),
    );
  });
  await fc.assert(property, { seed: 6 });
});

const hugeJpeg = Buffer.from(IMAGES.JPEG);
hugeJpeg.writeUInt32BE(0xffffffff, hugeJpeg.indexOf('ffc0', 'hex') + 5);
const lyingJpeg = Buffer.from(hugeJpeg);
lyingJpeg.writeUInt32BE(0x1b001b00, lyingJpeg.indexOf('ffc0', 'hex') + 5);

test.each([
  ['a JPEG too short for its size', lyingJpeg, 'it ends early'],
  ['a huge PGM', 'P5 100000 100000 255\n', '100000 x 100000 pixels, and the limit is 50 million'],
  ['a huge BMP', bmpOf({ width: 1e4, height: 1e4, depth: 24, pixels: '' }), 'limit is 50 million'],
  ['a huge JPEG', hugeJpeg, 'limit is 50 million'],
  ['no size', 'P5 0 0 255\n', 'size is 0 x 0'],
  ['no maximum', 'P2 1 1 0 0', 'maximum grey is 0'],
  ['a pixel out of range', 'P2 1 1 15 16', 'above the maximum'],
  ['a word for a pixel', 'P2 2 1 255 0 white', 'a number should start at byte 13'],
  ['a web page', '<!DOCTYPE html>', 'not a PGM, PNG, BMP or JPEG'],
  ['a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\n', 'git lfs pull'],
])('refuses %s', async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(new RegExp(`^map.yaml:1: .*map.pgm[^]*${message}`));
});
