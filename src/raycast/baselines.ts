// Plain uses of Embree, for the benchmarks to measure the backends against.
import type { Scene } from '../world/scene.js';
import { loadAddon, type NativeScene } from './addons.js';
import type { Kernel } from './caster.js';
import { embreeKernel, METHODS } from './kernels.js';
import type { RayPattern } from '../model/ray-pattern.js';

/** Baselines that live at one time share a hierarchy, since a large one takes long to build. */
const built = new WeakMap<Scene, { readonly native: NativeScene; users: number }>();

function baseline(scene: Scene, pattern: RayPattern, method: number): Kernel {
  const { walls, wallHeight, objects = [] } = scene;
  const shared = built.get(scene) ?? {
    native: new (loadAddon('embree').Scene)(walls, wallHeight, objects, true),
    users: 0,
  };
  const kernel = embreeKernel(shared.native, pattern, method);
  built.set(scene, shared);
  shared.users++;
  return {
    cast: (poses, ranges) => void kernel.cast(poses, ranges),
    dispose() {
      kernel.dispose();
      if (--shared.users > 0) return;
      shared.native.dispose();
      built.delete(scene);
    },
  };
}

/** A C++ loop of `rtcIntersect1`, row by row, in Embree's best ROBUST hierarchy. */
export function singleRayKernel(scene: Scene, pattern: RayPattern): Kernel {
  return baseline(scene, pattern, METHODS.singleRays);
}

/** Coherent `rtcIntersect8` packets of neighbouring rays, in the same hierarchy. */
export function packetKernel(scene: Scene, pattern: RayPattern): Kernel {
  return baseline(scene, pattern, METHODS.packets);
}
