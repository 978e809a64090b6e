import { hashPoint } from './point-hash.js';
import type { Mesh } from '../model/shapes.js';

/** Metres. A shadow that is thinner than this is a line. */
const THIN = 1e-5;

/** Edges that cancel when they run between the same points in opposite senses. */
class EdgeSum {
  /** Each edge is filed under 52 bits of hash, as x1, y1, x2, y2 and how often it runs that way. */
  readonly #edges = new Map<number, number[]>();

  add(x1: number, y1: number, x2: number, y2: number, times: number): void {
    if (x1 > x2 || (x1 === x2 && y1 > y2)) return this.add(x2, y2, x1, y1, -times);
    const key = hashPoint(x1, y1, x2 + y2) * 2 ** 20 + (hashPoint(x2, y2, x1 - y1) >>> 12);
    const edge = this.#edges.get(key);
    if (!edge) this.#edges.set(key, [x1, y1, x2, y2, times]);
    else if ((edge[4] += times) === 0) this.#edges.delete(key);
  }

  appendTo(walls: number[]): void {
    for (const [x1, y1, x2, y2] of this.#edges.values()) walls.push(x1, y1, x2, y2);
  }
}

/** Puts in `shadow` the x, y of a triangle's part between two heights, and returns their count. */
function clip(
  { vertices, triangles }: Mesh,
  first: number,
  low: number,
  high: number,
  shadow: Float64Array,
): number {
  let length = 0;
  for (let corner = 0; corner < 3; corner++) {
    const from = 3 * triangles[first + corner];
    const to = 3 * triangles[first + ((corner + 1) % 3)];
    if (vertices[from + 2] >= low && vertices[from + 2] <= high) {
      shadow[length++] = vertices[from];
      shadow[length++] = vertices[from + 1];
    }
    // Working from the lower end gives the two triangles of an edge the very same point.
    const rises = vertices[from + 2] < vertices[to + 2];
    const foot = rises ? from : to;
    const head = rises ? to : from;
    for (let cut = 0; cut < 2; cut++) {
      const z = (cut === 0) === rises ? low : high;
      if (z <= vertices[foot + 2] || z >= vertices[head + 2]) continue;
      const share = (z - vertices[foot + 2]) / (vertices[head + 2] - vertices[foot + 2]);
      shadow[length++] = vertices[foot] + share * (vertices[head] - vertices[foot]);
      shadow[length++] = vertices[foot + 1] + share * (vertices[head + 1] - vertices[foot + 1]);
    }
  }
  return length;
}

function addShadow(shadow: Float64Array, length: number, edges: EdgeSum, lines: number[]): void {
  let [area, longest, start, end] = [0, 0, 0, 0];
  for (let i = 0; i < length; i += 2) {
    for (let j = i + 2; j < length; j += 2) {
      const square = (shadow[j] - shadow[i]) ** 2 + (shadow[j + 1] - shadow[i + 1]) ** 2;
      if (square > longest) [longest, start, end] = [square, i, j];
    }
    if (i < 4) continue;
    area +=
      (shadow[i - 2] - shadow[0]) * (shadow[i + 1] - shadow[1]) -
      (shadow[i] - shadow[0]) * (shadow[i - 1] - shadow[1]);
  }
  if (longest === 0) return;
  if (Math.abs(area) < THIN * Math.sqrt(longest)) {
    lines.push(shadow[start], shadow[start + 1], shadow[end], shadow[end + 1]);
    return;
  }
  for (let i = 0; i < length; i += 2) {
    const next = (i + 2) % length;
    edges.add(shadow[i], shadow[i + 1], shadow[next], shadow[next + 1], Math.sign(area));
  }
}

/**
 * Walls that include the outline of the shadow, from straight above, of all that lies between two
 * heights. Every triangle's shadow is walked counter-clockwise, so edges within a surface cancel.
 */
export function shadowEdges(meshes: readonly Mesh[], low: number, high: number): number[] {
  const walls: number[] = [];
  const shadow = new Float64Array(18);
  for (const mesh of meshes) {
    const edges = new EdgeSum();
    for (let first = 0; first < mesh.triangles.length; first += 3) {
      const length = clip(mesh, first, low, high, shadow);
      if (length > 2) addShadow(shadow, length, edges, walls);
    }
    edges.appendTo(walls);
  }
  return walls;
}
