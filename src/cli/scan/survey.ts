import { setImmediate as nextTurn } from 'node:timers/promises';
import { poseTransform } from '../../math/transform.js';
import type { RangeSensorSpec } from '../../model/range-sensor.js';
import { type Caster, POSE_STRIDE } from '../../raycast/caster.js';
import { rayCount } from '../../raycast/pattern.js';
import type { NoiseChain } from '../../sensors/range-noise.js';
import type { Scan } from '../../sensors/range-sensor.js';
import { blankReadings, someReadings } from '../../sensors/readings.js';
import { transformMesh } from '../../world/mesh.js';
import type { WorldModel } from '../../world/world.js';

/** Enough to keep every thread busy, and at most 24 MB. */
const BATCH_RAYS = 1_000_000;

export interface PosedScan extends Scan {
  /** The pose's place in the list, which also keys the noise. */
  readonly number: number;
  readonly pose: Float64Array;
}

/** A Gazebo world's actors stand where they begin. */
export function withActors(world: WorldModel): WorldModel {
  const actors = (world.population?.obstacles ?? [])
    .filter(({ tags }) => tags.includes('actor'))
    .map(({ name, mesh, pose: { x, y, z, yaw } }) => ({
      ...transformMesh(mesh, poseTransform([x, y, z, 0, 0, yaw])),
      name,
    }));
  return { ...world, objects: [...(world.objects ?? []), ...actors] };
}

export function scansPerBatch({ pattern }: RangeSensorSpec, total: number): number {
  return Math.min(total, Math.max(1, Math.floor(BATCH_RAYS / rayCount(pattern))));
}

/** Scans from each pose in turn, casting in batches. A scan is valid until the next is asked for. */
export async function* survey(
  spec: RangeSensorSpec,
  caster: Caster,
  noise: NoiseChain,
  poses: Float64Array,
): AsyncGenerator<PosedScan, void> {
  const rays = rayCount(spec.pattern);
  const total = poses.length / POSE_STRIDE;
  const perBatch = scansPerBatch(spec, total);
  const room = blankReadings(perBatch * rays, spec.extras);
  const posesFrom = (first: number, count: number): Float64Array =>
    poses.subarray(first * POSE_STRIDE, (first + count) * POSE_STRIDE);
  for (let first = 0; first < total; first += perBatch) {
    const count = Math.min(perBatch, total - first);
    const { ranges, ...extras } = someReadings(room, 0, count * rays);
    await caster.cast(posesFrom(first, count), ranges, extras);
    for (let number = first; number < first + count; number++) {
      const readings = someReadings(room, (number - first) * rays, rays);
      noise.apply(readings, number);
      yield { ...readings, spec, number, pose: posesFrom(number, 1) };
    }
    // An inline cast would otherwise keep Ctrl-C waiting.
    await nextTurn();
  }
}
