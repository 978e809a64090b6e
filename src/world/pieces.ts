import { STEP_OVER } from './obstacles.js';
import { weld } from './mesh.js';
import { mix } from './point-hash.js';
import type { Mesh } from '../model/shapes.js';

/** A set of triangles that hang together. */
export class Piece {
  readonly min = [Infinity, Infinity, Infinity];
  readonly max = [-Infinity, -Infinity, -Infinity];
  /** 0 if every edge above the floor has two triangles. A crate without a bottom is closed too. */
  openings = 0;
  /** Cubic metres over z = 0, and negative if the faces look inwards. */
  volume = 0;

  /** @param id Scrambled bits, never 0. */
  constructor(readonly id: number) {}
}

export interface SplitMesh extends Mesh {
  readonly pieces: readonly Piece[];
  findPiece(triangle: number): Piece;
}

/** For each vertex, the one that stands for all those joined to it. */
function findRoots({ vertices, triangles }: Mesh): Uint32Array {
  const parents = new Uint32Array(vertices.length / 3).map((_, vertex) => vertex);
  const findRoot = (vertex: number): number => {
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (let corner = 0; corner < triangles.length; corner++) {
    parents[findRoot(triangles[corner])] = findRoot(triangles[corner - (corner % 3)]);
  }
  return parents.map(findRoot);
}

function addTriangle(piece: Piece, { vertices, triangles }: Mesh, first: number): void {
  let [area, heights] = [0, 0];
  for (let corner = 0; corner < 3; corner++) {
    const from = 3 * triangles[first + corner];
    const to = 3 * triangles[first + ((corner + 1) % 3)];
    for (let axis = 0; axis < 3; axis++) {
      piece.min[axis] = Math.min(piece.min[axis], vertices[from + axis]);
      piece.max[axis] = Math.max(piece.max[axis], vertices[from + axis]);
    }
    if (from !== to && Math.max(vertices[from + 2], vertices[to + 2]) > STEP_OVER) {
      piece.openings ^= mix(mix(Math.min(from, to) + 1) + Math.max(from, to));
    }
    area += ((vertices[from] - vertices[to]) * (vertices[from + 1] + vertices[to + 1])) / 2;
    heights += vertices[from + 2];
  }
  piece.volume += (area * heights) / 3;
}

export function splitIntoPieces(meshes: readonly Mesh[]): SplitMesh[] {
  let count = 0;
  return meshes.map(weld).map((mesh) => {
    const roots = findRoots(mesh);
    const pieces: Piece[] = [];
    const numbers = roots.map((root, vertex) =>
      root === vertex ? pieces.push(new Piece(mix(++count))) - 1 : 0,
    );
    const findPiece = (triangle: number): Piece =>
      pieces[numbers[roots[mesh.triangles[3 * triangle]]]];
    for (let first = 0; first < mesh.triangles.length; first += 3) {
      addTriangle(findPiece(first / 3), mesh, first);
    }
    return { ...mesh, pieces, findPiece };
  });
}
