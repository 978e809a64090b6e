import { POSE_STRIDE } from '../math/pose7.js';
import type { MovingSet } from './moving-objects.js';

export const BACKENDS = ['auto', 'planar', 'embree', 'js', 'gpu'] as const;
export type BackendChoice = (typeof BACKENDS)[number];
export type Backend = Exclude<BackendChoice, 'auto'>;

export { POSE_STRIDE };

/** The object id and face id of a ray that hit nothing. */
export const NO_HIT = 0xffffffff;

/** What a cast can give besides ranges, in the order of the rays. Only what is passed is computed. */
export interface CastExtras {
  /** x, y, z for each ray: the unit face normal in the sensor's frame, turned toward it. Else NaN. */
  readonly normals?: Float32Array;
  readonly objectIds?: Uint32Array;
  readonly faceIds?: Uint32Array;
  /**
   * Motion skew. The poses come in pairs, a scan's start and its end, and column c is cast from
   * c / columns of the way between them: along a straight line, and turning at a steady rate.
   */
  readonly sweep?: boolean;
  /** How many scans to cast, so that a batch can keep its arrays. By default, all in `poses`. */
  readonly scans?: number;
  /** For each scan, the id of a moving object that it does not see, or NO_HIT. */
  readonly ignore?: Uint32Array;
  /** For each scan, the group whose moving objects it sees. All are 0 without it. */
  readonly groups?: Uint32Array;
}

export function scanCount(poses: Float64Array, extras?: CastExtras): number {
  return extras?.scans ?? poses.length / POSE_STRIDE / (extras?.sweep ? 2 : 1);
}

export interface BackendOptions {
  /** How many other threads cast: 0 for none, or `auto` (the default) for as many as pay. */
  readonly threads?: 'auto' | number;
  /**
   * With `threads: 'auto'`, the native backends keep the calling thread at work on even the largest
   * cast, which then returns no promise and allocates nothing.
   */
  readonly blocking?: boolean;
  /** How many scans a cast will usually hold, by which `auto` judges whether the GPU pays. */
  readonly batch?: number;
  /** False keeps a large scene's hierarchy out of the cache on disk. */
  readonly cacheTree?: boolean;
  /** A promise that the sensor always scans a horizontal plane, as `planar` needs. */
  readonly level?: boolean;
  /** Each cast sees these as they stand at its call. */
  readonly moving?: MovingSet;
  /** The id of a moving object that this caster does not see, unless a cast names its own. */
  readonly ignore?: number;
}

/** Casts one ray pattern into one scene. */
export interface Caster {
  readonly backend: Backend;
  /** Set when `auto` had to pass over a faster backend: why, and how to get it. */
  readonly notice?: string;
  /**
   * Writes a scan for each pose into `ranges`, one after another. A range is the true distance in
   * metres, even below the pattern's minimum, or Infinity if nothing lies within its maximum.
   * @returns A promise only if the work went to other threads. `poses` is free again at once, and
   *   the moving objects are seen as they stood at the call.
   */
  cast(poses: Float64Array, ranges: Float32Array, extras?: CastExtras): void | Promise<void>;
  /** Waits for casts under way, then frees memory and threads. */
  dispose(): Promise<void>;
}

/** What a backend makes. Its arguments have been checked. */
export type BackendCaster = Pick<Caster, 'cast' | 'dispose'>;

/** A backend's casting loop. It runs on the calling thread, on arguments already checked. */
export interface Kernel {
  cast(poses: Float64Array, ranges: Float32Array): void;
  dispose(): void;
}
