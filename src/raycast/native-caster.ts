import { availableParallelism } from 'node:os';
import type { RayPattern } from '../model/ray-pattern.js';
import type { Scene } from '../world/scene.js';
import type { AddonName } from './addons.js';
import { type BackendCaster, type BackendOptions, scanCount } from './caster.js';
import { MAX_THREADS } from './checks.js';
import { borrowScene, type Instructions, KERNELS, needsEmbreeTree, shapesOf } from './kernels.js';
import { rayCount } from './pattern.js';

/** With `threads: 'auto'`, this many rays would hold up the event loop, and so leave the thread. */
const LARGE_CAST = 200_000;
const ANY_POSE = Float64Array.of(0, 0, 0, 0, 0, 0, 1);

export interface NativeCasterOptions extends BackendOptions {
  /** Leaves better ones unused, as on a processor without them. */
  readonly instructions?: Instructions;
}

/** The `planar` and `embree` backends. The scene is built off the main thread. */
export async function createNativeCaster(
  backend: AddonName,
  scene: Scene,
  pattern: RayPattern,
  {
    threads = 'auto',
    blocking,
    moving,
    ignore,
    cacheTree,
    instructions = 'avx512',
  }: NativeCasterOptions = {},
): Promise<BackendCaster> {
  const { native, release } = await borrowScene(backend, scene, cacheTree);
  let kernel;
  try {
    kernel = KERNELS[backend](native, pattern, instructions);
    if (needsEmbreeTree(pattern))
      await kernel.cast(ANY_POSE, new Float32Array(rayCount(pattern)), 1);
  } catch (error) {
    release();
    throw error;
  }
  const cores = Math.min(availableParallelism(), MAX_THREADS);
  const underWay = new Set<Promise<void>>();
  const watch = (cast: Promise<void>): Promise<void> => {
    const watched = cast.finally(() => underWay.delete(watched));
    underWay.add(watched);
    return watched;
  };

  return {
    cast(poses, ranges, extras) {
      const leaves = !blocking && scanCount(poses, extras) * rayCount(pattern) >= LARGE_CAST;
      const cast = kernel.cast(
        poses,
        ranges,
        threads !== 'auto' ? threads : leaves ? cores : 0,
        extras?.normals,
        extras?.objectIds,
        extras?.faceIds,
        extras?.sweep,
        moving?.count ? shapesOf(backend, moving.meshes) : undefined,
        moving?.placements,
        moving?.count,
        moving?.groups,
        extras?.scans,
        extras?.ignore ?? ignore,
        extras?.groups,
        threads === 'auto' ? cores : 1,
      );
      return cast && watch(cast);
    },
    async dispose() {
      // Casts under way hold on to what they need.
      kernel.dispose();
      release();
      await Promise.allSettled(underWay);
    },
  };
}
