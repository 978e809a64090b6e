// The ground of a world: its floor, whether it slopes, and where a robot stands on it.
import type { Pose2D, Pose3D } from '../math/pose.js';
import { boxOfMeshes } from './bounds.js';
import { listSolids, STEP_OVER } from './obstacles.js';
import type { Mesh } from '../model/shapes.js';
import type { Solid } from './scene.js';
import type { WorldModel } from './world.js';

/** Metres. A flat solid this wide is an endless floor. */
const WIDE = 50;
/** The cosines of the least and the steepest slope that is taken for a ramp: 2 and 30 degrees. */
const RAMP = { least: Math.cos(Math.PI / 90), steepest: Math.cos(Math.PI / 6) };
/** Square metres of such slopes, within a robot's reach of the floor, that make a world uneven. */
const LEAST_RAMP = 0.1;
/** Metres. */
const RAMP_FOOT = 0.15;
/** Metres. A sheet with no underside that comes this low is terrain, and not a roof. */
const TERRAIN_FOOT = 1.5;

/** The level below which nothing falls, and the solid that is that floor, if one is. */
export function findBottom(world: WorldModel): { z: number; solid?: Solid } {
  let lowest = 0;
  for (const solid of listSolids(world)) {
    const { minX, minY, minZ, maxX, maxY, maxZ } = boxOfMeshes([solid]);
    const isPlane = solid.triangles.length === 6 && maxZ - minZ < 1e-6;
    if (isPlane && Math.min(maxX - minX, maxY - minY) >= WIDE && maxZ <= STEP_OVER)
      return { z: maxZ, solid };
    lowest = Math.min(lowest, minZ);
  }
  return { z: world.entries?.floor ? 0 : lowest };
}

/** Calls `visit` with each triangle's corners, and the z and length of its normal, which is twice its area. */
function forEachFace(
  { vertices: v, triangles }: Mesh,
  visit: (a: number, b: number, c: number, up: number, length: number) => void,
): void {
  for (let at = 0; at < triangles.length; at += 3) {
    const a = 3 * triangles[at];
    const b = 3 * triangles[at + 1];
    const c = 3 * triangles[at + 2];
    const x =
      (v[b + 1] - v[a + 1]) * (v[c + 2] - v[a + 2]) - (v[b + 2] - v[a + 2]) * (v[c + 1] - v[a + 1]);
    const y = (v[b + 2] - v[a + 2]) * (v[c] - v[a]) - (v[b] - v[a]) * (v[c + 2] - v[a + 2]);
    const z = (v[b] - v[a]) * (v[c + 1] - v[a + 1]) - (v[b + 1] - v[a + 1]) * (v[c] - v[a]);
    visit(a, b, c, z, Math.sqrt(x * x + y * y + z * z));
  }
}

/** Whether a solid has a ramp that rises from near the floor to above what a robot rolls over, or dips as far. */
export function hasSlopes(world: WorldModel): boolean {
  const floor = world.floor ?? 0;
  return listSolids(world).some((solid) => {
    const { vertices } = solid;
    let [area, lowest, highest] = [0, Infinity, -Infinity];
    let isSheet = true;
    forEachFace(solid, (_a, _b, _c, up) => void (isSheet &&= up > 0));
    const [foot, start] = isSheet ? [TERRAIN_FOOT, TERRAIN_FOOT] : [RAMP_FOOT, STEP_OVER];
    forEachFace(solid, (a, b, c, up, length) => {
      if (!(up < RAMP.least * length && up > RAMP.steepest * length)) return;
      const bottom = Math.min(vertices[a + 2], vertices[b + 2], vertices[c + 2]);
      if (bottom > floor + foot) return;
      area += length / 2;
      lowest = Math.min(lowest, bottom);
      highest = Math.max(highest, vertices[a + 2], vertices[b + 2], vertices[c + 2]);
    });
    return area >= LEAST_RAMP && lowest <= floor + start && highest - lowest > STEP_OVER;
  });
}

/** The lowest surface at each point that has `headroom` above it. */
function findHeights(
  world: WorldModel,
  points: readonly (readonly number[])[],
  headroom: number,
): number[] {
  const crossings = points.map((): { z: number; facesUp: boolean }[] => []);
  for (const solid of listSolids(world)) {
    const v = solid.vertices;
    forEachFace(solid, (a, b, c, up) => {
      for (let i = 0; i < points.length; i++) {
        const x = points[i][0] - v[a];
        const y = points[i][1] - v[a + 1];
        const s = (x * (v[c + 1] - v[a + 1]) - y * (v[c] - v[a])) / up;
        const t = (y * (v[b] - v[a]) - x * (v[b + 1] - v[a + 1])) / up;
        if (!(s >= -1e-9 && t >= -1e-9 && s + t <= 1 + 1e-9)) continue;
        crossings[i].push({
          z: v[a + 2] + s * (v[b + 2] - v[a + 2]) + t * (v[c + 2] - v[a + 2]),
          facesUp: up > 0,
        });
      }
    });
  }
  const floor = findBottom(world).z;
  return crossings.map((listed) => {
    let height = floor;
    for (const { z, facesUp } of listed.sort((a, b) => a.z - b.z)) {
      // Beneath a face that looks up is the inside of something, such as a hill.
      if (!facesUp && z - height > headroom && height > (world.floor ?? 0) - STEP_OVER) break;
      height = Math.max(height, z);
    }
    return height;
  });
}

/** Where a robot of this size stands there, leaning with the ground. */
export function standOnGround(
  world: WorldModel,
  { x, y, yaw }: Readonly<Pose2D>,
  { radius, height }: { readonly radius: number; readonly height: number },
): Pose3D {
  const reach = radius / 2;
  const around = [0, 1, 2, 3].map((quarter) => yaw + (quarter * Math.PI) / 2);
  const points = [
    [x, y],
    ...around.map((angle) => [x + reach * Math.cos(angle), y + reach * Math.sin(angle)]),
  ];
  const [middle, ...rim] = findHeights(world, points, height);
  const [ahead, left, behind, right] = rim.map((z) => (Math.abs(z - middle) < reach ? z : middle));
  const pitch = Math.atan2(behind - ahead, 2 * reach);
  const roll = Math.atan2((left - right) * Math.cos(pitch), 2 * reach);
  return { x, y, z: Math.max(middle, (ahead + behind) / 2, (left + right) / 2), roll, pitch, yaw };
}

/** Whether the rigid physics has ground there that the planar one would take for an obstacle. */
export function isOnSlope(
  world: WorldModel,
  pose: Readonly<Pose2D>,
  robot: Parameters<typeof standOnGround>[2],
): boolean {
  if (!world.physics?.isRigid || !world.physics.slopes) return false;
  const { z, roll, pitch } = standOnGround(world, pose, robot);
  return Math.hypot(z - (world.floor ?? 0), roll, pitch) > 1e-3;
}
