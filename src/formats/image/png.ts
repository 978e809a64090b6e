import { createRequire } from 'node:module';
import { crc32, inflateSync } from 'node:zlib';
import type * as Pngjs from 'pngjs';
import type { Pixels } from '../../model/appearance.js';
import type { GreyImage } from '../../world/occupancy.js';
import { checkSize, FULL_SCALE, luma } from './pixels.js';

/** Loaded only for an image, since every robot's loader comes here by way of its meshes' textures. */
const readPng: typeof Pngjs.PNG.sync.read = (...given) =>
  (createRequire(import.meta.url)('pngjs') as typeof Pngjs).PNG.sync.read(...given);

const SIGNATURE_LENGTH = 8;
/** By the header's colour type. */
const CHANNELS: Partial<Record<number, number>> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
/** A row lies in up to four passes, each with a filter byte and a part of a byte. */
const INTERLACE_BYTES_PER_ROW = 8;

/**
 * Returns the file up to its last chunk, once it is known to hold the pixels that it promises.
 * pngjs has no limit on size, fills missing rows from uninitialised memory, and reports a bad
 * checksum as something else.
 */
function checkPixels(bytes: Buffer): Buffer {
  const chunks = new Map(['IHDR', 'IDAT', 'PLTE', 'tRNS'].map((type) => [type, [] as Buffer[]]));
  let at = SIGNATURE_LENGTH;
  for (let type = ''; type !== 'IEND';) {
    const end = at + 8 + (at + 4 <= bytes.length ? bytes.readUInt32BE(at) : 0);
    if (end + 4 > bytes.length) throw new Error('it ends early');
    type = bytes.toString('latin1', at + 4, at + 8);
    if (chunks.has(type) && crc32(bytes.subarray(at + 4, end)) !== bytes.readUInt32BE(end)) {
      throw new Error(`its ${type} chunk fails its checksum`);
    }
    chunks.get(type)?.push(bytes.subarray(at + 8, end));
    at = end + 4;
  }
  const [header, data] = [...chunks.values()].map((parts) => Buffer.concat(parts));
  if (header.length !== 13) throw new Error('it has no header');
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  const [depth, colourType, , , interlaced] = header.subarray(8);
  checkSize(width, height);
  const channels = CHANNELS[colourType];
  if (!channels || depth > 16) throw new Error(`it has colour type ${colourType} at ${depth} bits`);
  const length = height * (1 + Math.ceil((width * channels * depth) / 8));
  const maxOutputLength = length + (interlaced ? INTERLACE_BYTES_PER_ROW * height : 0);
  if (inflateSync(data, { maxOutputLength }).length < length) {
    throw new Error('its pixels end early');
  }
  return bytes.subarray(0, at);
}

export function decodeColours(bytes: Buffer): Pixels {
  return readPng(checkPixels(bytes), { checkCRC: false });
}

export function decode(bytes: Buffer): GreyImage {
  // pngjs would round 16-bit samples to 8, where map_server truncates.
  const png = readPng(checkPixels(bytes), { skipRescale: true, checkCRC: false });
  const { width, height, data: rgba, transColor } = png as typeof png & { transColor?: number[] };
  const opaque = png.palette ? 0xff : 2 ** png.depth - 1;
  const scale = FULL_SCALE / opaque;
  // pngjs blackens the colour that is named as clear, and black is a wall.
  const [red = 0, green = red, blue = red] = transColor ?? [];
  const clear = luma(red * scale, green * scale, blue * scale);
  const grey = new Uint8Array(width * height);
  const translucent = png.alpha ? new Uint8Array(grey.length) : undefined;
  for (let pixel = 0, at = 0; pixel < grey.length; pixel++, at += 4) {
    grey[pixel] = luma(rgba[at] * scale, rgba[at + 1] * scale, rgba[at + 2] * scale);
    if (!translucent || rgba[at + 3] === opaque) continue;
    translucent[pixel] = 1;
    if (transColor) grey[pixel] = clear;
  }
  return { width, height, grey, translucent };
}
