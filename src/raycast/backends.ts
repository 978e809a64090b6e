// The casters' backends. A new one is a file, a line here, and its name in BACKENDS.
import { Failure } from '../core/errors.js';
import type { Scene } from '../world/scene.js';
import { type AddonName, findAddon } from './addons.js';
import type { Backend, BackendCaster, BackendOptions } from './caster.js';
import { gpuLack, hasGpuHardware } from './gpu/device.js';
import { createJsCaster } from './js/js-caster.js';
import { createNativeCaster } from './native-caster.js';
import { rayCount } from './pattern.js';
import type { RayPattern } from '../model/ray-pattern.js';

interface BackendEntry {
  /** Whether it casts only flat fans that stay level. */
  readonly levelFansOnly: boolean;
  /** Why it cannot run on this machine, if it cannot. It is cheap to ask. */
  lack(): Failure | undefined;
  create(scene: Scene, pattern: RayPattern, options: BackendOptions): Promise<BackendCaster>;
}

/** With fewer rays in a cast, the way to the GPU and back takes longer than the cast. */
const LEAST_GPU_RAYS = 100_000;

function nativeBackend(name: AddonName, levelFansOnly: boolean): BackendEntry {
  return {
    levelFansOnly,
    lack() {
      const addon = findAddon(name);
      return addon instanceof Failure ? addon : undefined;
    },
    create: (scene, pattern, options) => createNativeCaster(name, scene, pattern, options),
  };
}

/** `auto` takes the first that fits and is available, or the GPU if `prefersGpu` says so. */
export const BACKEND_TABLE: Readonly<Record<Backend, BackendEntry>> = {
  planar: nativeBackend('planar', true),
  embree: nativeBackend('embree', false),
  js: { levelFansOnly: false, lack: () => undefined, create: createJsCaster },
  gpu: {
    levelFansOnly: false,
    lack: gpuLack,
    create: async (...args) => (await import('./gpu/gpu-caster.js')).createGpuCaster(...args),
  },
};

/** Whether `auto` would weigh the GPU at all. It is cheap to ask. */
export function weighsGpu(
  pattern: RayPattern,
  { threads = 'auto', batch = 1 }: BackendOptions,
): boolean {
  return threads === 'auto' && batch * rayCount(pattern) >= LEAST_GPU_RAYS && hasGpuHardware();
}

/** Whether `auto` takes the GPU where it would otherwise take embree. */
export async function prefersGpu(
  scene: Scene,
  pattern: RayPattern,
  options: BackendOptions,
): Promise<boolean> {
  if (!weighsGpu(pattern, options)) return false;
  return (await import('./gpu/trial.js')).gpuWins(scene, pattern, options);
}
