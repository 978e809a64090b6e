import type { Pose3D } from '../../src/math/pose.js';
import type { Twist2D } from '../../src/drive/body-state.js';
import type { Body } from '../../src/world/crowd.js';
import type { EntityInfo, EntityState } from '../../src/sim/control.js';

/** A robot or a prop in the running world. */
export interface Entity {
  readonly name: string;
  info: EntityInfo;
  readonly body: Body;
  /** In its own frame. */
  readonly twist: Readonly<Twist2D>;
  readonly pose: Readonly<Pose3D>;
  /** Throws a SimError, before it changes anything, if the pose is not free. */
  setState(state: Partial<EntityState>): void;
  /** Back to where and how it began. */
  reset(): void;
  /** Leaves the world. */
  remove(): void;
}
