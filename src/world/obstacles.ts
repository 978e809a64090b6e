import { shadowEdges } from './shadow-edges.js';
import { thinWalls } from './thin-walls.js';
import type { Scene, Solid } from './scene.js';
import type { WorldModel } from './world.js';

/** Metres. The robot rolls over anything lower: a mat, a marking, a floor that is not quite at 0. */
export const STEP_OVER = 0.04;
/** Metres: the height of a robot that nobody has described. */
export const DEFAULT_HEIGHT = 0.3;

const scenes = new WeakMap<WorldModel, Map<number, Scene>>();

export function listSolids(world: WorldModel): readonly Solid[] {
  return world.solids ?? world.objects ?? [];
}

/** The lowest height at which things stop a robot. */
export function stepOverFor(height: number): number {
  return Math.min(STEP_OVER, height / 2);
}

export function joinWalls(first: Float64Array, second: ArrayLike<number>): Float64Array {
  if (second.length === 0) return first;
  const walls = new Float64Array(first.length + second.length);
  walls.set(first);
  walls.set(second, first.length);
  return walls;
}

/**
 * What stops a robot of this height, as walls alone: the world's own, and the outline from above
 * of all that is solid between STEP_OVER and the robot's top. Equal heights share one Scene.
 */
export function obstaclesFor(world: WorldModel, { height }: { readonly height: number }): Scene {
  const byHeight = scenes.get(world) ?? new Map<number, Scene>();
  const scene = byHeight.get(height) ?? {
    walls: joinWalls(
      world.walls,
      thinWalls(shadowEdges(listSolids(world), stepOverFor(height), height)),
    ),
    wallHeight: world.wallHeight,
  };
  scenes.set(world, byHeight.set(height, scene));
  return scene;
}
