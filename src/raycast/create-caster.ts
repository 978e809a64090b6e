import { Failure, InputError } from '../core/errors.js';
import { suggestName } from '../core/suggest.js';
import type { Scene } from '../world/scene.js';
import { BACKEND_TABLE, prefersGpu } from './backends.js';
import {
  type Backend,
  type BackendChoice,
  type BackendOptions,
  BACKENDS,
  type Caster,
} from './caster.js';
import { checkCast, checkMoving, checkScene, checkThreads } from './checks.js';
import { isFan, rayCount } from './pattern.js';
import { type RayPattern } from '../model/ray-pattern.js';

export { MAX_THREADS } from './checks.js';

export interface CasterOptions extends BackendOptions {
  /** `auto`, the default, takes the fastest backend that fits and is available. */
  readonly backend?: BackendChoice;
}

/** Reads `threads` as a user types it. */
export function parseThreads(text: string): 'auto' | number {
  const threads = /^\d+$/.test(text) ? Number(text) : text;
  checkThreads(threads);
  return threads;
}

/** Throws unless `backend` can be used. It loads the addon at most, so it is cheap. */
export function checkBackend(
  backend: string,
  level = true,
  pattern?: RayPattern,
): asserts backend is BackendChoice {
  if (!BACKENDS.some((known) => known === backend)) {
    throw new InputError(`There is no backend "${backend}".`, suggestName(backend, BACKENDS));
  }
  if (backend === 'auto') return;
  const entry = BACKEND_TABLE[backend as Backend];
  if (entry.levelFansOnly && !(level && (!pattern || isFan(pattern)))) {
    const reason = level ? 'is not one flat fan of beams' : 'may tilt';
    throw new InputError(
      `The ${backend} backend casts only level scans, and this sensor ${reason}.`,
      'Choose the backend "auto", "embree" or "js".',
    );
  }
  const lack = entry.lack();
  if (!lack) return;
  throw new Failure(
    `The ${backend} backend is not available: ${lack.problem}`,
    `${lack.fix} Or choose the backend "auto".`,
  );
}

function fastestBackend(levelFan: boolean): { backend: Backend; notice?: string } {
  let passedOver: string | undefined;
  let backend: Backend = 'js';
  for (backend of Object.keys(BACKEND_TABLE) as Backend[]) {
    if (BACKEND_TABLE[backend].levelFansOnly && !levelFan) continue;
    const lack = BACKEND_TABLE[backend].lack();
    if (!lack) break;
    passedOver ??= `The faster ${backend} backend is not available: ${lack.problem} ${lack.fix}`;
  }
  return { backend, notice: passedOver && `Casting on the ${backend} backend. ${passedOver}` };
}

/** Casters made for the same Scene object share its acceleration structure. */
export async function createCaster(
  scene: Scene,
  pattern: RayPattern,
  options: CasterOptions = {},
): Promise<Caster> {
  const { backend: choice = 'auto', threads = 'auto', level = false, moving } = options;
  checkBackend(choice, level, pattern);
  checkThreads(threads);
  checkScene(scene);
  const { backend: first, notice } =
    choice === 'auto'
      ? fastestBackend(level && isFan(pattern))
      : { backend: choice, notice: undefined };
  const onGpu =
    choice === 'auto' && first === 'embree' && (await prefersGpu(scene, pattern, options));
  const backend = onGpu ? 'gpu' : first;
  const caster = await BACKEND_TABLE[backend].create(scene, pattern, options);
  const rays = rayCount(pattern);
  let disposed: Promise<void> | undefined;

  return {
    backend,
    notice,
    cast(poses, ranges, extras) {
      if (disposed) throw new Error('This caster has been disposed of.');
      checkCast(poses, ranges, rays, level, extras);
      if (moving?.count) checkMoving(moving);
      return caster.cast(poses, ranges, extras);
    },
    dispose: () => (disposed ??= caster.dispose()),
  };
}
