import type { Image } from '../../runtime/messages.js';
import type { Slots } from '../protocol.js';

/** Pixels across and down. The panel is no larger. */
const MAX_SIZE = 320;

/** By encoding: the bytes of a pixel, and where its red, green and blue are. */
const LAYOUTS: Partial<Record<string, readonly number[]>> = {
  rgb8: [3, 0, 1, 2],
  bgr8: [3, 2, 1, 0],
  rgba8: [4, 0, 1, 2],
  bgra8: [4, 2, 1, 0],
  mono8: [1, 0, 0, 0],
};

/** Undefined for an image that is no picture, such as one of depths. */
export function thumbnail({ data, step, encoding, ...size }: Image): Slots['image'] | undefined {
  const layout = LAYOUTS[encoding];
  if (!layout || size.width * size.height === 0) return undefined;
  const stride = Math.ceil(Math.max(size.width, size.height) / MAX_SIZE);
  const [width, height] = [Math.ceil(size.width / stride), Math.ceil(size.height / stride)];
  const rgba = new Uint8Array(4 * width * height).fill(255);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 4) {
      const from = stride * (row * step + column * layout[0]);
      for (let i = 0; i < 3; i++) rgba[at + i] = data[from + layout[1 + i]];
    }
  }
  return { width, height, rgba };
}
