import type { Pose3D } from '../../math/pose.js';
import { poseTransform, type Transform } from '../../math/transform.js';

export const ORIGIN: Readonly<Pose3D> = { x: 0, y: 0, z: 0, roll: 0, pitch: 0, yaw: 0 };

/** Leaves a level mount exactly level, so that the planar backend can take it. */
function tidy(value: number): number {
  if (Math.abs(Math.abs(value) - Math.PI) < 1e-12) return Math.PI;
  return Math.abs(value) < 1e-12 ? 0 : value;
}

export function poseFromTransform(m: Transform): Pose3D {
  const level = Math.hypot(m[0], m[4]);
  // Looking straight up or down, roll and yaw turn about one axis, and yaw takes it all.
  const locked = level < 1e-9;
  return {
    x: m[3],
    y: m[7],
    z: m[11],
    roll: locked ? 0 : tidy(Math.atan2(m[9], m[10])),
    pitch: tidy(Math.atan2(-m[8], level)),
    yaw: tidy(locked ? Math.atan2(-m[1], m[5]) : Math.atan2(m[4], m[0])),
  };
}

export function transformFromPose({ x, y, z, roll, pitch, yaw }: Readonly<Pose3D>): Transform {
  return poseTransform([x, y, z, roll, pitch, yaw]);
}
