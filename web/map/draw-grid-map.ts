// The occupancy grid of SLAM or a map server.
import type { Slots } from '../../src/cockpit/protocol.js';
import { type Palette, packColour } from './palette.js';
import type { Pen } from './pen.js';

/** Phones refuse a larger canvas. */
const MAX_SIDE = 4096;
const OCCUPIED = 50;

export interface GridPicture {
  readonly map: Slots['map'];
  readonly palette: Palette;
  readonly canvas: HTMLCanvasElement;
  /** Cells along the side of a pixel. */
  readonly stride: number;
}

export function pictureGrid(map: Slots['map'], palette: Palette): GridPicture {
  const stride = Math.ceil(Math.max(map.width, map.height, 1) / MAX_SIDE);
  const width = Math.ceil(map.width / stride) || 1;
  const height = Math.ceil(map.height / stride) || 1;
  const colours = Uint32Array.from({ length: 101 }, (_, cell) =>
    packColour(palette.slam, 0.1 + 0.008 * cell),
  );
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < map.height; row++) {
    const start = Math.floor(row / stride) * width;
    for (let column = 0; column < map.width; column++) {
      const cell = map.cells[row * map.width + column];
      if (cell > 100) continue;
      const at = start + Math.floor(column / stride);
      if (cell >= OCCUPIED || pixels[at] === 0) pixels[at] = colours[cell];
    }
  }
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return { map, palette, canvas, stride };
}

export function drawGridMap(pen: Pen, { map, canvas, stride }: GridPicture): void {
  const pixelSize = map.resolution * stride * pen.camera.scale;
  const context = pen.at(map.origin, pixelSize);
  context.imageSmoothingEnabled = pixelSize < 1.5;
  context.imageSmoothingQuality = 'medium';
  context.drawImage(canvas, 0, 0);
}
