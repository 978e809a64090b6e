// MuJoCo takes any mesh for its convex hull, so a concave one is cut into pieces that are convex.
import { vec3 } from 'gl-matrix';
import { type Transform, transformFromRows } from '../../math/transform.js';
import { boxOfMeshes } from '../../world/bounds.js';
import { weld } from '../../world/mesh.js';
import type { Mesh } from '../../model/shapes.js';

type Point = number[];
type Polygon = Point[];

/** @limit Rigid physics: Convex pieces that a moving concave mesh is cut into. */
const MAX_PIECES = 64;
/** How deep a hollow may be filled, as a share of the mesh's diagonal. */
const TOLERANCE = 0.005;
/** Faces, and corners, that are looked at for a hollow. */
const SAMPLES = 128;
/** Metres. A hull must have a volume. */
const LEAST_THICKNESS = 0.002;

const minus = (a: Point, b: Point): Point => vec3.sub([], a, b) as Point;

/** Faces beyond which a concave mesh is first made coarser, and the cells along its diagonal for that. */
const COARSE = { faces: 2000, cells: 30 };

/** Draws the vertices in each cell of a grid together, and drops the faces that vanish. */
function coarsen({ vertices, triangles }: Mesh, cell: number): Mesh {
  const firsts = new Map<string, number>();
  const merged = Array.from({ length: vertices.length / 3 }, (_, vertex) => {
    const key = [0, 1, 2].map((axis) => Math.floor(vertices[3 * vertex + axis] / cell)).join();
    if (!firsts.has(key)) firsts.set(key, vertex);
    return firsts.get(key) ?? vertex;
  });
  const faces = new Map<string, number[]>();
  for (let at = 0; at < triangles.length; at += 3) {
    const face = [0, 1, 2].map((i) => merged[triangles[at + i]]);
    if (new Set(face).size === 3) faces.set(face.join(), face);
  }
  return { vertices, triangles: Uint32Array.from([...faces.values()].flat()) };
}

function listFaces({ vertices, triangles }: Mesh): Polygon[] {
  const points: Point[] = [];
  const corner = (at: number): Point => {
    const from = 3 * triangles[at];
    return (points[triangles[at]] ??= [vertices[from], vertices[from + 1], vertices[from + 2]]);
  };
  const faces = Array.from({ length: triangles.length / 3 }, (_, face) =>
    [0, 1, 2].map((i) => corner(3 * face + i)),
  );
  const volume = faces.reduce((sum, [a, b, c]) => sum + vec3.dot(a, vec3.cross([], b, c)), 0);
  return volume < 0 ? faces.map((face) => face.reverse()) : faces;
}

function findNormal([a, b, c]: Polygon): Point {
  return vec3.normalize([], vec3.cross([], minus(b, a), minus(c, a))) as Point;
}

function sample<Item>(items: readonly Item[]): Item[] {
  // An odd step, so that it does not meet the same corner of every face.
  const step = Math.ceil(items.length / SAMPLES) | 1;
  return items.filter((_, i) => i % step === 0);
}

interface Piece {
  readonly faces: Polygon[];
  /** The furthest that a corner lies in front of a face, and that face. */
  readonly depth: number;
  readonly hollow: Polygon;
}

function measure(faces: Polygon[]): Piece {
  const corners = sample(faces).flat();
  let [depth, hollow] = [0, faces[0]];
  for (const face of sample(faces)) {
    const normal = findNormal(face);
    const [x, y, z] = normal;
    const offset = vec3.dot(normal, face[0]);
    for (const corner of corners) {
      const ahead = x * corner[0] + y * corner[1] + z * corner[2] - offset;
      if (ahead > depth) [depth, hollow] = [ahead, face];
    }
  }
  return { faces, depth, hollow };
}

