import type { Seed } from '../math/noise.js';
import type { Conditions } from '../world/conditions.js';
import type { WorldModel } from '../world/world.js';

/** What all vehicles of a simulation move in. */
export interface Environment {
  readonly world: WorldModel;
  /** Replaced, never changed. */
  readonly conditions: Conditions;
  readonly seed: Seed;
  /** Nanoseconds for which the waves have run. */
  readonly age: number;
}
