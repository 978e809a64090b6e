import { decode as decodeBmp } from 'bmp-ts';
import type { GreyImage } from '../../world/occupancy.js';
import { checkSize, imageOfRgba } from './pixels.js';

/** Where the header holds each field, in bytes from the start of the file. */
const AT = { fileSize: 2, infoSize: 14, width: 18, height: 22, depth: 28, compression: 30 };
const PLAIN_INFO_SIZE = 40;
const UNCOMPRESSED = 0;
const RUN_LENGTH_CODED = [1, 2];
const ALPHA_BIT_FIELDS = 6;
/** The shortest header that has an alpha mask. */
const ALPHA_INFO_SIZE = 56;
const MASKS_555 = [0x7c00, 0x3e0, 0x1f, 0];

/** Of red, green, blue and alpha. */
function readMasks(bytes: Buffer): number[] {
  const hasAlpha =
    bytes.readUInt32LE(AT.infoSize) >= ALPHA_INFO_SIZE ||
    bytes.readUInt32LE(AT.compression) === ALPHA_BIT_FIELDS;
  return [0, 1, 2, 3].map((i) =>
    i < 3 || hasAlpha ? bytes.readUInt32LE(AT.infoSize + PLAIN_INFO_SIZE + 4 * i) : 0,
  );
}

/** The decoder pads short samples with zeros, so that 5 bits of white would be 248. */
function widenSamples(rgba: Uint8Array, masks: readonly number[]): void {
  const gains = masks.map((mask) => {
    const top = mask / (mask & -mask);
    return top < 0xff ? (0xff * (top + 1)) / (0x100 * top) : 1;
  });
  for (let i = 0; i < rgba.length; i++) rgba[i] = Math.round(rgba[i] * gains[i & 3]);
}

export function decode(bytes: Buffer): GreyImage {
  if (bytes.length < AT.infoSize + PLAIN_INFO_SIZE) throw new Error('it ends early');
  const infoSize = bytes.readUInt32LE(AT.infoSize);
  if (infoSize < PLAIN_INFO_SIZE) throw new Error('it is in the old OS/2 form');
  checkSize(bytes.readInt32LE(AT.width), Math.abs(bytes.readInt32LE(AT.height)));
  const depth = bytes.readUInt16LE(AT.depth);
  const compression = bytes.readUInt32LE(AT.compression);
  // The decoder would take the missing runs for background.
  if (RUN_LENGTH_CODED.includes(compression) && bytes.length < bytes.readUInt32LE(AT.fileSize)) {
    throw new Error('it ends early');
  }
  const masks = depth === 16 && compression !== UNCOMPRESSED ? readMasks(bytes) : MASKS_555;
  // Colour masks mean nothing in an uncompressed file, yet the decoder obeys a long header's.
  if (compression === UNCOMPRESSED && depth > 8) bytes.writeUInt32LE(PLAIN_INFO_SIZE, AT.infoSize);

  const image = decodeBmp(bytes, { toRGBA: true });
  if (depth === 16) widenSamples(image.data, masks);
  return imageOfRgba(image, depth === 32 || (depth === 16 && masks[3] !== 0));
}
