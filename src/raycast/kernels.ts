// Builds the native scenes and kernels.
import type { RayPattern } from '../model/ray-pattern.js';
import type { Mesh } from '../model/shapes.js';
import type { Scene } from '../world/scene.js';
import {
  type AddonName,
  loadAddon,
  type NativeKernel,
  type NativeScene,
  type NativeShapes,
} from './addons.js';
import { isFan, rayDirections, rayOrigins } from './pattern.js';
import { openTreeCache, type TreeCache, trimTreeCache } from './tree-cache.js';

/**
 * How the `embree` addon traces. The first three draw tiles, with the best instructions that the
 * processor has, up to those named. The last two are Embree's own.
 */
export const METHODS = { avx512: 0, avx2: 1, portable: 2, packets: 3, singleRays: 4 } as const;
export type Instructions = 'avx512' | 'avx2' | 'portable';

/** Metres. Rays that start further apart have too little in common to be drawn in tiles. */
const MOST_ORIGIN_SPREAD = 0.5;

const NO_WALLS = new Float64Array();
const shapes = {
  planar: new WeakMap<Mesh, NativeScene>(),
  embree: new WeakMap<Mesh, NativeScene>(),
};
const shapeLists = {
  planar: new WeakMap<readonly Mesh[], NativeShapes>(),
  embree: new WeakMap<readonly Mesh[], NativeShapes>(),
};
const scenes = {
  planar: new WeakMap<Scene, SharedScene>(),
  embree: new WeakMap<Scene, SharedScene>(),
};

interface SharedScene {
  readonly native: NativeScene;
  readonly built: Promise<void>;
  users: number;
}

async function build(native: NativeScene, cache: TreeCache | undefined): Promise<void> {
  await native.build(cache?.folder, cache?.mostBytes);
  if (cache) trimTreeCache(cache);
}

/** Casters on one Scene share its native copy, which is freed when the last has released it. */
export async function borrowScene(
  backend: AddonName,
  scene: Scene,
  cacheTree = true,
): Promise<{ native: NativeScene; release: () => void }> {
  let shared = scenes[backend].get(scene);
  if (!shared) {
    const cache = cacheTree ? openTreeCache(scene) : undefined;
    const native = new (loadAddon(backend).Scene)(
      scene.walls,
      scene.wallHeight,
      scene.objects ?? [],
    );
    scenes[backend].set(scene, (shared = { native, built: build(native, cache), users: 0 }));
  }
  shared.users++;
  const release = (): void => {
    if (--shared.users > 0) return;
    shared.native.dispose();
    scenes[backend].delete(scene);
  };
  try {
    await shared.built;
  } catch (error) {
    release();
    throw error;
  }
  return { native: shared.native, release };
}

/** The native copy of a moving object's mesh. It lives as long as the mesh does. */
export function nativeShape(backend: AddonName, mesh: Mesh): NativeScene {
  const shape = shapes[backend].get(mesh) ?? new (loadAddon(backend).Scene)(NO_WALLS, 0, [mesh]);
  shapes[backend].set(mesh, shape);
  return shape;
}

function listShapes(backend: AddonName, meshes: readonly Mesh[]): NativeShapes {
  const list = new (loadAddon(backend).Shapes)(meshes.map((mesh) => nativeShape(backend, mesh)));
  shapeLists[backend].set(meshes, list);
  return list;
}

/** All casters that are shown one list of meshes share its native copy. */
export function shapesOf(backend: AddonName, meshes: readonly Mesh[]): NativeShapes {
  return shapeLists[backend].get(meshes) ?? listShapes(backend, meshes);
}

export function embreeKernel(
  scene: NativeScene,
  pattern: RayPattern,
  method: number,
): NativeKernel {
  const rays = [rayDirections(pattern), rayOrigins(pattern)] as const;
  return new (loadAddon('embree').Kernel)(
    scene,
    ...rays,
    pattern.columns,
    pattern.rangeMax,
    method,
  );
}

/** Whether the pattern is traced in Embree's own hierarchy, which its first cast builds. */
export function needsEmbreeTree(pattern: RayPattern): boolean {
  const origins = rayOrigins(pattern);
  return origins.some((value, at) => Math.abs(value - origins[at % 3]) > MOST_ORIGIN_SPREAD);
}

/** Each uses the best instructions that the processor has, up to those named. */
export const KERNELS: Readonly<
  Record<
    AddonName,
    (scene: NativeScene, pattern: RayPattern, instructions: Instructions) => NativeKernel
  >
> = {
  planar(scene, pattern, instructions) {
    if (!isFan(pattern)) throw new TypeError('The planar backend casts only fans.');
    const { angleMin, angleIncrement, columns, rangeMax } = pattern;
    return new (loadAddon('planar').Kernel)(
      scene,
      angleMin,
      angleIncrement,
      columns,
      rangeMax,
      instructions === 'portable',
    );
  },
  embree: (scene, pattern, instructions) =>
    embreeKernel(scene, pattern, METHODS[needsEmbreeTree(pattern) ? 'packets' : instructions]),
};
