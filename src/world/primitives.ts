// Closed meshes, centred on the origin, with their axis along z and their faces looking outwards.
// A curved one lies inside the true shape, and within CURVE_TOLERANCE of it.
import { scaling } from '../math/transform.js';
import { transformMesh } from './mesh.js';
import type { Mesh } from '../model/shapes.js';

const SEGMENTS = 64;
/** As a share of the largest radius. */
export const CURVE_TOLERANCE = 0.0025;

/** The fewest triangles in each round shape, for counting before any is built. */
export const ROUND_TRIANGLES: ReadonlyMap<string, number> = new Map([
  ['cone', 2 * SEGMENTS],
  ['cylinder', 4 * SEGMENTS],
  ...['sphere', 'ellipsoid', 'capsule'].map((name) => [name, SEGMENTS * (SEGMENTS - 2)] as const),
]);

type Ring = readonly [radius: number, z: number];

function checkSizes(sizes: Record<string, number>): void {
  for (const [name, size] of Object.entries(sizes)) {
    if (!(size >= 0 && size < Infinity)) {
      throw new RangeError(`A shape's ${name} must be a finite number, 0 or more, but is ${size}.`);
    }
  }
}

/** Turns rings, listed upwards, round the z axis, and closes them at two points on it. */
function lathe(bottom: number, rings: readonly Ring[], top: number): Mesh {
  const vertices = [0, 0, bottom, 0, 0, top];
  const triangles: number[] = [];
  const last = rings.length - 1;
  const at = (ring: number, segment: number): number => 2 + ring * SEGMENTS + (segment % SEGMENTS);
  rings.forEach(([radius, z], ring) => {
    for (let i = 0; i < SEGMENTS; i++) {
      const angle = (2 * Math.PI * i) / SEGMENTS;
      vertices.push(radius * Math.cos(angle), radius * Math.sin(angle), z);
      if (ring === 0) triangles.push(0, at(0, i + 1), at(0, i));
      triangles.push(at(ring, i), at(ring, i + 1), ring === last ? 1 : at(ring + 1, i));
      if (ring < last) triangles.push(at(ring, i + 1), at(ring + 1, i + 1), at(ring + 1, i));
    }
  });
  return { vertices: Float64Array.from(vertices), triangles: Uint32Array.from(triangles) };
}

export function boxMesh(x: number, y: number, z: number): Mesh {
  checkSizes({ x, y, z });
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
    [x, y, z].map((size, axis) => ((bits >> axis) & 1 ? size : -size) / 2),
  );
  const faces = [
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 4, 6, 2],
    [1, 3, 7, 5],
  ];
  return {
    vertices: Float64Array.from(corners),
    triangles: Uint32Array.from(faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])),
  };
}

export function cylinderMesh(radius: number, length: number): Mesh {
  checkSizes({ radius, length });
  const end = length / 2;
  return lathe(
    -end,
    [-end, end].map((z) => [radius, z]),
    end,
  );
}

/** The tip is up. */
export function coneMesh(radius: number, length: number): Mesh {
  checkSizes({ radius, length });
  return lathe(-length / 2, [[radius, -length / 2]], length / 2);
}

/** @param length That of the straight part, between the two half spheres. */
export function capsuleMesh(radius: number, length: number): Mesh {
  checkSizes({ radius, length });
  const upper = Array.from({ length: SEGMENTS / 4 }, (_, ring): Ring => {
    const latitude = (2 * Math.PI * ring) / SEGMENTS;
    return [radius * Math.cos(latitude), radius * Math.sin(latitude) + length / 2];
  });
  const lower = upper.slice(length > 0 ? 0 : 1).map(([across, z]): Ring => [across, -z]);
  return lathe(-radius - length / 2, [...lower.reverse(), ...upper], radius + length / 2);
}

export function sphereMesh(radius: number): Mesh {
  return capsuleMesh(radius, 0);
}

/** From its three radii. */
export function ellipsoidMesh(x: number, y: number, z: number): Mesh {
  checkSizes({ x, y, z });
  return transformMesh(sphereMesh(1), scaling(x, y, z));
}

/** A rectangle that faces +z: the one shape here that is not closed. */
export function planeMesh(x: number, y: number): Mesh {
  return {
    vertices: boxMesh(x, y, 0).vertices.slice(0, 12),
    triangles: Uint32Array.of(0, 1, 3, 0, 3, 2),
  };
}
