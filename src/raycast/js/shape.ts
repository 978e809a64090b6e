import type { Mesh } from '../../model/shapes.js';
import type { Scene } from '../../world/scene.js';
import { buildBvh, type Bvh, NODE } from './bvh.js';
import { sharedArray } from './shared.js';

/**
 * Triangles reach past their edges by this share of their size. It is far more than doubles round
 * by, so no ray slips between neighbours.
 */
export const OVERLAP = 1e-8;
/** Metres. A ray that starts this near to a triangle's plane does not see the triangle. */
export const IN_PLANE = 1e-9;

/** Meshes made ready for casting, in shared memory. Triangles are in the order of the leaves. */
export interface Shape extends Bvh {
  /** Boxes and vertices are measured from here, so that floats hold them well anywhere. */
  readonly centre: Float64Array;
  /** No vertex is further than this from the origin of the meshes' own frame. */
  readonly radius: number;
  readonly vertices: Float64Array;
  /** For each triangle, where its three corners start in `vertices`. */
  readonly corners: Int32Array;
  /** For each triangle, its number when those of all the meshes are counted through. */
  readonly numbers: Int32Array;
  /** For each mesh, the number of its first triangle. */
  readonly firsts: Int32Array;
}

/** The mesh that holds the triangle with this number. */
export function meshOf({ firsts }: Shape, number: number): number {
  let mesh = 0;
  for (let left = firsts.length; left > 1; left -= left >> 1) {
    if (firsts[mesh + (left >> 1)] <= number) mesh += left >> 1;
  }
  return mesh;
}

/** Moves the vertices so that they lie around the origin, and returns where their middle was. */
function recentre(vertices: Float64Array): Float64Array {
  return new Float64Array(3).map((_, axis) => {
    let low = Infinity;
    let high = -Infinity;
    for (let at = axis; at < vertices.length; at += 3) {
      if (vertices[at] < low) low = vertices[at];
      if (vertices[at] > high) high = vertices[at];
    }
    const middle = Math.round((low + high) / 2);
    for (let at = axis; at < vertices.length; at += 3) vertices[at] -= middle;
    return middle;
  });
}

function hasArea(vertices: Float64Array, a: number, b: number, c: number): boolean {
  let area = 0;
  let size = 0;
  for (let i = 0, j = 2; i < 3; j = i++) {
    const ab = vertices[b + i] - vertices[a + i];
    const ac = vertices[c + i] - vertices[a + i];
    area += Math.abs(
      ab * (vertices[c + j] - vertices[a + j]) - ac * (vertices[b + j] - vertices[a + j]),
    );
    size += ab * ab + ac * ac;
  }
  return area > 1e-12 * size;
}

/** An item of a BVH for each triangle that has an area, with the triangle's number as its integer. */
function itemsOf(vertices: Float64Array, corners: Int32Array): Int32Array {
  const items = new Float32Array((NODE * corners.length) / 3);
  const words = new Int32Array(items.buffer);
  let at = 0;
  for (let number = 0; 3 * number < corners.length; number++) {
    const a = corners[3 * number];
    const b = corners[3 * number + 1];
    const c = corners[3 * number + 2];
    if (!hasArea(vertices, a, b, c)) continue;
    for (let i = 0; i < 3; i++) {
      const low = Math.min(vertices[a + i], vertices[b + i], vertices[c + i]);
      const high = Math.max(vertices[a + i], vertices[b + i], vertices[c + i]);
      // Covers the overlap, and the rounding to floats.
      const margin = 2e-7 * (Math.abs(low) + Math.abs(high)) + 1e-7;
      items[at + i] = low - margin;
      items[at + i + 3] = high + margin;
      items[at + 7] = Math.max(items[at + 7], high - low);
    }
    words[at + 6] = number;
    at += NODE;
  }
  return words.subarray(0, at);
}

/** Undefined if there is nothing that a ray could hit. */
export function buildShape(meshes: readonly Mesh[]): Shape | undefined {
  const total = (part: 'vertices' | 'triangles'): number =>
    meshes.reduce((n, mesh) => n + mesh[part].length, 0);
  const vertices = sharedArray(Float64Array, total('vertices'));
  const given = new Int32Array(total('triangles'));
  const firsts = sharedArray(Int32Array, meshes.length);
  for (let mesh = 0, vertex = 0, corner = 0; mesh < meshes.length; mesh++) {
    const { triangles } = meshes[mesh];
    firsts[mesh] = corner / 3;
    for (let i = 0; i < triangles.length; i++) given[corner++] = vertex + 3 * triangles[i];
    vertices.set(meshes[mesh].vertices, vertex);
    vertex += meshes[mesh].vertices.length;
  }
  const centre = recentre(vertices);
  const items = itemsOf(vertices, given);
  if (items.length === 0) return undefined;
  const { boxes, links } = buildBvh(new Float32Array(items.buffer, 0, items.length));
  const numbers = sharedArray(Int32Array, items.length / NODE);
  const corners = sharedArray(Int32Array, 3 * numbers.length);
  for (let triangle = 0; triangle < numbers.length; triangle++) {
    numbers[triangle] = items[NODE * triangle + 6];
    for (let i = 0; i < 3; i++) corners[3 * triangle + i] = given[3 * numbers[triangle] + i];
  }
  const radius = Math.hypot(
    ...centre.map((mid, i) => Math.max(-mid - boxes[i], mid + boxes[i + 3])),
  );
  return { boxes, links, centre, radius, vertices, corners, numbers, firsts };
}

/** Two triangles for each wall. */
export function wallMesh({ walls, wallHeight }: Scene): Mesh {
  const vertices = new Float64Array(3 * walls.length);
  const triangles = new Uint32Array(1.5 * walls.length);
  for (let at = 0; at < walls.length; at += 4) {
    const [x1, y1, x2, y2] = walls.subarray(at, at + 4);
    vertices.set([x1, y1, 0, x2, y2, 0, x2, y2, wallHeight, x1, y1, wallHeight], 3 * at);
    triangles.set([at, at + 1, at + 2, at, at + 2, at + 3], 1.5 * at);
  }
  return { vertices, triangles };
}
