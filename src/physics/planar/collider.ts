// What a sliding disc and a sliding polygon have in common.
import type { Restorable } from '../../core/memory.js';
import type { Step } from '../../world/contact-planes.js';
import type { Scene } from '../../world/scene.js';
import type { Contact } from '../contact.js';

/** A stride of this many radii rounds a corner at most 1/2048 of a radius too wide. */
export const STRIDE_RADII = 1 / 32;
/** Bounds the work of a very long move. Longer strides are just as safe, but less exact. */
export const MAX_STRIDES = 256;
/** How far past its rim a body looks for free space, metres. */
export const LOOKAHEAD = 0.25;
/** A contact lasts until the gap exceeds this, so that its report does not flicker. Metres. */
export const RELEASE_GAP = 0.001;
/** A turn may push a polygon aside this many times as far as it swings the farthest corner. */
export const MAX_PUSH = 2;

/** A position, and the displacement that it is about to make. */
export interface MovingPoint extends Step {
  x: number;
  y: number;
}

/** A pose, and the displacement and the turn in radians that it is about to make. */
export interface MovingBody extends MovingPoint {
  /** Of the floor beneath it. Unset, 0. */
  readonly z?: number;
  readonly yaw: number;
  turn: number;
}

/** Its contact, and the free space that it has found. That space decides how a move is rounded. */
export type ColliderMemory = readonly [contact: Readonly<Contact>, ...freeSpace: number[]];

/** A shape that walls and other bodies stop. */
export interface Collider extends Restorable<ColliderMemory> {
  /** Updated in place. */
  readonly contact: Contact;
  /**
   * Moves the position over `dt` seconds, and leaves in `dx`, `dy` and `turn` what the walls
   * allowed. The caller applies the turn.
   */
  move(body: MovingBody, dt: number): void;
  /** Other walls from now on. */
  setScene(scene: Scene): void;
  /** Forgets the contact and the free space around, for when the body or the obstacles jump. */
  release(): void;
}