/** What lies behind a plane. A face that lies in it goes with the solid behind that face. */
function clip(faces: readonly Polygon[], normal: Point, through: Point, slack: number): Polygon[] {
  const offset = vec3.dot(normal, through);
  return faces.flatMap((face) => {
    const ahead = face.map((corner) => vec3.dot(normal, corner) - offset);
    if (ahead.every((one) => Math.abs(one) <= slack))
      return vec3.dot(findNormal(face), normal) > 0 ? [face] : [];
    if (ahead.every((one) => one >= -slack)) return [];
    if (ahead.every((one) => one <= slack)) return [face];
    const kept = face.flatMap((corner, i) => {
      const next = (i + 1) % face.length;
      const crosses =
        Math.min(ahead[i], ahead[next]) < -slack && Math.max(ahead[i], ahead[next]) > slack;
      const share = ahead[i] / (ahead[i] - ahead[next]);
      const crossing = crosses ? [vec3.lerp([], corner, face[next], share) as Point] : [];
      return ahead[i] <= slack ? [corner, ...crossing] : crossing;
    });
    return [kept];
  });
}

function hullCorners(faces: readonly Polygon[]): number[] {
  const corners = [...new Set(faces.flat())];
  const normal = faces.map(findNormal).find((one) => vec3.length(one) > 0);
  if (!normal) return [];
  const heights = corners.map((corner) => Math.abs(vec3.dot(normal, minus(corner, corners[0]))));
  if (heights.some((height) => height > LEAST_THICKNESS / 2)) return corners.flat();
  return corners.flatMap((one) => [...one, ...vec3.scaleAndAdd([], one, normal, -LEAST_THICKNESS)]);
}

/**
 * The corners of each piece, as x, y, z. The deepest hollow is cut along its own face, until none
 * is left or there are `most` pieces.
 */
export function splitConvex(
  mesh: Mesh,
  most = MAX_PIECES,
): { pieces: number[][]; isExact: boolean } {
  const faces = listFaces(mesh);
  if (faces.length === 0) return { pieces: [], isExact: true };
  const { minX, minY, minZ, maxX, maxY, maxZ } = boxOfMeshes([mesh]);
  const diagonal = Math.hypot(maxX - minX, maxY - minY, maxZ - minZ);
  let tolerance = TOLERANCE * diagonal;
  let pieces = [measure(faces)];
  if (most > 1 && pieces[0].depth > tolerance && faces.length > COARSE.faces) {
    tolerance = diagonal / COARSE.cells;
    pieces = [measure(listFaces(coarsen(mesh, tolerance)))];
  }
  for (let cuts = 1; cuts < most && pieces[0].depth > tolerance; cuts++) {
    const [{ faces: whole, hollow }] = pieces.splice(0, 1);
    const normal = findNormal(hollow);
    for (const side of [normal, vec3.negate([], normal) as Point]) {
      const half = clip(whole, side, hollow[0], tolerance / 100);
      if (half.length > 0) pieces.push(measure(half));
    }
    pieces.sort((a, b) => b.depth - a.depth);
  }
  return {
    pieces: pieces.map((piece) => hullCorners(piece.faces)).filter(({ length }) => length > 0),
    isExact: pieces[0].depth <= tolerance,
  };
}

/** Where a mesh's centre and axes lie, and its size along them, if it is a box. */
export function findBox(mesh: Mesh): { frame: Transform; size: number[] } | undefined {
  if (mesh.triangles.length !== 36) return undefined;
  const { vertices } = weld(mesh);
  if (vertices.length !== 24) return undefined;
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [...vertices.subarray(3 * i, 3 * i + 3)]);
  const middle = corners.reduce(
    (sum, one) => vec3.scaleAndAdd([], sum, one, 1 / 8) as Point,
    [0, 0, 0],
  );
  const edges = corners.slice(1).map((one) => minus(one, corners[0]));
  edges.sort((a, b) => vec3.length(a) - vec3.length(b));
  const x = vec3.normalize([], edges[0]);
  const across = edges.find((edge) => Math.abs(vec3.dot(edge, x)) < 1e-5 * vec3.length(edge));
  if (!across) return undefined;
  const y = vec3.normalize([], across);
  const axes = [x, y, vec3.cross([], x, y)];
  const reach = (corner: Point): number[] =>
    axes.map((axis) => Math.abs(vec3.dot(axis, minus(corner, middle))));
  const half = reach(corners[0]);
  const fits = corners.every((corner) =>
    reach(corner).every((one, i) => Math.abs(one - half[i]) < 1e-5),
  );
  if (!fits || Math.min(...half) < 1e-5) return undefined;
  const rows = [0, 1, 2].flatMap((row) => [...axes.map((axis) => axis[row]), middle[row]]);
  return { frame: transformFromRows(rows), size: half.map((one) => 2 * one) };
}
