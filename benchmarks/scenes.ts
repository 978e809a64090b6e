// The scenes in which 3D scans are timed.
import type { BenchScene } from './bench-scene.js';
import { sphere, terrain, tunnel } from './dense-scenes.js';
import { courses, warehouse, type WarehousePlan, WAREHOUSES } from './warehouse.js';

const DENSE_SCENES = { sphere, tunnel, terrain };

/** Plain data, so that another process can build the same scene. */
export type ScenePlan =
  WarehousePlan | { readonly dense: keyof typeof DENSE_SCENES; readonly fineness?: number };

export const SCENES: readonly ScenePlan[] = [
  ...WAREHOUSES,
  { dense: 'sphere' },
  { dense: 'tunnel' },
  { dense: 'terrain' },
];

export function buildScene(plan: ScenePlan): BenchScene {
  if ('dense' in plan) return DENSE_SCENES[plan.dense](plan.fineness);
  const hall = warehouse(plan);
  return { ...hall, courses: (scans) => courses(hall, scans) };
}

export function triangleCount({ objects }: BenchScene): number {
  return objects.reduce((sum, { triangles }) => sum + triangles.length / 3, 0);
}
