// A concave world is streamed. MuJoCo holds a small pool of triangles, and before each tick those
// near anything that moves are written into it, so the cost does not grow with the world.
import type { Mesh } from '../../model/shapes.js';
import { buildBvh, type Bvh, MAX_DEPTH, NODE } from '../../raycast/js/bvh.js';
import { mergeMeshes } from '../../world/mesh.js';
import type { Arrays } from './arrays.js';
import { MEETS_TRIANGLES, tag } from './geoms.js';

/** @limit Rigid physics: Triangles of a concave world that are within reach of moving bodies at once. */
export const MAX_POOL = 8192;
const LEAST_POOL = 16;
/** Metres. Unused triangles wait here. */
const PARKED = -1e4;
/** The triangles' half thickness: metres at the least, and seconds of travel. Thinner ones are pierced. */
const RADIUS = { least: 0.004, travel: 0.01 };
/** Metres. A triangle this close to the floor's plane is left to that. */
const IN_FLOOR = 1e-5;

/** A box round a geom, in the world. */
export class Probe {
  /** Its centre, then a quaternion. */
  readonly pose = new Float64Array(7);
  readonly half = new Float64Array(3);
  /** Whether the geom is the sphere inside it. */
  isRound = false;
}

const axes = new Float64Array(9);
const bounds = new Float64Array(6);
const corners = new Float64Array(9);
const normal = new Float64Array(3);
const stack = new Int32Array(MAX_DEPTH + 1);

/** Writes the unit normal of `corners`. False if they are in a line. */
function findNormal(): boolean {
  const c = corners;
  normal[0] = (c[4] - c[1]) * (c[8] - c[2]) - (c[5] - c[2]) * (c[7] - c[1]);
  normal[1] = (c[5] - c[2]) * (c[6] - c[0]) - (c[3] - c[0]) * (c[8] - c[2]);
  normal[2] = (c[3] - c[0]) * (c[7] - c[1]) - (c[4] - c[1]) * (c[6] - c[0]);
  const length = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
  for (let i = 0; i < 3; i++) normal[i] /= length;
  return length > 1e-12;
}

/** Writes the probe's axes, and the box along the world's axes that holds it. */
function measureProbe({ pose, half, isRound }: Probe): void {
  const x = isRound ? 0 : pose[3];
  const y = isRound ? 0 : pose[4];
  const z = isRound ? 0 : pose[5];
  const w = pose[6];
  axes[0] = 1 - 2 * (y * y + z * z);
  axes[1] = 2 * (x * y + w * z);
  axes[2] = 2 * (x * z - w * y);
  axes[3] = 2 * (x * y - w * z);
  axes[4] = 1 - 2 * (x * x + z * z);
  axes[5] = 2 * (y * z + w * x);
  axes[6] = 2 * (x * z + w * y);
  axes[7] = 2 * (y * z - w * x);
  axes[8] = 1 - 2 * (x * x + y * y);
  for (let i = 0; i < 3; i++) {
    const reach =
      Math.abs(axes[i]) * half[0] +
      Math.abs(axes[3 + i]) * half[1] +
      Math.abs(axes[6 + i]) * half[2];
    bounds[i] = pose[i] - reach;
    bounds[3 + i] = pose[i] + reach;
  }
}

function isInBounds(boxes: Float32Array, at: number): boolean {
  for (let i = 0; i < 3; i++)
    if (boxes[at + i] > bounds[3 + i] || boxes[at + 3 + i] < bounds[i]) return false;
  return true;
}

/** Which side of `corners` the probe is on, as 1 or -1, or 0 if an axis or their plane parts the two. */
function findSide({ pose, half, isRound }: Probe): number {
  if (!findNormal()) return 0;
  let reach = 0;
  for (let axis = 0; axis < 3; axis++) {
    const x = axes[3 * axis];
    const y = axes[3 * axis + 1];
    const z = axes[3 * axis + 2];
    const middle = x * pose[0] + y * pose[1] + z * pose[2];
    const a = x * corners[0] + y * corners[1] + z * corners[2] - middle;
    const b = x * corners[3] + y * corners[4] + z * corners[5] - middle;
    const c = x * corners[6] + y * corners[7] + z * corners[8] - middle;
    if (Math.min(a, b, c) > half[axis] || Math.max(a, b, c) < -half[axis]) return 0;
    reach += half[axis] * Math.abs(x * normal[0] + y * normal[1] + z * normal[2]);
  }
  let ahead = 0;
  for (let i = 0; i < 3; i++) ahead += normal[i] * (pose[i] - corners[i]);
  if (Math.abs(ahead) > (isRound ? half[0] : reach)) return 0;
  return ahead < 0 ? -1 : 1;
}

