// Packs a pattern, bodies and scans into the structures that shader.ts declares.
import type { RayPattern } from '../../model/ray-pattern.js';
import { type CastExtras, NO_HIT, POSE_STRIDE, scanCount } from '../caster.js';
import { setAxes } from '../js/frame.js';
import { type MovingSet, PLACEMENT_STRIDE } from '../moving-objects.js';
import { rayCount, rayDirections, rayOrigins } from '../pattern.js';

/** Words of four bytes in a PatternRay, and in a Body. */
const RAY_WORDS = 8;
const BODY_WORDS = 16;
export const SCAN_WORDS = 20;
/** Rays that follow each other are cast side by side, so they come from a band of this many rows. */
const BAND_ROWS = 4;

/** A tree in a buffer. */
export interface StoredTree {
  /** Where its nodes, leaves and labels start, in units of 16 bytes. */
  readonly starts: readonly number[];
  /** The point that its coordinates are measured from, and how far they reach. */
  readonly ball: Float64Array;
}

/** One array, seen as both kinds of word. */
class Words {
  readonly integers: Uint32Array<ArrayBuffer>;
  readonly floats: Float32Array;

  constructor(length: number) {
    this.integers = new Uint32Array(length);
    this.floats = new Float32Array(this.integers.buffer);
  }

  setPlace(at: number, point: ArrayLike<number>, from: number, word: number, number: number): void {
    for (let axis = 0; axis < 3; axis++) {
      const metres = Math.round(point[from + axis]);
      this.integers[at + axis] = metres;
      this.floats[at + 4 + axis] = point[from + axis] - metres;
    }
    this.integers[at + 3] = word;
    this.floats[at + 7] = number;
  }
}

export function packPattern(pattern: RayPattern): Uint32Array<ArrayBuffer> {
  const { rows, columns } = pattern;
  const [directions, origins] = [rayDirections(pattern), rayOrigins(pattern)];
  const { integers, floats } = new Words(RAY_WORDS * rayCount(pattern));
  for (let top = 0, at = 0; top < rows; top += BAND_ROWS) {
    for (let column = 0; column < columns; column++) {
      for (let row = top; row < Math.min(rows, top + BAND_ROWS); row++, at += RAY_WORDS) {
        const ray = row * columns + column;
        for (let axis = 0; axis < 3; axis++) {
          floats[at + axis] = directions[3 * ray + axis];
          floats[at + 4 + axis] = origins[(3 * ray + axis) % origins.length];
        }
        integers[at + 3] = ray;
        floats[at + 7] = column / columns;
      }
    }
  }
  return integers;
}

interface Placed {
  /** The middle of its ball in the world. */
  readonly centre: number[];
  readonly tree: StoredTree;
  /** Where it starts in the placements. */
  readonly at: number;
}

function placeByGroup(moving: MovingSet, trees: readonly StoredTree[]): Map<number, Placed[]> {
  const { placements, groups, count } = moving;
  const byGroup = new Map<number, Placed[]>();
  const axes = new Float64Array(9);
  for (let i = 0, at = 0; i < count; i++, at += PLACEMENT_STRIDE) {
    const tree = trees[placements[at + 1]];
    const [x, y, z] = tree.ball;
    setAxes(axes, placements, at + 2);
    const centre = [0, 1, 2].map(
      (axis) =>
        placements[at + 2 + axis] + axes[axis] * x + axes[3 + axis] * y + axes[6 + axis] * z,
    );
    if (!centre.every(Number.isFinite)) {
      throw new RangeError('A pose needs a finite position and a quaternion.');
    }
    const group = groups?.[i] ?? 0;
    if (!byGroup.get(group)?.push({ centre, tree, at })) byGroup.set(group, [{ centre, tree, at }]);
  }
  return byGroup;
}

export interface PackedBodies {
  readonly words: Uint32Array<ArrayBuffer>;
  /** The entry of the ball around each group. */
  readonly groups: ReadonlyMap<number, number>;
}

/** The fixed scene, and then for each group a binary tree of balls, each before those inside it. */
export function packBodies(
  fixed: StoredTree,
  moving: MovingSet,
  trees: readonly StoredTree[],
): PackedBodies {
  const words = new Words(BODY_WORDS * (1 + 2 * moving.count));
  words.setPlace(0, fixed.ball, 0, 0, 0);
  words.floats[11] = 1;
  words.integers.set(fixed.starts, 12);
  let entries = 1;

  const add = (bodies: Placed[]): void => {
    const at = BODY_WORDS * entries++;
    const [low, high] = [[...bodies[0].centre], [...bodies[0].centre]];
    let radius = 0;
    for (const { centre, tree } of bodies) {
      radius = Math.max(radius, tree.ball[3]);
      for (let axis = 0; axis < 3; axis++) {
        low[axis] = Math.min(low[axis], centre[axis]);
        high[axis] = Math.max(high[axis], centre[axis]);
      }
    }
    const size = high.map((end, axis) => end - low[axis]);
    const middle = low.map((start, axis) => start + size[axis] / 2);
    if (bodies.length === 1) {
      const [{ tree, at: from }] = bodies;
      words.floats.set(moving.placements.subarray(from + 5, from + PLACEMENT_STRIDE), at + 8);
      words.integers.set([...tree.starts, moving.placements[from]], at + 12);
    } else {
      words.integers[at + 12] = NO_HIT;
      const axis = size.indexOf(Math.max(...size));
      const below = bodies.filter(({ centre }) => centre[axis] < middle[axis]);
      const above = bodies.filter(({ centre }) => centre[axis] >= middle[axis]);
      add(below.length > 0 ? below : above.splice(0, above.length >> 1));
      add(above);
    }
    words.setPlace(at, middle, 0, entries, 1.001 * (Math.hypot(...size) / 2 + radius));
  };

  const groups = new Map<number, number>();
  for (const [group, bodies] of placeByGroup(moving, trees)) {
    groups.set(group, entries);
    add(bodies);
  }
  return { words: words.integers, groups };
}

export function packScans(
  poses: Float64Array,
  extras: CastExtras,
  ignore: number,
  { groups }: PackedBodies,
): Uint32Array<ArrayBuffer> {
  const scans = scanCount(poses, extras);
  const words = new Words(SCAN_WORDS * scans);
  const length = (from: number): number =>
    Math.hypot(poses[from + 3], poses[from + 4], poses[from + 5], poses[from + 6]);
  for (let scan = 0, at = 0; scan < scans; scan++, at += SCAN_WORDS) {
    const start = POSE_STRIDE * scan * (extras.sweep ? 2 : 1);
    const end = extras.sweep ? start + POSE_STRIDE : start;
    const [startLength, endLength] = [length(start), length(end)];
    let cosine = 0;
    for (let i = 3; i < POSE_STRIDE; i++)
      cosine += (poses[start + i] * poses[end + i]) / (startLength * endLength);
    const angle = extras.sweep ? Math.max(1e-6, Math.acos(Math.min(1, Math.abs(cosine)))) : 0;
    words.setPlace(at, poses, start, extras.ignore?.[scan] ?? ignore, angle);
    for (let i = 0; i < 4; i++) {
      words.floats[at + 8 + i] = poses[start + 3 + i] / startLength;
      words.floats[at + 12 + i] = poses[end + 3 + i] / (cosine < 0 ? -endLength : endLength);
    }
    for (let axis = 0; axis < 3; axis++)
      words.floats[at + 16 + axis] = poses[end + axis] - poses[start + axis];
    words.integers[at + 19] = groups.get(extras.groups?.[scan] ?? 0) ?? 0;
  }
  return words.integers;
}
