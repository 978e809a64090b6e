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
const SAMPLES = 256;
/** Metres. A hull must have a volume. */
const LEAST_THICKNESS = 0.002;

const minus = (a: Point, b: Point): Point => vec3.sub([], a, b) as Point;

function listFaces({ vertices, triangles }: Mesh): Polygon[] {
  const corner = (at: number): Point => [
    ...vertices.subarray(3 * triangles[at], 3 * triangles[at] + 3),
  ];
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
    const offset = vec3.dot(normal, face[0]);
    for (const corner of corners) {
      const ahead = vec3.dot(normal, corner) - offset;
      if (ahead > depth) [depth, hollow] = [ahead, face];
    }
  }
  return { faces, depth, hollow };
}

/** What lies behind a plane. A face that lies in it goes with the solid behind that face. */
function clip(faces: readonly Polygon[], normal: Point, through: Point, slack: number): Polygon[] {
  return faces.flatMap((face) => {
    const ahead = face.map((corner) => vec3.dot(normal, minus(corner, through)));
    if (ahead.every((one) => Math.abs(one) <= slack))
      return vec3.dot(findNormal(face), normal) > 0 ? [face] : [];
    if (ahead.every((one) => one >= -slack)) return [];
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
  const corners = [...new Map(faces.flat().map((corner) => [corner.join(), corner])).values()];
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
  const tolerance = TOLERANCE * Math.hypot(maxX - minX, maxY - minY, maxZ - minZ);
  const pieces = [measure(faces)];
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
