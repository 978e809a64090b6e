import type { PackedImage } from './depth-image.js';

/** Pixels along each side. */
const SIZE = 900;
/** A return's semi-axes, along the beam and across it: the least in pixels, and for each pixel out. */
const ALONG = { least: 3, growth: 0.012 };
const ACROSS = { least: 2, growth: 0.036 };

type Fan = Readonly<
  Record<'angle_min' | 'angle_increment' | 'range_max', number> & { ranges: Float32Array }
>;

/** Draws a fan's returns from above, with ahead at the top and the greatest range at the edges. */
export class RadarPacker {
  readonly #image: PackedImage = {
    ...{ height: SIZE, width: SIZE, step: SIZE, encoding: 'mono8', is_bigendian: 0 },
    data: new Uint8Array(),
  };

  constructor(readonly scan: Fan) {}

  pack(): PackedImage {
    const { scan } = this;
    const { ranges } = scan;
    const image = this.#image;
    if (image.data.length === 0) image.data = new Uint8Array(SIZE * SIZE);
    const data = image.data.fill(0);
    for (let beam = 0; beam < ranges.length; beam++) {
      if (!Number.isFinite(ranges[beam])) continue;
      const angle = scan.angle_min + beam * scan.angle_increment;
      const out = ((SIZE / 2) * ranges[beam]) / scan.range_max;
      const right = -Math.sin(angle);
      const down = -Math.cos(angle);
      const x = (SIZE - 1) / 2 + out * right;
      const y = (SIZE - 1) / 2 + out * down;
      const along = Math.max(ALONG.least, ALONG.growth * out);
      const across = Math.max(ACROSS.least, ACROSS.growth * out);
      const reach = Math.max(along, across);
      for (let row = Math.max(Math.ceil(y - reach), 0); row <= y + reach && row < SIZE; row++) {
        for (let at = Math.max(Math.ceil(x - reach), 0); at <= x + reach && at < SIZE; at++) {
          const a = ((at - x) * right + (row - y) * down) / along;
          const b = ((at - x) * down - (row - y) * right) / across;
          if (a * a + b * b <= 1) data[row * SIZE + at] = 255;
        }
      }
    }
    return image;
  }
}
