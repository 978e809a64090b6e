import { InputError } from '../../core/errors.js';
import type { GreyImage } from '../../world/occupancy.js';

/** @limit Maps: Cells. */
export const MAX_CELLS = 50_000_000;

/** The largest 16-bit sample. map_server's decoder widens every sample to this scale first. */
export const FULL_SCALE = 0xffff;

const PER_8_BIT_LEVEL = FULL_SCALE / 0xff;

/** Every decoder calls this on the header's figures, before it allocates anything. */
export function checkSize(width: number, height: number): void {
  if (!(width > 0 && height > 0)) throw new Error(`its size is ${width} x ${height}`);
  if (width * height > MAX_CELLS) {
    throw new InputError(
      `has ${width} x ${height} pixels, and the limit is ${MAX_CELLS / 1e6} million`,
      'Crop it, or scale it down and raise "resolution" to match.',
    );
  }
}

/** The 8-bit luma of 16-bit samples, truncated as in map_server. */
export function luma(red: number, green: number, blue: number): number {
  return (((306 * red + 601 * green + 117 * blue) >> 10) / PER_8_BIT_LEVEL) | 0;
}

/** The luma of three 8-bit samples, starting at `at`. */
export function lumaOfBytes(rgb: Uint8Array, at: number): number {
  const scale = PER_8_BIT_LEVEL;
  return luma(rgb[at] * scale, rgb[at + 1] * scale, rgb[at + 2] * scale);
}

export function imageOfRgba(
  { width, height, data }: { width: number; height: number; data: Uint8Array },
  hasAlpha: boolean,
): GreyImage {
  const grey = new Uint8Array(width * height);
  const translucent = hasAlpha ? new Uint8Array(grey.length) : undefined;
  for (let pixel = 0; pixel < grey.length; pixel++) {
    grey[pixel] = lumaOfBytes(data, 4 * pixel);
    if (translucent && data[4 * pixel + 3] < 0xff) translucent[pixel] = 1;
  }
  return { width, height, grey, translucent };
}
