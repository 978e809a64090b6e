// Triangles in space, and the nearest point of one.
import { mergeMeshes } from './mesh.js';
import type { Mesh } from '../model/shapes.js';

/** Triangles that share a box. Those that a file lists together mostly lie together. */
const BATCH = 32;

/** A sphere, and the triangles that may reach into it. */
export class NearbyTriangles {
  readonly centre = new Float64Array(3).fill(NaN);
  range = 0.5;
  /** The first `count` are their numbers, rising. */
  items = new Int32Array(BATCH);
  count = 0;
}

export class TriangleSet {
  /** Nine numbers for each. */
  readonly #corners: Float64Array;
  /** For each batch: the least x, y and z, and then the greatest. */
  readonly #boxes: Float64Array;
  readonly #nearest = new Float64Array(3);

  constructor(meshes: readonly Mesh[]) {
    const { vertices, triangles } = mergeMeshes(meshes);
    const corners = new Float64Array(3 * triangles.length);
    const boxes = new Float64Array(6 * Math.ceil(triangles.length / 3 / BATCH));
    for (let i = 0; i < boxes.length; i++) boxes[i] = i % 6 < 3 ? Infinity : -Infinity;
    for (let i = 0; i < corners.length; i++) {
      const at = 6 * Math.floor(i / 9 / BATCH) + (i % 3);
      corners[i] = vertices[3 * triangles[Math.floor(i / 3)] + (i % 3)];
      boxes[at] = Math.min(boxes[at], corners[i]);
      boxes[at + 3] = Math.max(boxes[at + 3], corners[i]);
    }
    this.#corners = corners;
    this.#boxes = boxes;
  }

  collect(near: NearbyTriangles): void {
    const { centre, range } = near;
    const boxes = this.#boxes;
    const nearest = this.#nearest;
    near.count = 0;
    for (let batch = 0; 6 * batch < boxes.length; batch++) {
      let apart = 0;
      for (let i = 0, at = 6 * batch; i < 3; i++, at++)
        apart = Math.max(apart, boxes[at] - centre[i], centre[i] - boxes[at + 3]);
      if (!(apart <= range)) continue;
      const end = Math.min(BATCH * (batch + 1), this.#corners.length / 9);
      for (let triangle = BATCH * batch; triangle < end; triangle++) {
        this.findNearest(triangle, centre, nearest);
        let square = 0;
        for (let i = 0; i < 3; i++) square += (nearest[i] - centre[i]) ** 2;
        if (!(square <= range * range)) continue;
        if (near.count === near.items.length) {
          const more = new Int32Array(2 * near.count);
          more.set(near.items);
          near.items = more;
        }
        near.items[near.count++] = triangle;
      }
    }
  }

  /** Writes the point of a triangle that is nearest to another. One with no area may give NaN. */
  findNearest(triangle: number, point: Float64Array, out: Float64Array): void {
    const corners = this.#corners;
    const at = 9 * triangle;
    // Products of the edges u and v from the first corner, and of the way p to the point.
    let uu = 0;
    let uv = 0;
    let vv = 0;
    let up = 0;
    let vp = 0;
    for (let i = 0; i < 3; i++) {
      const u = corners[at + 3 + i] - corners[at + i];
      const v = corners[at + 6 + i] - corners[at + i];
      const p = point[i] - corners[at + i];
      uu += u * u;
      uv += u * v;
      vv += v * v;
      up += u * p;
      vp += v * p;
    }
    let s = (vv * up - uv * vp) / (uu * vv - uv * uv);
    let t = (uu * vp - uv * up) / (uu * vv - uv * uv);
    if (!(s >= 0 && t >= 0 && s + t <= 1)) {
      let least = Infinity;
      for (let edge = 0; edge < 3; edge++) {
        const along =
          edge === 0 ? up / uu : edge === 1 ? vp / vv : (vp - up + uu - uv) / (uu - 2 * uv + vv);
        const share = Math.min(Math.max(along, 0), 1);
        const a = edge === 0 ? share : edge === 1 ? 0 : 1 - share;
        const b = edge === 0 ? 0 : share;
        const square = a * (a * uu + 2 * b * uv - 2 * up) + b * (b * vv - 2 * vp);
        if (!(square < least)) continue;
        least = square;
        s = a;
        t = b;
      }
    }
    for (let i = 0; i < 3; i++)
      out[i] = (1 - s - t) * corners[at + i] + s * corners[at + 3 + i] + t * corners[at + 6 + i];
  }
}

const shared = new WeakMap<Mesh, TriangleSet>();

export function sharedTriangles(mesh: Mesh): TriangleSet {
  let triangles = shared.get(mesh);
  if (!triangles) shared.set(mesh, (triangles = new TriangleSet([mesh])));
  return triangles;
}
