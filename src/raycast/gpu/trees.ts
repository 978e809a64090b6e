// Puts the embree addon's trees into the GPU's memory.
import { Failure } from '../../core/errors.js';
import type { Mesh } from '../../model/shapes.js';
import type { Scene } from '../../world/scene.js';
import { loadAddon, type NativeTree } from '../addons.js';
import { borrowScene, nativeShape } from '../kernels.js';
import { type Gpu, USAGE } from './device.js';
import type { StoredTree } from './layout.js';

/** The shader numbers a tree's nodes in 24 bits. */
const MOST_BYTES = 2 ** 32;

export interface Trees {
  readonly gpu: Gpu;
  readonly buffer: GPUBuffer;
  readonly stored: readonly StoredTree[];
}

const scenes = new WeakMap<Scene, Trees & { users: number }>();
const lists = new WeakMap<readonly Mesh[], Trees>();

/** A buffer that a shader can read. It throws a Failure if the GPU has none so large. */
export function createStorage(gpu: Gpu, bytes: number, contents: string): GPUBuffer {
  const most = Math.min(gpu.mostBytes, MOST_BYTES);
  if (bytes > most) {
    throw new Failure(
      `${contents} would take ${Math.ceil(bytes / 1e6)} MB on the GPU, which allows ${Math.floor(most / 1e6)} MB.`,
      'Choose the backend "embree".',
    );
  }
  return gpu.device.createBuffer({
    size: Math.max(16, bytes),
    usage: USAGE.storage | USAGE.copyTo,
  });
}

function upload(gpu: Gpu, trees: readonly NativeTree[]): Trees {
  const parts = trees.map(({ nodes, leaves, labels }) => [nodes, leaves, labels]);
  const bytes = parts.flat().reduce((sum, part) => sum + part.byteLength, 0);
  const buffer = createStorage(gpu, bytes, 'The meshes');
  let end = 0;
  const write = (part: ArrayBuffer): number => {
    const start = end;
    if (part.byteLength > 0) gpu.device.queue.writeBuffer(buffer, start, part);
    end += part.byteLength;
    return start / 16;
  };
  const stored = trees.map(({ ball }, i) => ({
    starts: parts[i].map(write),
    ball: new Float64Array(ball),
  }));
  return { gpu, buffer, stored };
}

/** Casters on one Scene share its buffer, which is freed when the last has released it. */
export async function borrowSceneTree(
  gpu: Gpu,
  scene: Scene,
  cacheTree?: boolean,
): Promise<Trees & { release: () => void }> {
  const find = (): (Trees & { users: number }) | undefined =>
    [scenes.get(scene)].find((trees) => trees?.gpu === gpu && trees.users > 0);
  let shared = find();
  if (!shared) {
    const { native, release } = await borrowScene('embree', scene, cacheTree);
    try {
      shared = find() ?? { ...upload(gpu, [loadAddon('embree').copyTree(native)]), users: 0 };
    } finally {
      release();
    }
    scenes.set(scene, shared);
  }
  const trees = shared;
  trees.users++;
  return { ...trees, release: () => void (--trees.users === 0 && trees.buffer.destroy()) };
}

/** The trees of moving objects' meshes. Their buffer lives as long as the list does. */
export function shapeTrees(gpu: Gpu, meshes: readonly Mesh[]): Trees {
  let trees = lists.get(meshes);
  if (trees?.gpu === gpu) return trees;
  const distinct = new Map([...new Set(meshes)].map((mesh, index) => [mesh, index]));
  const copies = [...distinct.keys()].map((mesh) =>
    loadAddon('embree').copyTree(nativeShape('embree', mesh)),
  );
  const { buffer, stored } = upload(gpu, copies);
  trees = { gpu, buffer, stored: meshes.map((mesh) => stored[distinct.get(mesh) ?? 0]) };
  lists.set(meshes, trees);
  return trees;
}
