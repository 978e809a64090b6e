// Builds the native scenes and kernels.
import type { Mesh, Scene } from '../world/scene.js';
import {
  type AddonName,
  loadAddon,
  type NativeKernel,
  type NativeScene,
  type NativeShapes,
} from './addons.js';
import { isFan, rayDirections, rayOrigins } from './pattern.js';
import { type RayPattern } from '../model/ray-pattern.js';

/** How the `embree` addon traces. `fastest` draws tiles where it can, and else traces packets. */
export const METHODS = { fastest: 0, packets: 1, singleRays: 2 } as const;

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

/** Casters on one Scene share its native copy, which is freed when the last has released it. */
export async function borrowScene(
  backend: AddonName,
  scene: Scene,
): Promise<{ native: NativeScene; release: () => void }> {
  let shared = scenes[backend].get(scene);
  if (!shared) {
    const native = new (loadAddon(backend).Scene)(
      scene.walls,
      scene.wallHeight,
      scene.objects ?? [],
    );
    scenes[backend].set(scene, (shared = { native, built: native.build(), users: 0 }));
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
function shapeOf(backend: AddonName, mesh: Mesh): NativeScene {
  const shape = shapes[backend].get(mesh) ?? new (loadAddon(backend).Scene)(NO_WALLS, 0, [mesh]);
  shapes[backend].set(mesh, shape);
  return shape;
}

function listShapes(backend: AddonName, meshes: readonly Mesh[]): NativeShapes {
  const list = new (loadAddon(backend).Shapes)(meshes.map((mesh) => shapeOf(backend, mesh)));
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

/** With `portable` each leaves AVX2 unused, as on a processor without it. */
export const KERNELS: Readonly<
  Record<AddonName, (scene: NativeScene, pattern: RayPattern, portable: boolean) => NativeKernel>
> = {
  planar(scene, pattern, portable) {
    if (!isFan(pattern)) throw new TypeError('The planar backend casts only fans.');
    const { angleMin, angleIncrement, columns, rangeMax } = pattern;
    return new (loadAddon('planar').Kernel)(
      scene,
      angleMin,
      angleIncrement,
      columns,
      rangeMax,
      portable,
    );
  },
  embree: (scene, pattern, portable) =>
    embreeKernel(scene, pattern, portable ? METHODS.packets : METHODS.fastest),
};
