import type { Paint } from './appearance.js';

/** Triangles. Both faces of each are solid. */
export interface Mesh {
  /** x, y, z for each, in metres. */
  readonly vertices: Float32Array | Float64Array;
  /** Three vertex numbers for each. A triangle's own number is its face id. */
  readonly triangles: Uint32Array;
  /** Without it, cameras see grey. */
  readonly paint?: Paint;
}

/** A robot's outline between two heights above the floor, in metres. */
export interface Layer {
  readonly low: number;
  readonly high: number;
  readonly footprint: readonly number[];
}
