// Robots and obstacles as run control names them.
import { InputError } from '../core/errors.js';
import type { Restorable } from '../core/memory.js';
import type { Pose3D, Twist3D } from '../math/pose.js';
import type { Assembly } from '../physics/rigid/assembly.js';
import type { Body } from '../world/bodies.js';
import type { Category } from '../world/population.js';

export type Refusal =
  | 'no_resource'
  | 'unsupported_format'
  | 'parse_error'
  | 'missing_assets'
  | 'unsupported_assets'
  | 'unsupported_elements'
  | 'unsupported'
  | 'not_found'
  | 'incorrect_state'
  | 'failed'
  | 'name_taken'
  | 'name_invalid'
  | 'namespace_invalid'
  | 'invalid_pose'
  | 'already_in_state'
  | 'wrong_transition';

/** A request that was refused, and so changed nothing. */
export class SimError extends InputError {
  constructor(
    readonly code: Refusal,
    problem: string,
    fix: string,
  ) {
    super(problem, fix);
  }
}

export interface EntityInfo {
  readonly category: Category;
  readonly description: string;
  readonly tags: readonly string[];
}

export interface EntityState {
  /** In the world. A robot's is that of the floor beneath its `base_link`. */
  readonly pose: Readonly<Pose3D>;
  /** In the entity's own frame. */
  readonly twist: Readonly<Twist3D>;
}

export interface Entity extends Restorable {
  readonly name: string;
  info: EntityInfo;
  readonly body: Body;
  readonly pose: Readonly<Pose3D>;
  /** Its links and joints, while the rigid physics moves it. */
  readonly assembly?: Assembly;
  /** Comes into the simulation where it began, as the body of that id. */
  enter(id: number): void | Promise<void>;
  /** It may enter again. */
  leave(): void | Promise<void>;
  /** Back to where and how it began. With a seed, its noise is that seed's from now on. */
  reset(seed?: number): void;
}
