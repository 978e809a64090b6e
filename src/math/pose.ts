/** A position on the floor and a heading: metres, and radians counter-clockwise from +x. */
export interface Pose2D {
  x: number;
  y: number;
  yaw: number;
}

/** Where a robot begins. Only a vehicle has a height, and unset that is the usual one. */
export type Start = Readonly<Pose2D & { z?: number }>;

export const ORIGIN: Readonly<Pose2D> = { x: 0, y: 0, yaw: 0 };

/** A position and fixed-axis roll, pitch and yaw, as URDF writes them. Metres and radians. */
export interface Pose3D extends Pose2D {
  z: number;
  roll: number;
  pitch: number;
}

export const ORIGIN_3D: Readonly<Pose3D> = { x: 0, y: 0, z: 0, roll: 0, pitch: 0, yaw: 0 };

/** A velocity in the body frame: m/s ahead, m/s to the left, and rad/s counter-clockwise. */
export interface Twist2D {
  vx: number;
  vy: number;
  wz: number;
}

/** With the other three parts, which only a body that leaves the floor has. */
export interface Twist3D extends Twist2D {
  vz?: number;
  wx?: number;
  wy?: number;
}

/** A command: m/s ahead, to the left and straight up, and rad/s counter-clockwise. */
export interface Velocity extends Twist2D {
  vz?: number;
}

export const STILL: Readonly<Twist2D> = { vx: 0, vy: 0, wz: 0 };

export interface Quaternion {
  x: number;
  y: number;
  z: number;
  w: number;
}

/** Brings an angle into [-π, π]. */
export function wrapAngle(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}

/** Writes into `out` where `local`, given in the frame at `origin`, lies in that frame's parent. */
export function composePoses(
  origin: Readonly<Pose2D>,
  local: Readonly<Pose2D>,
  out: Pose2D = { ...ORIGIN },
): Pose2D {
  const cos = Math.cos(origin.yaw);
  const sin = Math.sin(origin.yaw);
  const { x, y } = local;
  out.x = origin.x + cos * x - sin * y;
  out.y = origin.y + sin * x + cos * y;
  out.yaw = wrapAngle(origin.yaw + local.yaw);
  return out;
}

/** Writes into `out` the pose that undoes `pose`. */
export function invertPose({ x, y, yaw }: Readonly<Pose2D>, out: Pose2D = { ...ORIGIN }): Pose2D {
  const cos = Math.cos(yaw);
  const sin = Math.sin(yaw);
  out.x = -cos * x - sin * y;
  out.y = sin * x - cos * y;
  out.yaw = -yaw;
  return out;
}

export function setYaw(out: Quaternion, yaw: number): void {
  out.x = 0;
  out.y = 0;
  out.z = Math.sin(yaw / 2);
  out.w = Math.cos(yaw / 2);
}

export function quaternionYaw({ x, y, z, w }: Readonly<Quaternion>): number {
  return Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
}

/** A pose of 7 numbers, seen from above. */
export function projectPose(pose: ArrayLike<number>, out: Pose2D = { ...ORIGIN }): Pose2D {
  out.x = pose[0];
  out.y = pose[1];
  out.yaw = quaternionYaw({ x: pose[3], y: pose[4], z: pose[5], w: pose[6] });
  return out;
}

export function setRollPitchYaw(out: Quaternion, roll: number, pitch: number, yaw: number): void {
  const cr = Math.cos(roll / 2);
  const sr = Math.sin(roll / 2);
  const cp = Math.cos(pitch / 2);
  const sp = Math.sin(pitch / 2);
  const cy = Math.cos(yaw / 2);
  const sy = Math.sin(yaw / 2);
  out.x = sr * cp * cy - cr * sp * sy;
  out.y = cr * sp * cy + sr * cp * sy;
  out.z = cr * cp * sy - sr * sp * cy;
  out.w = cr * cp * cy + sr * sp * sy;
}
