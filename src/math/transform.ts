// Affine transforms, for loading and describing things. They allocate, so the step uses pose7.ts.
import { mat4, quat, type ReadonlyMat4, vec3 } from 'gl-matrix';
import { type Pose3D, setRollPitchYaw } from './pose.js';

export interface Transform {
  /** 4 x 4, column by column, as gl-matrix and glTF have it. */
  readonly matrix: ReadonlyMat4;
}

type Triple = [x: number, y: number, z: number];

/** gl-matrix's own are single precision. */
const blank = (): Float64Array => new Float64Array(16);

export function scaling(x: number, y = x, z = x): Transform {
  return { matrix: mat4.fromScaling(blank(), [x, y, z]) };
}

export const IDENTITY = scaling(1);

export function translation(x: number, y: number, z: number): Transform {
  return { matrix: mat4.fromTranslation(blank(), [x, y, z]) };
}

/** By a quaternion of any length. A zero one turns nothing. */
export function rotation(x: number, y: number, z: number, w: number): Transform {
  const turn: quat = [x, y, z, w];
  return { matrix: mat4.fromQuat(blank(), quat.normalize(turn, turn)) };
}

/** From the top three rows of a matrix, row by row. */
export function transformFromRows(rows: readonly number[]): Transform {
  return { matrix: mat4.transpose(blank(), Float64Array.of(...rows.slice(0, 12), 0, 0, 0, 1)) };
}

/** From x, y, z and a quaternion's x, y, z, w. */
export function transformFromPose7(pose: ArrayLike<number>): Transform {
  const turn = rotation(pose[3], pose[4], pose[5], pose[6]);
  return compose(translation(pose[0], pose[1], pose[2]), turn);
}

export function transformFromPose({ x, y, z, roll, pitch, yaw }: Readonly<Pose3D>): Transform {
  const turn = { x: 0, y: 0, z: 0, w: 1 };
  setRollPitchYaw(turn, roll, pitch, yaw);
  return transformFromPose7([x, y, z, turn.x, turn.y, turn.z, turn.w]);
}

/** From x, y, z, roll, pitch and yaw, as files list them. What is left out is 0. */
export function poseTransform(list: readonly number[]): Transform {
  const [x = 0, y = 0, z = 0, roll = 0, pitch = 0, yaw = 0] = list;
  return transformFromPose({ x, y, z, roll, pitch, yaw });
}

/** Leaves a level mount exactly level, so that the planar backend can take it. */
function tidy(angle: number): number {
  if (Math.abs(Math.abs(angle) - Math.PI) < 1e-12) return Math.PI;
  return Math.abs(angle) < 1e-12 ? 0 : angle;
}

export function poseFromTransform({ matrix: m }: Transform): Pose3D {
  const level = Math.hypot(m[0], m[1]);
  // Looking straight up or down, roll and yaw turn about one axis, and yaw takes it all.
  const locked = level < 1e-9;
  return {
    x: m[12],
    y: m[13],
    z: m[14],
    roll: locked ? 0 : tidy(Math.atan2(m[6], m[10])),
    pitch: tidy(Math.atan2(-m[2], level)),
    yaw: tidy(locked ? Math.atan2(-m[4], m[5]) : Math.atan2(m[1], m[0])),
  };
}

/** The product, in which the last acts first. */
export function compose(...transforms: readonly Transform[]): Transform {
  return transforms.reduce((a, b) => ({ matrix: mat4.multiply(blank(), a.matrix, b.matrix) }));
}

/** Undoes a transform that only turns and shifts. */
export function invertRigid({ matrix }: Transform): Transform {
  return { matrix: mat4.invert(blank(), matrix) ?? blank().fill(NaN) };
}

/** By default, but for rounding. */
export function isSameTransform(a: Transform, b: Transform, tolerance = 1e-6): boolean {
  return Array.from(a.matrix).every((value, i) => Math.abs(value - b.matrix[i]) <= tolerance);
}

/** Where it puts the origin. */
export function position({ matrix }: Transform): Triple {
  return mat4.getTranslation([0, 0, 0], matrix) as Triple;
}

/** A direction is turned and scaled, but not shifted. */
export function transformDirection(direction: readonly number[], { matrix }: Transform): Triple {
  const linear = Float64Array.from(matrix).fill(0, 12, 15);
  return vec3.transformMat4([0, 0, 0], direction, linear) as Triple;
}

/** x, y, z and a quaternion's x, y, z, w, of a transform that only turns and shifts. */
export function pose7FromTransform(transform: Transform): Float64Array {
  const turn = mat4.getRotation([0, 0, 0, 1], transform.matrix);
  return Float64Array.of(...position(transform), ...quat.normalize(turn, turn));
}
