import { InputError } from '../../core/errors.js';
import { areUsable, roundedLimits, type RoundedLimits, toHundredths } from '../../drive/budget.js';
import type { RobotModel } from '../../model/robot.js';
import { readTuning } from './tuning.js';

/** Shares of the smoother's limits. The controller stays below them, so it is never clipped. */
const SHARES = { controller: 0.83, fastestSpin: 0.67, slowestSpin: 0.33, spinAcceleration: 2 };

/** By node, then by dotted parameter name. Every number is a double to Nav2. */
export type Nav2Limits = Record<string, Record<string, number | number[]>>;

/** What Nav2 may ask of the robot, going by the file's `step_response` if it has one. */
export function derivedLimits(robot: RobotModel): RoundedLimits {
  return roundedLimits(robot, readTuning(robot.yaml).measured);
}

/** The derived limits as Nav2's parameters. It is for the caller to heed `auto_nav2_limits`. */
export function nav2Limits(robot: RobotModel): Nav2Limits {
  const limits = derivedLimits(robot);
  if (!areUsable(limits)) {
    throw new InputError(
      'The robot barely moves, so there are no limits to give Nav2.',
      'Check "robot_mass", "max_rpm" and "wheel_diameter". `rayrover drivetrain` shows the figures.',
      robot.yaml.locate(['kinematics']),
    );
  }
  const { linear, lateral, angular, angularAcceleration } = limits;
  const speeds = [linear, lateral, angular];
  const rates = [limits.linearAcceleration, limits.lateralAcceleration, angularAcceleration];
  const negated = (values: number[]): number[] => values.map((value) => 0 - value);
  return {
    velocity_smoother: {
      max_velocity: speeds,
      min_velocity: negated(speeds.with(0, Math.min(linear, -robot.limits.linear.min))),
      max_accel: rates,
      max_decel: negated(rates),
    },
    controller_server: {
      'FollowPath.desired_linear_vel': toHundredths(SHARES.controller * linear),
      'FollowPath.rotate_to_heading_angular_vel': Math.min(
        toHundredths(SHARES.controller * angular),
        readTuning(robot.yaml).headingTurnLimit,
      ),
      'FollowPath.max_angular_accel': angularAcceleration,
    },
    behavior_server: {
      max_rotational_vel: toHundredths(SHARES.fastestSpin * angular),
      min_rotational_vel: toHundredths(SHARES.slowestSpin * angular),
      rotational_acc_lim: toHundredths(SHARES.spinAcceleration * angularAcceleration),
    },
  };
}
