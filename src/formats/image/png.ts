// Written on zlib because fast-png misreads interlaced images of under 8 bits, fills missing pixels
// with black, which is a wall, and inflates without a bound.
import { crc32, inflateSync } from 'node:zlib';
import type { GreyImage } from '../../world/occupancy.js';
import { checkSize, FULL_SCALE, luma, lumaOfBytes } from './pixels.js';

const SIGNATURE_LENGTH = 8;
const INDEXED = 3;

/** By the header's colour type. */
const LAYOUTS: Partial<Record<number, { channels: number; depths: number[] }>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [INDEXED]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};

/** Each pass as first column, first row, column step and row step. */
const ONE_PASS = [[0, 0, 1, 1]];
const ADAM7_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** The chunks that decide the pixels, with those of one type joined. */
function readChunks(bytes: Buffer): Record<'header' | 'palette' | 'transparency' | 'data', Buffer> {
  const chunks = new Map(['IHDR', 'PLTE', 'tRNS', 'IDAT'].map((type) => [type, [] as Buffer[]]));
  for (let at = SIGNATURE_LENGTH, type = ''; type !== 'IEND';) {
    const end = at + 8 + (at + 4 <= bytes.length ? bytes.readUInt32BE(at) : 0);
    if (end + 4 > bytes.length) throw new Error('it ends early');
    type = bytes.toString('latin1', at + 4, at + 8);
    if (chunks.has(type) && crc32(bytes.subarray(at + 4, end)) !== bytes.readUInt32BE(end)) {
      throw new Error(`its ${type} chunk fails its checksum`);
    }
    chunks.get(type)?.push(bytes.subarray(at + 8, end));
    at = end + 4;
  }
  const [header, palette, transparency, data] = [...chunks.values()].map((parts) =>
    Buffer.concat(parts),
  );
  if (header.length !== 13) throw new Error('it has no header');
  return { header, palette, transparency, data };
}

function paeth(left: number, up: number, upLeft: number): number {
  const toLeft = Math.abs(up - upLeft);
  const toUp = Math.abs(left - upLeft);
  const toUpLeft = Math.abs(left + up - 2 * upLeft);
  if (toLeft <= toUp && toLeft <= toUpLeft) return left;
  return toUp <= toUpLeft ? up : upLeft;
}

/** Undoes a line's filter in place. `back` is the distance to the same byte of the last pixel. */
function unfilter(filter: number, line: Uint8Array, above: Uint8Array, back: number): void {
  if (filter > 4) throw new Error(`a row has the unknown filter ${filter}`);
  for (let i = 0; filter > 0 && i < line.length; i++) {
    const left = i < back ? 0 : line[i - back];
    if (filter === 1) line[i] += left;
    else if (filter === 2) line[i] += above[i];
    else if (filter === 3) line[i] += (left + above[i]) >> 1;
    else line[i] += paeth(left, above[i], i < back ? 0 : above[i - back]);
  }
}

function sampleAt(line: Uint8Array, index: number, depth: number): number {
  if (depth === 16) return (line[2 * index] << 8) | line[2 * index + 1];
  const bit = index * depth;
  return (line[bit >>> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
}

export function decode(bytes: Buffer): GreyImage {
  const { header, palette, transparency, data } = readChunks(bytes);
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  const [depth, colourType, , , interlaced] = header.subarray(8);
  checkSize(width, height);
  const layout = LAYOUTS[colourType];
  if (!layout?.depths.includes(depth)) {
    throw new Error(`colour type ${colourType} cannot have ${depth} bits`);
  }
  const { channels } = layout;
  const passes = (interlaced ? ADAM7_PASSES : ONE_PASS).map(([left, top, across, down]) => {
    const columns = Math.ceil((width - left) / across);
    const rows = columns > 0 ? Math.ceil((height - top) / down) : 0;
    const lineLength = Math.ceil((columns * channels * depth) / 8);
    return { left, top, across, down, columns, rows, lineLength };
  });
  const length = passes.reduce((sum, pass) => sum + pass.rows * (1 + pass.lineLength), 0);
  const lines = inflateSync(data, { maxOutputLength: length });
  if (lines.length < length) throw new Error('its pixels end early');

  const hasAlpha = channels % 2 === 0;
  const opaque = 2 ** depth - 1;
  const scale = FULL_SCALE / opaque;
  const grey = new Uint8Array(width * height);
  const translucent = hasAlpha || transparency.length > 0 ? new Uint8Array(grey.length) : undefined;
  const [toGreen, toBlue] = channels < 3 ? [0, 0] : [1, 2];
  const [clearRed, clearGreen, clearBlue] = [0, toGreen, toBlue].map((channel) =>
    sampleAt(transparency, channel, 16),
  );

  const storePixel = (line: Uint8Array, sample: number, pixel: number): void => {
    const first = sampleAt(line, sample, depth);
    if (colourType === INDEXED) {
      if (3 * first + 3 > palette.length) throw new Error('a pixel is not in its palette');
      grey[pixel] = lumaOfBytes(palette, 3 * first);
      if (translucent && transparency[first] < 0xff) translucent[pixel] = 1;
      return;
    }
    const green = sampleAt(line, sample + toGreen, depth);
    const blue = sampleAt(line, sample + toBlue, depth);
    grey[pixel] = luma(first * scale, green * scale, blue * scale);
    if (!translucent) return;
    const isClear = hasAlpha
      ? sampleAt(line, sample + channels - 1, depth) < opaque
      : first === clearRed && green === clearGreen && blue === clearBlue;
    if (isClear) translucent[pixel] = 1;
  };

  const isPlainGrey = colourType === 0 && depth === 8 && !interlaced && !translucent;
  let at = 0;
  for (const { left, top, across, down, columns, rows, lineLength } of passes) {
    let above: Uint8Array = Buffer.alloc(lineLength);
    for (let row = 0; row < rows; row++, at += 1 + lineLength) {
      const line = lines.subarray(at + 1, at + 1 + lineLength);
      unfilter(lines[at], line, above, Math.ceil((channels * depth) / 8));
      const start = (top + row * down) * width + left;
      if (isPlainGrey) grey.set(line, start);
      else for (let i = 0; i < columns; i++) storePixel(line, i * channels, start + i * across);
      above = line;
    }
  }
  return { width, height, grey, translucent };
}
