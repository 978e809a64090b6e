// The casters' backends. A new one is a file, a line here, and its name in BACKENDS.
import { Failure } from '../core/errors.js';
import type { Scene } from '../world/scene.js';
import { type AddonName, findAddon } from './addons.js';
import type { Backend, BackendCaster, BackendOptions } from './caster.js';
import { createJsCaster } from './js/js-caster.js';
import { createNativeCaster } from './native-caster.js';
import type { RayPattern } from '../model/ray-pattern.js';

interface BackendEntry {
  /** Whether it casts only flat fans that stay level. */
  readonly levelFansOnly: boolean;
  /** Why it cannot run on this machine, if it cannot. It is cheap to ask. */
  lack(): Failure | undefined;
  create(scene: Scene, pattern: RayPattern, options: BackendOptions): Promise<BackendCaster>;
}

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

/** The fastest comes first, since `auto` takes the first that fits and is available. */
export const BACKEND_TABLE: Readonly<Record<Backend, BackendEntry>> = {
  planar: nativeBackend('planar', true),
  embree: nativeBackend('embree', false),
  js: { levelFansOnly: false, lack: () => undefined, create: createJsCaster },
};
