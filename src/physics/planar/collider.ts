// What a sliding disc and a sliding polygon have in common.
import type { Scene } from '../../world/world.js';
import type { Step } from './planes.js';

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

/** In the world frame. All but `touching` mean something only while that is true. */
export class Contact {
  touching = false;
  /** The point touched on the wall. */
  x = 0;
  y = 0;
  /** The unit normal, out of the wall. */
  normalX = 0;
  normalY = 0;
  /** How fast the body was being driven into the wall, m/s. */
  speed = 0;
}

/** A position, and the displacement that it is about to make. */
export interface MovingPoint extends Step {
  x: number;
  y: number;
}

/** A pose, and the displacement and the turn in radians that it is about to make. */
export interface MovingBody extends MovingPoint {
  readonly yaw: number;
  turn: number;
}

/** A shape that walls and other bodies stop. */
export interface Collider {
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
