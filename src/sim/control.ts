// What can be done to a running simulation. The services and the `sim` commands are made of this.
import type { PropProblem, PropSource } from '../formats/world/load-prop.js';
import { InputError } from '../core/errors.js';
import type { Pose3D } from '../math/pose.js';
import type { Twist2D } from '../drive/body-state.js';
import type { Box } from '../world/bounds.js';
import type { Category, NamedPose } from '../world/population.js';

/** `stopped` is paused, and reset. */
export type RunState = 'stopped' | 'playing' | 'paused' | 'quitting' | 'no_world' | 'loading';

export type Refusal =
  | PropProblem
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
  readonly twist: Readonly<Twist2D>;
}

export interface EntityReport extends EntityInfo, EntityState {
  readonly name: string;
  /** In its own frame. */
  readonly bounds: Box;
}

/** `uri` may also be a built-in robot, or a robot file. */
export interface SpawnRequest extends PropSource {
  /** Unset, the name in the model's file. */
  readonly name?: string;
  /** Whether a name that is taken may be replaced. */
  readonly allowRenaming?: boolean;
  /** Of a robot's topics. Unset, its name. */
  readonly namespace?: string;
  /** Unset, a robot is given a free place, and anything else goes to the origin. */
  readonly pose?: Readonly<Pose3D>;
  /** The entity in whose frame `pose` is. Unset, it is in the world's. */
  readonly frame?: string;
}

export interface LoadRequest extends PropSource {
  /** Leaves out the models and meshes that are missing or unreadable, in place of refusing. */
  readonly allowMissing?: boolean;
  /** Refuses a world with elements that have no effect here, such as actors. */
  readonly failOnUnsupported?: boolean;
}

export interface ResetScope {
  /** Turns the clock back to zero. */
  readonly time?: boolean;
  /** Puts every entity back where it began, and as it began. */
  readonly state?: boolean;
  /** Deletes what was spawned, and brings back what was deleted. */
  readonly spawned?: boolean;
}

export interface Resource {
  readonly uri: string;
  readonly description: string;
}

export interface StepOptions {
  readonly onProgress?: (completed: number) => void;
  /** Ends the stepping early, with no error. */
  readonly signal?: AbortSignal;
}

/** Each method throws a SimError to refuse. Changes are made one at a time, between two ticks. */
export interface SimControl {
  readonly state: RunState;
  setState(state: RunState): Promise<void>;
  /** Runs that many ticks of 20 ms while paused. Resolves to how many were run. */
  step(steps: number, options?: StepOptions): Promise<number>;
  reset(scope: ResetScope): Promise<void>;

  entities(): EntityReport[];
  entity(name: string): EntityReport;
  /** A twist keeps an obstacle moving. A robot's twist is its own affair, and is passed over. */
  setEntityState(name: string, state: Partial<EntityState>, frame?: string): Promise<void>;
  setEntityInfo(name: string, info: EntityInfo): void;
  /** Resolves to the entity's name. */
  spawn(request: SpawnRequest): Promise<string>;
  delete(name: string): Promise<void>;
  spawnables(): Resource[];
  namedPoses(): readonly NamedPose[];

  /** The name or file of the world in use. */
  currentWorld(): string;
  availableWorlds(): Resource[];
  /** The robots stay, at new starts. The simulation is then `stopped`. */
  loadWorld(request: LoadRequest): Promise<void>;
  unloadWorld(): Promise<void>;
  /** The text of a world file that brings back what is there now. */
  worldFile(): Promise<string>;
}
