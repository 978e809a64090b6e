import { createRequire } from 'node:module';
import type * as JpegJs from 'jpeg-js';
import type { Pixels } from '../../model/appearance.js';
import type { GreyImage } from '../../world/occupancy.js';
import { checkSize, imageOfRgba, MAX_CELLS } from './pixels.js';

/** The markers of baseline, extended and progressive frames, which state the size. */
const FRAME_MARKERS = [0xffc0, 0xffc1, 0xffc2];
/** Enough for a colour image of MAX_CELLS pixels. */
const MEMORY_LIMIT_MB = 1536;
/** A block of 8 x 8 takes a bit at least. */
const MOST_PIXELS_PER_BYTE = 512;

export function decodeColours(bytes: Buffer): Pixels {
  for (let at = 2; at + 9 <= bytes.length; at += 2 + bytes.readUInt16BE(at + 2)) {
    if (!FRAME_MARKERS.includes(bytes.readUInt16BE(at))) continue;
    const [width, height] = [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
    checkSize(width, height);
    if (width * height > MOST_PIXELS_PER_BYTE * bytes.length) throw new Error('it ends early');
    break;
  }
  // Loaded only now, since every robot's loader comes here by way of its meshes' textures.
  const { decode: decodeJpeg } = createRequire(import.meta.url)('jpeg-js') as typeof JpegJs;
  const image = decodeJpeg(bytes, {
    useTArray: true,
    maxResolutionInMP: MAX_CELLS / 1e6,
    maxMemoryUsageInMB: MEMORY_LIMIT_MB,
  });
  checkSize(image.width, image.height);
  return image;
}

export function decode(bytes: Buffer): GreyImage {
  return imageOfRgba(decodeColours(bytes), false);
}
