import { widen } from './bounds.js';
import { planeMesh } from './primitives.js';
import { transformMesh } from './mesh.js';
import { translation } from '../math/transform.js';
import type { Bounds, SceneObject } from './scene.js';

/** Metres of floor beyond the walls: more than a lidar sees of flat ground. */
const FLOOR_MARGIN = 200;

export function floorUnder(bounds: Bounds): SceneObject {
  const { minX, minY, maxX, maxY } = widen(bounds, FLOOR_MARGIN);
  const centre = translation((minX + maxX) / 2, (minY + maxY) / 2, 0);
  return { name: 'floor', ...transformMesh(planeMesh(maxX - minX, maxY - minY), centre) };
}
