import { vec3 } from 'gl-matrix';
import { ORIGIN_3D } from '../../math/pose.js';
import type { Inertia, LinkShape, Mechanism } from '../../model/links.js';
import { boxOfMeshes } from '../../world/bounds.js';
import { boxMesh } from '../../world/primitives.js';
import type { Mesh } from '../../model/shapes.js';
import type { ObstacleEntry } from './population-schema.js';

/** Of a loose obstacle that gives none: wood or cardboard on a floor. */
export const USUAL_FRICTION = 0.5;

/** Of the solid that a closed mesh bounds, at an even density. An open one is taken for its box. */
function spreadMass(mesh: Mesh, mass: number): Inertia {
  const { minX, minY, minZ, maxX, maxY, maxZ } = boxOfMeshes([mesh]);
  const middle = [minX + maxX, minY + maxY, minZ + maxZ].map((sum) => sum / 2);
  const size = [maxX - minX, maxY - minY, maxZ - minZ].map((side) => Math.max(side, 0.001));
  const integrate = ({ vertices, triangles }: Mesh, from: readonly number[]): number[] => {
    // Over the tetrahedra from that point to each face: 1, then x, y and z, then their nine products.
    const sums = Array<number>(13).fill(0);
    for (let at = 0; at < triangles.length; at += 3) {
      const [a, b, c] = [0, 1, 2].map((i) =>
        from.map((part, axis) => vertices[3 * triangles[at + i] + axis] - part),
      );
      const volume = vec3.dot(a, vec3.cross([], b, c)) / 6;
      const total = a.map((part, i) => part + b[i] + c[i]);
      sums[0] += volume;
      for (let i = 0; i < 3; i++) {
        sums[1 + i] += (volume * total[i]) / 4;
        for (let j = 0; j < 3; j++)
          sums[4 + 3 * i + j] +=
            (volume * (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + total[i] * total[j])) / 20;
      }
    }
    return sums;
  };
  const own = integrate(mesh, middle);
  const [other] = integrate(
    mesh,
    middle.map((part, i) => part + size[i]),
  );
  const isClosed = Math.abs(own[0] - other) < 1e-3 * Math.abs(own[0]);
  const [volume, ...sums] = isClosed
    ? own
    : integrate(boxMesh(size[0], size[1], size[2]), [0, 0, 0]);
  const centre = sums.slice(0, 3).map((sum) => sum / volume);
  const spread = (i: number, j: number): number =>
    mass * (sums[3 + 3 * i + j] / volume - centre[i] * centre[j]);
  const [x, y, z] = centre.map((part, i) => part + middle[i]);
  return {
    mass,
    origin: { ...ORIGIN_3D, x, y, z },
    moments: [
      spread(1, 1) + spread(2, 2),
      spread(0, 0) + spread(2, 2),
      spread(0, 0) + spread(1, 1),
    ],
    products: [-spread(0, 1), -spread(0, 2), -spread(1, 2)],
  };
}

/** A round primitive rolls as itself, and not as its facets. */
function findShape(entry: ObstacleEntry, mesh: Mesh): LinkShape {
  const { minZ, maxZ } = boxOfMeshes([mesh]);
  const origin = { ...ORIGIN_3D, z: (minZ + maxZ) / 2 };
  if (entry.type === 'sphere') return { type: entry.type, radius: entry.radius, origin };
  if (entry.type === 'cylinder' || entry.type === 'capsule')
    return { type: entry.type, radius: entry.radius, length: entry.length, origin };
  return { type: 'mesh', uri: '', mesh };
}

/** What the rigid physics makes of an obstacle with a mass. @param mesh Its upright one. */
export function makeLoose(entry: ObstacleEntry, mesh: Mesh, mass: number): Mechanism {
  const { friction = USUAL_FRICTION } = entry;
  const shape = { ...findShape(entry, mesh), friction: { along: friction, across: friction } };
  return {
    links: [{ name: 'body', collisions: [shape], inertia: spreadMass(mesh, mass) }],
    joints: [],
  };
}
