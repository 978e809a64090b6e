import { translation } from '../math/transform.js';
import type { Layer } from '../model/shapes.js';
import { transformMesh } from './mesh.js';
import type { Scene, Solid } from './scene.js';
import { shadowEdges } from './shadow-edges.js';
import { thinWalls } from './thin-walls.js';
import type { WorldModel } from './world.js';

/** Metres. The robot rolls over anything lower: a mat, a marking, a floor that is not quite at 0. */
export const STEP_OVER = 0.04;
/** Metres: the height of a robot that nobody has described. */
export const DEFAULT_HEIGHT = 0.3;

/** What stops a robot. */
export interface Obstacles extends Scene {
  /** What stops each of its layers, if it has any. The `walls` are those of its whole height. */
  readonly layers?: readonly Scene[];
}

const scenes = new WeakMap<WorldModel, Map<string, Obstacles>>();
const lowered = new WeakMap<readonly Solid[], readonly Solid[]>();

/** With their heights measured from the floor. */
export function listSolids(world: WorldModel): readonly Solid[] {
  const { floor, solids = world.objects ?? [] } = world;
  if (!floor) return solids;
  const moved =
    lowered.get(solids) ??
    solids.map((solid) => ({ ...solid, ...transformMesh(solid, translation(0, 0, -floor)) }));
  lowered.set(solids, moved);
  return moved;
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
export function obstaclesFor(
  world: WorldModel,
  { height, layers }: { readonly height: number; readonly layers?: readonly Layer[] },
): Obstacles {
  const known = scenes.get(world) ?? new Map<string, Obstacles>();
  const between = (low: number, high: number): Scene => {
    const from = Math.max(low, stepOverFor(height));
    const edges = from < high ? shadowEdges(listSolids(world), from, high) : [];
    return { walls: joinWalls(world.walls, thinWalls(edges)), wallHeight: world.wallHeight };
  };
  const key = [height, layers?.map(({ low, high }) => [low, high])].join();
  const scene = known.get(key) ?? {
    ...(layers ? obstaclesFor(world, { height }) : between(0, height)),
    ...(world.floor && { floor: world.floor }),
    ...(layers && { layers: layers.map(({ low, high }) => between(low, high)) }),
  };
  scenes.set(world, known.set(key, scene));
  return scene;
}
