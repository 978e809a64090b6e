import type { GreyImage } from './occupancy.js';
import type { Mesh } from '../model/shapes.js';

/** A vertex for each pixel, centred on the origin, with the top row at +y and the brightest at `sizeZ`. */
export function terrainMesh(
  { width, height, grey }: GreyImage,
  [sizeX, sizeY, sizeZ]: readonly number[],
): Mesh {
  const brightest = grey.reduce((most, level) => Math.max(most, level), 1);
  const vertices = new Float64Array(3 * width * height);
  const triangles = new Uint32Array(6 * (width - 1) * (height - 1));
  for (let pixel = 0, corner = 0; pixel < grey.length; pixel++) {
    const [column, row] = [pixel % width, Math.floor(pixel / width)];
    vertices[3 * pixel] = sizeX * (column / (width - 1) - 0.5);
    vertices[3 * pixel + 1] = sizeY * (0.5 - row / (height - 1));
    vertices[3 * pixel + 2] = (sizeZ * grey[pixel]) / brightest;
    if (column === 0 || row === 0) continue;
    const above = pixel - width;
    triangles.set([pixel - 1, pixel, above, pixel - 1, above, above - 1], corner);
    corner += 6;
  }
  return { vertices, triangles };
}
