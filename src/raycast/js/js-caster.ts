import { availableParallelism } from 'node:os';
import type { Scene } from '../../world/scene.js';
import { type BackendCaster, type BackendOptions, type CastExtras, scanCount } from '../caster.js';
import { isFan, rayCount, rayOrigins } from '../pattern.js';
import { type RayPattern } from '../../model/ray-pattern.js';
import { Bodies, cached } from './bodies.js';
import { type Cast, type KernelSetup, ScanKernel, unitCount } from './scan-kernel.js';
import { tilesOf } from './tiles.js';
import { buildWallTree } from './wall-tree.js';
import { WorkerPool } from './worker-pool.js';

/** With `threads: 'auto'`, a cast of this many rays is worth handing to workers. */
const LARGE_CAST = 10_000;
/** The same for fans, whose rays cost less, and which are not split. */
const LARGE_FAN_CAST = 100_000;

const NO_EXTRAS: CastExtras = {};
const wallTreeOf = cached((scene: Scene) => buildWallTree(scene.walls));

/** The `js` backend. All arguments, those of `cast` too, must have been checked. */
export async function createJsCaster(
  scene: Scene,
  pattern: RayPattern,
  { threads = 'auto', level = false, moving, ignore }: BackendOptions,
): Promise<BackendCaster> {
  const fan = isFan(pattern)
    ? { tree: wallTreeOf(scene), wallHeight: scene.wallHeight, pattern }
    : undefined;
  const { columns, rangeMax } = pattern;
  const offset = rayOrigins(pattern).reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const reach = rangeMax + 2 * offset;
  const setup: KernelSetup = { tiles: tilesOf(pattern), columns, rangeMax, reach, ignore, fan };
  const kernel = new ScanKernel(setup);
  const bodies = new Bodies(scene, moving);
  const mayTilt = !(fan && level);
  const cast: Cast = {
    bodies: bodies.now(mayTilt),
    poses: new Float64Array(),
    ranges: new Float32Array(),
    extras: NO_EXTRAS,
  };

  const workers = threads === 'auto' ? availableParallelism() : threads;
  const handsOff = (scans: number): boolean =>
    threads === 'auto'
      ? scans * rayCount(pattern) >= (fan ? LARGE_FAN_CAST : LARGE_CAST)
      : threads > 0;
  let pool = handsOff(1) ? new WorkerPool(setup, workers) : undefined;
  let disposed: Promise<void> | undefined;
  await pool?.ready();

  return {
    cast(poses, ranges, extras = NO_EXTRAS) {
      cast.bodies = bodies.now(mayTilt || extras.sweep === true);
      cast.poses = poses;
      cast.ranges = ranges;
      cast.extras = extras;
      if (handsOff(scanCount(poses, extras)))
        return (pool ??= new WorkerPool(setup, workers)).cast(cast);
      const units = unitCount(setup, cast);
      kernel.begin();
      for (let unit = 0; unit < units; unit++) kernel.castUnit(cast, unit);
    },
    dispose: () => (disposed ??= pool?.dispose() ?? Promise.resolve()),
  };
}
