import { type Pose3D, type Quaternion, setRollPitchYaw } from './pose.js';

export class Vector {
  x = 0;
  y = 0;
  z = 0;
}

/** A class, since V8 boxes the numbers of a literal whose shape has ever held anything else. */
export class Rotation implements Quaternion {
  x = 0;
  y = 0;
  z = 0;
  w = 1;
}

/** The Hamilton product a·b. `out` may be either of them. */
export function multiply(out: Quaternion, a: Readonly<Quaternion>, b: Readonly<Quaternion>): void {
  const { x, y, z, w } = a;
  const { x: bx, y: by, z: bz, w: bw } = b;
  out.x = w * bx + x * bw + y * bz - z * by;
  out.y = w * by - x * bz + y * bw + z * bx;
  out.z = w * bz + x * by - y * bx + z * bw;
  out.w = w * bw - x * bx - y * by - z * bz;
}

/** Takes a vector, in place, from a frame of the orientation `q` to that frame's parent. */
export function toParent(vector: Vector, q: Readonly<Quaternion>): void {
  turn(vector, q, 1);
}

/** The reverse of `toParent`. */
export function fromParent(vector: Vector, q: Readonly<Quaternion>): void {
  turn(vector, q, -1);
}

function turn(vector: Vector, { x, y, z, w }: Readonly<Quaternion>, sense: 1 | -1): void {
  const cx = 2 * (y * vector.z - z * vector.y);
  const cy = 2 * (z * vector.x - x * vector.z);
  const cz = 2 * (x * vector.y - y * vector.x);
  vector.x += sense * w * cx + y * cz - z * cy;
  vector.y += sense * w * cy + z * cx - x * cz;
  vector.z += sense * w * cz + x * cy - y * cx;
}

/** Keeps a rotation as 4 numbers. */
export function storeRotation(q: Readonly<Quaternion>, out: Float64Array, at: number): void {
  out[at] = q.x;
  out[at + 1] = q.y;
  out[at + 2] = q.z;
  out[at + 3] = q.w;
}

export function loadRotation(from: Float64Array, at: number, out: Quaternion): Quaternion {
  out.x = from[at];
  out.y = from[at + 1];
  out.z = from[at + 2];
  out.w = from[at + 3];
  return out;
}

/** How a sensor truly lies in `base_link`: as its mount says, then tilted about the mount's axes. */
export function chipOrientation(
  mount?: Readonly<Pose3D>,
  tilt?: Readonly<Pick<Pose3D, 'roll' | 'pitch'>>,
): Quaternion {
  const [orientation, error] = [new Rotation(), new Rotation()];
  if (mount) setRollPitchYaw(orientation, mount.roll, mount.pitch, mount.yaw);
  if (tilt) setRollPitchYaw(error, tilt.roll, tilt.pitch, 0);
  multiply(orientation, orientation, error);
  return orientation;
}
