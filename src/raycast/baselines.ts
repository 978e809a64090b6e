// Plain uses of Embree, for the benchmarks to measure the backends against.
import type { Scene } from '../world/scene.js';
import { loadAddon } from './addons.js';
import type { Kernel } from './caster.js';
import { embreeKernel, METHODS } from './kernels.js';
import type { RayPattern } from '../model/ray-pattern.js';

function baseline(scene: Scene, pattern: RayPattern, method: number): Kernel {
  const native = new (loadAddon('embree').Scene)(
    scene.walls,
    scene.wallHeight,
    scene.objects ?? [],
    true,
  );
  try {
    const kernel = embreeKernel(native, pattern, method);
    return {
      cast: (poses, ranges) => void kernel.cast(poses, ranges),
      dispose: () => kernel.dispose(),
    };
  } finally {
    native.dispose();
  }
}

/** A C++ loop of `rtcIntersect1`, row by row, in Embree's best ROBUST hierarchy. */
export function singleRayKernel(scene: Scene, pattern: RayPattern): Kernel {
  return baseline(scene, pattern, METHODS.singleRays);
}

/** Coherent `rtcIntersect8` packets of neighbouring rays, in the same hierarchy. */
export function packetKernel(scene: Scene, pattern: RayPattern): Kernel {
  return baseline(scene, pattern, METHODS.packets);
}
