import { forEachCrossing, type Lattice } from './lattice.js';
import { listSolids, STEP_OVER, stepOverFor } from './obstacles.js';
import { type Piece, splitIntoPieces, type SplitMesh } from './pieces.js';
import type { Solid } from './scene.js';
import type { WorldModel } from './world.js';

/** Metres each way across: the least that can be a room. */
const LEAST_ROOM = 1.5;
/** Metres each way across: the least that is taken for a room on the strength of what is around it. */
const LEAST_HALL = 4;
/** Metres by which a hall's outer skin may reach past its inner one. */
const THICKEST_WALL = 1;
/** How many of the pieces within its box are tried for lying inside a piece. */
const TRIES = 8;

interface Bodies {
  readonly meshes: readonly SplitMesh[];
  /** The pieces that are filled. */
  readonly filled: ReadonlySet<Piece>;
}

const knownBodies = new WeakMap<readonly Solid[], Bodies>();

function spans(outer: Piece, inner: Piece, margin = 0): boolean {
  return outer.min.every(
    (min, axis) => min - margin <= inner.min[axis] && outer.max[axis] + margin >= inner.max[axis],
  );
}

function holds(mesh: SplitMesh, outer: Piece, inner: Piece): boolean {
  const [x, y, z] = inner.min.map((min, axis) => (min + inner.max[axis]) / 2);
  let isInside = false;
  forEachCrossing(mesh, { x, y, columns: 1, rows: 1, step: 1 }, (_, height, triangle) => {
    if (height > z && mesh.findPiece(triangle) === outer) isInside = !isInside;
  });
  return isInside;
}

/** A closed piece is hollow if things stand in it. So is a mesh that faces inwards, or is the world. */
function isShell(mesh: SplitMesh, piece: Piece, all: readonly Piece[], filled = false): boolean {
  const width = Math.min(piece.max[0] - piece.min[0], piece.max[1] - piece.min[1]);
  if (width < LEAST_ROOM) return false;
  const isHall = width >= LEAST_HALL;
  const belongs = (other: Piece): boolean =>
    isHall ? other.max[2] <= STEP_OVER || spans(piece, other, THICKEST_WALL) : spans(piece, other);
  if (!filled && (piece.volume < 0 || all.every(belongs))) return true;
  return (
    isHall &&
    all
      .filter((other) => other !== piece && spans(piece, other) && !spans(other, piece))
      .slice(0, TRIES)
      .some((other) => holds(mesh, piece, other))
  );
}

function groupSolids(solids: readonly Solid[]): Bodies {
  const known = knownBodies.get(solids);
  if (known) return known;
  const meshes = splitIntoPieces(solids);
  const all = meshes.flatMap(({ pieces }) => pieces);
  const filled = meshes.flatMap((mesh, i) =>
    mesh.pieces.filter(
      (piece) =>
        piece.openings === 0 &&
        piece.min[2] <= STEP_OVER &&
        !isShell(mesh, piece, all, solids[i].filled),
    ),
  );
  const bodies = { meshes, filled: new Set(filled) };
  knownBodies.set(solids, bodies);
  return bodies;
}

/** 1 for each point at which a post of this height would meet a mesh, or stand inside a closed one. */
export function solidCells(world: WorldModel, height: number, lattice: Lattice): Uint8Array {
  const { meshes, filled } = groupSolids(listSolids(world));
  const low = stepOverFor(height);
  const cells = new Uint8Array(lattice.columns * lattice.rows);
  /** A piece's id drops out again if an even number of its faces are overhead. */
  const overhead = new Int32Array(cells.length);
  for (const mesh of meshes) {
    if (mesh.pieces.every(({ max }) => max[2] < low)) continue;
    forEachCrossing(mesh, lattice, (cell, z, triangle) => {
      if (z < low) return;
      const piece = mesh.findPiece(triangle);
      if (z <= height) cells[cell] = 1;
      else if (filled.has(piece)) overhead[cell] ^= piece.id;
    });
  }
  for (let cell = 0; cell < cells.length; cell++) if (overhead[cell] !== 0) cells[cell] = 1;
  return cells;
}

/** Whether a point lies within a closed solid that reaches down to the floor, or below it. */
export function isInsideFilled(world: WorldModel, x: number, y: number, z: number): boolean {
  const { meshes, filled } = groupSolids(listSolids(world));
  let overhead = 0;
  for (const mesh of meshes) {
    forEachCrossing(mesh, { x, y, columns: 1, rows: 1, step: 1 }, (_, height, triangle) => {
      const piece = mesh.findPiece(triangle);
      if (height > z && (filled.has(piece) || piece.min[2] < -STEP_OVER) && piece.volume > 0)
        overhead ^= piece.id;
    });
  }
  return overhead !== 0;
}
