import { translation } from '../math/transform.js';
import { boxOfMeshes, widen } from './bounds.js';
import { forEachCrossing } from './lattice.js';
import { transformMesh } from './mesh.js';
import { planeMesh } from './primitives.js';
import type { Mesh } from '../model/shapes.js';
import type { Bounds, SceneObject } from './scene.js';

/** Metres of floor beyond the walls: more than a lidar sees of flat ground. */
const FLOOR_MARGIN = 200;

/** @param depth Makes it a seabed. */
export function floorUnder(bounds: Bounds, depth = 0): SceneObject {
  const { minX, minY, maxX, maxY } = widen(bounds, FLOOR_MARGIN);
  const centre = translation((minX + maxX) / 2, (minY + maxY) / 2, 0 - depth);
  return {
    name: depth > 0 ? 'seabed' : 'floor',
    ...transformMesh(planeMesh(maxX - minX, maxY - minY), centre),
  };
}

/** Square metres: the least that can be a floor. */
const LEAST_FLOOR = 9;
/** Metres. Walls that begin this little below 0 stand on it. */
export const SUNKEN = 0.25;
/** Metres. A level this near above the floor is the top of its slab. */
export const SLAB = 0.5;

/** The heights, upwards, at which level faces cover half of a rectangle's area or more. */
export function findLevels(meshes: readonly Mesh[], { minX, minY, maxX, maxY }: Bounds): number[] {
  const areas = new Map<number, number>();
  for (const { vertices: v, triangles } of meshes) {
    for (let i = 0; i < triangles.length; i += 3) {
      const a = 3 * triangles[i];
      const b = 3 * triangles[i + 1];
      const c = 3 * triangles[i + 2];
      if (Math.abs(v[a + 2] - v[b + 2]) + Math.abs(v[a + 2] - v[c + 2]) > 0.001) continue;
      const area =
        ((v[b] - v[a]) * (v[c + 1] - v[a + 1]) - (v[c] - v[a]) * (v[b + 1] - v[a + 1])) / 2;
      const millimetres = Math.round(v[a + 2] * 1000);
      areas.set(millimetres, (areas.get(millimetres) ?? 0) + Math.abs(area));
    }
  }
  const least = Math.max(LEAST_FLOOR, ((maxX - minX) * (maxY - minY)) / 2);
  return [...areas]
    .flatMap(([millimetres, area]) => (area >= least ? [millimetres / 1000] : []))
    .sort((a, b) => a - b);
}

/** A building's floor may be small beside the ground round it. It then counts if it is under the origin. */
function findIndoorLevels(meshes: readonly Mesh[]): number[] {
  const tall = meshes.filter((mesh) => boxOfMeshes([mesh]).maxZ > SLAB);
  if (tall.length === 0) return [];
  const under: number[] = [];
  const origin = { x: 0, y: 0, columns: 1, rows: 1, step: 1 };
  for (const mesh of meshes) forEachCrossing(mesh, origin, (_, z) => under.push(z));
  return findLevels(meshes, boxOfMeshes(tall)).filter((level) =>
    under.some((z) => Math.abs(z - level) < 0.001),
  );
}

/** The z of the floor among solids that are a whole world: the highest near 0, or else the lowest. */
export function findFloor(meshes: readonly Mesh[]): number | undefined {
  if (meshes.length === 0) return undefined;
  const box = boxOfMeshes(meshes);
  const levels = [...findLevels(meshes, box), ...findIndoorLevels(meshes)].sort((a, b) => a - b);
  const nearZero = levels.findLast((z) => Math.abs(z) <= SLAB);
  // Walls that stand on 0 may have a ceiling and no floor.
  if (nearZero !== undefined || (box.minZ >= -SUNKEN && box.minZ <= SLAB)) return nearZero;
  return levels.findLast((z) => z <= box.minZ + SLAB);
}
