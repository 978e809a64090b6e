// Whether `auto` should take the GPU in place of embree.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../core/errors.js';
import type { RayPattern } from '../../model/ray-pattern.js';
import type { Scene } from '../../world/scene.js';
import { type BackendCaster, type BackendOptions, POSE_STRIDE } from '../caster.js';
import { createNativeCaster } from '../native-caster.js';
import { rayCount } from '../pattern.js';
import { gpuFolder, openGpu } from './device.js';
import { createGpuCaster } from './gpu-caster.js';

/** How many times as fast the GPU must be. */
const LEAST_LEAD = 1.25;
const MOST_TRIAL_RAYS = 2 ** 22;
const ROUNDS = 4;

/** Level poses a metre above points that are spread over the scene's meshes or walls. */
function trialPoses({ walls, objects = [] }: Scene, scans: number): Float64Array {
  const poses = new Float64Array(POSE_STRIDE * scans);
  for (let scan = 0; scan < scans; scan++) {
    const pick = (count: number): number => Math.floor((((scan + 1) * 0.618034) % 1) * count);
    const vertices = objects[pick(objects.length)]?.vertices ?? [];
    const [vertex, wall] = [3 * pick(vertices.length / 3), 4 * pick(walls.length / 4)];
    const [x = 0, y = 0, z = 0] =
      vertices.length > 0 ? vertices.slice(vertex, vertex + 3) : walls.slice(wall, wall + 2);
    poses.set([x + 0.3, y + 0.3, z + 1, 0, 0, 0, 1], POSE_STRIDE * scan);
  }
  return poses;
}

async function race(
  scene: Scene,
  pattern: RayPattern,
  scans: number,
  cacheTree?: boolean,
): Promise<boolean> {
  const [poses, ranges] = [trialPoses(scene, scans), new Float32Array(scans * rayCount(pattern))];
  const casters: BackendCaster[] = [];
  try {
    casters.push(await createNativeCaster('embree', scene, pattern, { blocking: true, cacheTree }));
    casters.push(await createGpuCaster(scene, pattern, { cacheTree }));
    const quickest = [Infinity, Infinity];
    for (let turn = 0; turn < 2 * ROUNDS; turn++) {
      const started = performance.now();
      await casters[turn % 2].cast(poses, ranges);
      quickest[turn % 2] = Math.min(quickest[turn % 2], performance.now() - started);
    }
    return quickest[0] > LEAST_LEAD * quickest[1];
  } finally {
    for (const caster of casters) await caster.dispose();
  }
}

/**
 * Times both on the scene, if the GPU is real hardware. The two round differently, so the answer is
 * stored for work of this size: a run that is repeated must get the same backend.
 */
export async function gpuWins(
  scene: Scene,
  pattern: RayPattern,
  { batch = 1, cacheTree }: BackendOptions,
): Promise<boolean> {
  try {
    const gpu = await openGpu();
    if (gpu.software) return false;
    const scans = Math.min(batch, Math.ceil(MOST_TRIAL_RAYS / rayCount(pattern)));
    const corners = (scene.objects ?? []).reduce((sum, mesh) => sum + mesh.triangles.length, 1);
    const sizes = [scans * rayCount(pattern), corners + scene.walls.length].map((size) =>
      Math.round(Math.log2(size)),
    );
    const name = [gpu.name, availableParallelism(), ...sizes].join(' ').replace(/\W+/g, '-');
    const file = join(gpuFolder(), `${name}.trial`);
    try {
      return readFileSync(file, 'utf8') === 'gpu';
    } catch {
      const wins = await race(scene, pattern, scans, cacheTree);
      writeFileSync(file, wins ? 'gpu' : 'embree');
      return wins;
    }
  } catch (error) {
    // There is no GPU, the scene does not fit, or the answer cannot be stored.
    if (error instanceof Failure || (error instanceof Error && 'syscall' in error)) return false;
    throw error;
  }
}
