import type { Mesh } from '../model/shapes.js';
import type { Bounds } from './scene.js';

/** A box along the world's axes, in metres. An empty one has each minimum above its maximum. */
export interface Box extends Bounds {
  readonly minZ: number;
  readonly maxZ: number;
}

/** The least and the greatest of every `stride`th value. */
function findSpan(lists: readonly ArrayLike<number>[], first: number, stride: number): number[] {
  let [least, most] = [Infinity, -Infinity];
  for (const values of lists) {
    for (let i = first; i < values.length; i += stride) {
      least = Math.min(least, values[i]);
      most = Math.max(most, values[i]);
    }
  }
  return [least, most];
}

export function boxOfMeshes(meshes: readonly Mesh[]): Box {
  const lists = meshes.map(({ vertices }) => vertices);
  const [[minX, maxX], [minY, maxY], [minZ, maxZ]] = [0, 1, 2].map((i) => findSpan(lists, i, 3));
  return { minX, minY, minZ, maxX, maxY, maxZ };
}

/** Without walls, the origin. */
export function boundsOfWalls(walls: Float64Array): Bounds {
  const lists = [walls.length > 0 ? walls : [0, 0]];
  const [[minX, maxX], [minY, maxY]] = [0, 1].map((i) => findSpan(lists, i, 2));
  return { minX, minY, maxX, maxY };
}

export function joinBounds(a: Bounds, b: Bounds): Bounds {
  return {
    minX: Math.min(a.minX, b.minX),
    minY: Math.min(a.minY, b.minY),
    maxX: Math.max(a.maxX, b.maxX),
    maxY: Math.max(a.maxY, b.maxY),
  };
}

export function widen({ minX, minY, maxX, maxY }: Bounds, margin: number): Bounds {
  return { minX: minX - margin, minY: minY - margin, maxX: maxX + margin, maxY: maxY + margin };
}
