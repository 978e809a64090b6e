// The topics that tell how a base moves: what it believes, and what is true.
import type { Pose2D } from '../../src/math/pose.js';
import type { MobileBase, Motion } from '../../src/drive/mobile-base.js';
import type { Covariances, Robot } from '../../src/model/robot.js';
import {
  blankHeader,
  blankOdometry,
  blankPose,
  blankVector,
  diagonal,
  setPlanarPose,
  stampedTransform,
} from '../../src/runtime/blank-messages.js';
import type { Odometry } from '../../src/runtime/messages.js';
import type { Qos } from '../../src/runtime/transport.js';
import { TF_QOS, WORLD_FRAME } from '../../src/ros/parameters/common.js';
import { type Outlet, type Output, output } from './output.js';

/** For the axes that a robot on a flat floor does not move along. Zero would mean "unknown". */
const FIXED_AXES = Array<number>(6).fill(1e-9);

function setMotion({ pose, twist: { twist } }: Odometry, motion: Motion): void {
  setPlanarPose(pose.pose, motion);
  twist.linear.x = motion.vx;
  twist.linear.y = motion.vy;
  twist.angular.z = motion.wz;
}

/**
 * @param height Of the child above the parent's plane.
 * @param poseOf Gives the child's pose, or undefined to send nothing.
 */
export function transformOutput(
  outlet: Outlet,
  [parent, child]: readonly [string, string],
  height: number,
  poseOf: () => Readonly<Pose2D> | undefined,
): Output {
  const pose = blankPose();
  pose.position.z = height;
  const transforms = [stampedTransform(blankHeader(parent, outlet.stamp), child, pose)];
  const channel = { topic: '/tf', type: 'tf2_msgs/msg/TFMessage', qos: TF_QOS } as const;
  return output(outlet, channel, { transforms }, () => {
    const planar = poseOf();
    return planar !== undefined && setPlanarPose(pose, planar);
  });
}

interface OdometrySettings {
  readonly topic: string;
  readonly frames: readonly [parent: string, child: string];
  /** Of the child above the floor. */
  readonly height: number;
  readonly qos?: Qos;
  readonly bytes?: number;
  /** Each that is given replaces the one that the encoders' errors imply. */
  readonly covariances: Covariances;
}

export function odometryOutput(
  outlet: Outlet,
  { odometry }: MobileBase,
  { frames: [parent, child], height, covariances: fixed, ...channel }: OdometrySettings,
): Output {
  const message = blankOdometry(blankHeader(parent, outlet.stamp), child);
  message.pose.pose.position.z = height;
  const pose = (message.pose.covariance = diagonal(fixed.pose ?? FIXED_AXES));
  const twist = (message.twist.covariance = diagonal(fixed.twist ?? FIXED_AXES));
  return output(outlet, { ...channel, type: 'nav_msgs/msg/Odometry' }, message, () => {
    const { variance } = odometry;
    setMotion(message, odometry);
    if (!fixed.pose) {
      pose[0] = variance.x;
      pose[7] = variance.y;
      pose[35] = variance.yaw;
      pose[1] = pose[6] = variance.xy;
      pose[5] = pose[30] = variance.xYaw;
      pose[11] = pose[31] = variance.yYaw;
    }
    if (!fixed.twist) {
      twist[0] = variance.vx;
      twist[7] = variance.vy;
      twist[35] = variance.wz;
    }
  });
}

export function truthOutput(outlet: Outlet, base: MobileBase, robot: Robot, frame: string): Output {
  const message = blankOdometry(blankHeader(WORLD_FRAME, outlet.stamp), frame);
  message.pose.pose.position.z = robot.geometry.baseHeight;
  return output(outlet, { topic: 'ground_truth', type: 'nav_msgs/msg/Odometry' }, message, () =>
    setMotion(message, base.truth),
  );
}

export function jointOutput(outlet: Outlet, base: MobileBase, robot: Robot): Output {
  const message = {
    header: blankHeader('', outlet.stamp),
    name: robot.geometry.wheels.map(({ joint }) => joint),
    position: base.wheelAngles,
    velocity: base.wheelSpeeds,
    // Not modelled, but Nav2's docking server indexes it unchecked.
    effort: new Float64Array(base.wheelAngles.length),
  };
  const channel = { topic: 'joint_states', type: 'sensor_msgs/msg/JointState' } as const;
  return output(outlet, channel, message, () => true);
}

export function loadOutput(outlet: Outlet, { load }: MobileBase): Output {
  const message = { header: blankHeader('', outlet.stamp), current: 0, sag: 0 };
  return output(
    outlet,
    { topic: 'motor_load', type: 'rayrover_msgs/msg/MotorLoad' },
    message,
    () => {
      message.current = load.current;
      message.sag = load.sag;
    },
  );
}

export function contactOutput(outlet: Outlet, base: MobileBase): Output {
  const message = {
    header: blankHeader(WORLD_FRAME, outlet.stamp),
    touching: false,
    point: blankVector(),
    normal: blankVector(),
    approach_speed: 0,
  };
  return output(outlet, { topic: 'contact', type: 'rayrover_msgs/msg/Contact' }, message, () => {
    const { contact } = base;
    const touched = message.touching;
    message.touching = contact.touching;
    message.approach_speed = contact.touching ? contact.speed : 0;
    if (!contact.touching) return touched;
    message.point.x = contact.x;
    message.point.y = contact.y;
    message.normal.x = contact.normalX;
    message.normal.y = contact.normalY;
  });
}
