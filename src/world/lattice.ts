import type { Mesh } from '../model/shapes.js';

/** Points on the floor, numbered row by row from the first, which is at x, y. */
export interface Lattice {
  readonly x: number;
  readonly y: number;
  readonly columns: number;
  readonly rows: number;
  readonly step: number;
}

/** Metres. An odd shift keeps points off the edges of shapes with round sizes, where two triangles meet. */
const NUDGE_X = 1.2345e-6;
const NUDGE_Y = 0.7071e-6;

/** Reports each place where the upright line through a point of the lattice meets a triangle. */
export function forEachCrossing(
  { vertices, triangles }: Mesh,
  { x, y, columns, rows, step }: Lattice,
  visit: (point: number, z: number, triangle: number) => void,
): void {
  const left = x + NUDGE_X;
  const bottom = y + NUDGE_Y;
  for (let first = 0; first < triangles.length; first += 3) {
    const a = 3 * triangles[first];
    const b = 3 * triangles[first + 1];
    const c = 3 * triangles[first + 2];
    const ax = (vertices[a] - left) / step;
    const ay = (vertices[a + 1] - bottom) / step;
    const bx = (vertices[b] - left) / step;
    const by = (vertices[b + 1] - bottom) / step;
    const cx = (vertices[c] - left) / step;
    const cy = (vertices[c + 1] - bottom) / step;
    const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
    if (area === 0) continue;
    const firstColumn = Math.max(0, Math.ceil(Math.min(ax, bx, cx)));
    const lastColumn = Math.min(columns - 1, Math.max(ax, bx, cx));
    const lastRow = Math.min(rows - 1, Math.max(ay, by, cy));
    for (let row = Math.max(0, Math.ceil(Math.min(ay, by, cy))); row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const ofB = ((column - ax) * (cy - ay) - (cx - ax) * (row - ay)) / area;
        const ofC = ((bx - ax) * (row - ay) - (column - ax) * (by - ay)) / area;
        if (ofB < 0 || ofC < 0 || ofB + ofC > 1) continue;
        const z = (1 - ofB - ofC) * vertices[a + 2] + ofB * vertices[b + 2] + ofC * vertices[c + 2];
        visit(row * columns + column, z, first / 3);
      }
    }
  }
}
