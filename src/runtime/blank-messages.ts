// Messages are made once and then refilled, so that a tick allocates nothing.
import { type Pose2D, type Pose3D, setRollPitchYaw, setYaw, quaternionYaw } from '../math/pose.js';
import type { Header, Odometry, Pose, Time, TransformStamped, Twist, Vector3 } from './messages.js';

export function blankVector(): Vector3 {
  return { x: 0, y: 0, z: 0 };
}

export function blankTime(): Time {
  return { sec: 0, nanosec: 0 };
}

/** Messages that are sent together may share one `stamp`. */
export function blankHeader(frame: string, stamp: Time = blankTime()): Header {
  return { stamp, frame_id: frame };
}

export function blankPose(): Pose {
  return { position: blankVector(), orientation: { x: 0, y: 0, z: 0, w: 1 } };
}

export function blankTwist(): Twist {
  return { linear: blankVector(), angular: blankVector() };
}

export function blankOdometry(header: Header, childFrame: string): Odometry {
  return {
    header,
    child_frame_id: childFrame,
    pose: { pose: blankPose(), covariance: new Float64Array(36) },
    twist: { twist: blankTwist(), covariance: new Float64Array(36) },
  };
}

/** The transform shares `pose`'s parts, and so follows it. */
export function stampedTransform(header: Header, childFrame: string, pose: Pose): TransformStamped {
  return {
    header,
    child_frame_id: childFrame,
    transform: { translation: pose.position, rotation: pose.orientation },
  };
}

export function fixedTransform(
  header: Header,
  child: string,
  place: Readonly<Pose3D>,
): TransformStamped {
  const { x, y, z, roll, pitch, yaw } = place;
  const pose = { ...blankPose(), position: { x, y, z } };
  setRollPitchYaw(pose.orientation, roll, pitch, yaw);
  return stampedTransform(header, child, pose);
}

export function setPlanarPose(out: Pose, { x, y, yaw }: Readonly<Pose2D>): Pose {
  out.position.x = x;
  out.position.y = y;
  setYaw(out.orientation, yaw);
  return out;
}

export function setPose7({ position, orientation }: Pose, from: Float64Array, at = 0): void {
  position.x = from[at];
  position.y = from[at + 1];
  position.z = from[at + 2];
  orientation.x = from[at + 3];
  orientation.y = from[at + 4];
  orientation.z = from[at + 5];
  orientation.w = from[at + 6];
}

export function setTwist6({ linear, angular }: Twist, from: Float64Array, at = 0): void {
  linear.x = from[at];
  linear.y = from[at + 1];
  linear.z = from[at + 2];
  angular.x = from[at + 3];
  angular.y = from[at + 4];
  angular.z = from[at + 5];
}

export function readPlanarPose(
  { position, orientation }: Pose,
  out: Pose2D = { x: 0, y: 0, yaw: 0 },
): Pose2D {
  out.x = position.x;
  out.y = position.y;
  out.yaw = quaternionYaw(orientation);
  return out;
}

/** A covariance matrix with these variances and no correlation. */
export function diagonal(variances: readonly number[]): Float64Array {
  const matrix = new Float64Array(variances.length ** 2);
  variances.forEach((variance, i) => (matrix[i * (variances.length + 1)] = variance));
  return matrix;
}