export function writePool(size: number): string {
  if (size === 0) return '';
  const point = Array.from({ length: size }, (_, i) => [
    i,
    0,
    PARKED,
    i + 0.5,
    0,
    PARKED,
    i,
    0.5,
    PARKED,
  ]);
  const element = Array.from({ length: 3 * size }, (_, i) => i);
  return tag(
    'flexcomp',
    {
      name: 'pool',
      type: 'direct',
      dim: 2,
      rigid: true,
      radius: RADIUS.least,
      point: point.flat(),
      element,
    },
    tag('contact', {
      selfcollide: 'none',
      contype: 0,
      conaffinity: MEETS_TRIANGLES,
      solref: '0.01 1',
    }),
  );
}

export class TrianglePool {
  /** Of those gathered since `clear`. It counts on past `MAX_POOL`. */
  count = 0;
  /** M/s, of the fastest body that gathered any. */
  speed = 0;

  readonly #mesh: Mesh;
  readonly #items: Float32Array;
  readonly #faces: Int32Array;
  readonly #tree: Bvh;
  /** Each one's face, or its complement if it was met from behind. */
  readonly #gathered = new Int32Array(MAX_POOL);
  /** By face: bits for the sides from which it has been gathered. */
  readonly #sides: Uint8Array;

  constructor(meshes: readonly Mesh[], floor: number) {
    this.#mesh = mergeMeshes(meshes);
    const faces = this.#mesh.triangles.length / 3;
    const items = new Float32Array(NODE * faces);
    this.#faces = new Int32Array(items.buffer);
    this.#sides = new Uint8Array(faces);
    let at = 0;
    for (let face = 0; face < faces; face++) {
      this.#readCorners(face);
      if (Math.max(corners[2], corners[5], corners[8]) < floor + IN_FLOOR && face > 0) continue;
      for (let i = 0; i < 3; i++) {
        items[at + i] = Math.min(corners[i], corners[3 + i], corners[6 + i]);
        items[at + 3 + i] = Math.max(corners[i], corners[3 + i], corners[6 + i]);
        items[at + 7] = Math.max(items[at + 7], items[at + 3 + i] - items[at + i]);
      }
      this.#faces[at + 6] = face;
      at += NODE;
    }
    this.#items = items.subarray(0, at);
    this.#tree = buildBvh(this.#items);
  }

  /** Of the pool that holds what was gathered. It depends on nothing else, so a restored run repeats. */
  get size(): number {
    return this.count && Math.max(LEAST_POOL, 2 ** Math.ceil(Math.log2(this.count)));
  }

  clear(): void {
    for (let i = 0; i < Math.min(this.count, MAX_POOL); i++) {
      const face = this.#gathered[i];
      this.#sides[face < 0 ? ~face : face] = 0;
    }
    this.count = this.speed = 0;
  }

  /** Returns whether any triangle is near. */
  gather(probe: Probe): boolean {
    const { boxes, links } = this.#tree;
    let isNear = false;
    measureProbe(probe);
    stack[0] = 0;
    for (let depth = 1; depth > 0;) {
      const at = NODE * stack[--depth];
      if (!isInBounds(boxes, at)) continue;
      if (links[at + 6] < 0) {
        stack[depth++] = ~links[at + 6];
        stack[depth++] = ~links[at + 6] + 1;
        continue;
      }
      for (let item = NODE * links[at + 6]; item < NODE * links[at + 7]; item += NODE) {
        if (!isInBounds(this.#items, item)) continue;
        const face = this.#faces[item + 6];
        this.#readCorners(face);
        const side = findSide(probe);
        const bit = side < 0 ? 2 : side;
        isNear ||= side !== 0;
        if (side === 0 || this.#sides[face] & bit || this.count++ >= MAX_POOL) continue;
        this.#sides[face] |= bit;
        this.#gathered[this.count - 1] = side < 0 ? ~face : face;
      }
    }
    return isNear;
  }

  /**
   * Each triangle is sunk by its half thickness, so that its surface stays where it was. A steep one
   * is lowered as well, or its rounded edge would stand above the top of a step.
   */
  write({ flex_vert: out, flex_radius: radii }: Arrays): void {
    const radius = (radii[0] = Math.max(RADIUS.least, RADIUS.travel * this.speed));
    for (let slot = 0; slot < this.count; slot++) {
      const face = this.#gathered[slot];
      this.#readCorners(face < 0 ? ~face : face);
      findNormal();
      const side = face < 0 ? -1 : 1;
      const up = side * normal[2];
      const sunk = up < 0 ? radius : radius / (1 + up);
      for (let i = 0; i < 9; i++) out[9 * slot + i] = corners[i] - side * sunk * normal[i % 3];
      for (let i = 2; i < 9; i += 3) out[9 * slot + i] -= up < 0 ? sunk * (1 + up) : sunk;
    }
    for (let slot = this.count; 9 * slot < out.length; slot++) {
      out.fill(PARKED, 9 * slot, 9 * slot + 9);
      out[9 * slot + 3] = out[9 * slot + 7] = PARKED + 1;
    }
  }

  #readCorners(face: number): void {
    const { vertices, triangles } = this.#mesh;
    for (let corner = 0; corner < 3; corner++)
      for (let i = 0; i < 3; i++)
        corners[3 * corner + i] = vertices[3 * triangles[3 * face + corner] + i];
  }
}
