import type { Scene, SceneObject } from '../src/world/scene.js';

/** Seeded sensor poses: short drives at 1 m/s and 10 Hz, and places with nothing in common. */
export type Courses = Record<'driven' | 'random', Float64Array[]>;

export interface BenchScene extends Scene {
  readonly name: string;
  readonly objects: readonly SceneObject[];
  courses(scans: number): Courses;
}
