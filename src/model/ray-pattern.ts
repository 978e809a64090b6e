// A sensor's rays, in its own frame: x ahead, y to the left, z up. Metres and radians.

export interface RangeLimits {
  /** Casters report nearer hits too: what they mean is for the sensor to say. */
  readonly rangeMin: number;
  readonly rangeMax: number;
}

/** Ray (row, column) is number `row * columns + column`. */
export interface RayGrid extends RangeLimits {
  readonly rows: number;
  readonly columns: number;
}

/** Evenly spaced azimuths, counter-clockwise from +x, at an elevation for each row. */
export interface SphericalPattern extends RayGrid {
  readonly model: 'spherical';
  /** The azimuth of column 0, and the step to the next. It may be negative. */
  readonly angleMin: number;
  readonly angleIncrement: number;
  /** Upward from the xy plane, in any order. */
  readonly elevations: readonly number[];
}

/** Ray (v, u) points along (1, (cx - u) / fx, (cy - v) / fy), so row 0 is the top. In pixels. */
export interface PinholePattern extends RayGrid {
  readonly model: 'pinhole';
  readonly fx: number;
  readonly fy: number;
  readonly cx: number;
  readonly cy: number;
}

/** Rays that are listed one by one. */
export interface TablePattern extends RayGrid {
  readonly model: 'table';
  /** x, y, z of a unit vector for each ray. */
  readonly directions: Float64Array;
  /** x, y, z: once for all rays, or for each. */
  readonly origins: Float64Array;
}

export type RayPattern = SphericalPattern | PinholePattern | TablePattern;
