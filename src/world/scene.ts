// The geometry that rays hit and robots bump into.
import type { Lighting } from '../model/appearance.js';
import type { Mesh } from '../model/shapes.js';

/** A fixed thing in a scene. Its vertices are in the world frame. */
export interface SceneObject extends Mesh {
  readonly name: string;
  /** Whether it is part of one of the world's `loose` models. */
  readonly isLoose?: boolean;
  /** A sensor with a `visibilityMask` sees it only if they share a bit. By default, all are set. */
  readonly visibilityFlags?: number;
}

/** What a robot bumps into. */
export interface Solid extends Mesh {
  /** Known to be filled, as a primitive is. A closed mesh may instead be the shell of a room. */
  readonly filled?: boolean;
  /** Coulomb's coefficient. Of two that touch, the lower counts. */
  readonly friction?: number;
  /** Whether it is part of one of the world's `loose` models. */
  readonly isLoose?: boolean;
}

/** The object id of all walls. A wall's number is its face id. */
export const WALLS_ID = 0;

/** The object id of `objects[0]`. The others follow on. */
export const FIRST_OBJECT_ID = 1;

/** The fixed geometry that rays hit and robots bump into. Metres, in the world frame, z up. */
export interface Scene {
  /** Walls without thickness, as x1, y1, x2, y2 for each. Both faces are solid. */
  readonly walls: Float64Array;
  /** Every wall rises from z = 0 to this height. */
  readonly wallHeight: number;
  /** The z that robots stand at, if it is not 0. */
  readonly floor?: number;
  /** Everything else, the floor included. */
  readonly objects?: readonly SceneObject[];
  /** What sensors that see collision shapes hit, if not `objects`. */
  readonly collisions?: readonly SceneObject[];
  readonly lighting?: Lighting;
  readonly origin?: GeographicOrigin;
}

/** Where on Earth a world's origin is: degrees on WGS 84, and metres above the ellipsoid. */
export interface GeographicOrigin {
  readonly latitude: number;
  readonly longitude: number;
  readonly elevation: number;
  /** Radians counter-clockwise from east to the world's +x. */
  readonly heading: number;
}

/** A rectangle along the world's axes, in metres. */
export interface Bounds {
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
}

/** Metres. Maps and built-in worlds are flat, and do not say how high their walls are. */
export const WALL_HEIGHT = 2;
