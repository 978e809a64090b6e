// Bodies are what can move, come and go: robots, obstacles and doors.
import type { Pose2D } from '../math/pose.js';
import type { Mesh } from './world.js';

/** Metres, in the body's own frame. */
export interface BodyShape {
  /** What rays hit. */
  readonly mesh: Mesh;
  /** What robots bump into, from above: x1, y1, x2, y2 for each segment. Empty for a disc. */
  readonly outline: Float64Array;
  /** Of that disc, or of the least one about the origin that holds the outline. */
  readonly radius: number;
  /** The least and the greatest z. */
  readonly bottom: number;
  readonly top: number;
  /** Whether it is a robot's, which may be closing the same gap as another. */
  readonly drives: boolean;
}

/** A body only turns about z. A tilt is part of its shape. */
export interface BodyPose extends Pose2D {
  z: number;
}

/** Numbers for each body in a list of states: its id, its shape's id, x, y, z and yaw. */
export const BODY_STRIDE = 6;

/** What one robot knows of the bodies around it. */
export class Surroundings {
  shapes: ReadonlyMap<number, BodyShape> = new Map();
  /** The first `count` bodies are in use. One whose shape is not known yet is passed over. */
  states = new Float64Array();
  count = 0;
  /** Changes whenever anything here does. */
  version = 0;

  setShapes(shapes: ReadonlyMap<number, BodyShape>): void {
    this.shapes = shapes;
    this.version++;
  }

  /** Copies the states. */
  setStates(states: Float64Array): void {
    if (states.length === 0 && this.count === 0) return;
    if (states.length > this.states.length) this.states = new Float64Array(2 * states.length);
    this.states.set(states);
    this.count = Math.floor(states.length / BODY_STRIDE);
    this.version++;
  }
}
