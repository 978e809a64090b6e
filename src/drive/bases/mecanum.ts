import type { Twist2D } from '../../math/pose.js';
import type { Drivetrain } from '../../model/robot.js';
import { type DriveKind, findMiddle, Kinematics } from '../kinematics.js';
import { skidSteer } from './skid-steer.js';

/** The rollers lie at 45 degrees, and alike on wheels that are diagonally opposite. */
export class MecanumKinematics extends Kinematics {
  override readonly holonomic = true;

  constructor(drivetrain: Drivetrain, pivot = findMiddle(drivetrain.geometry.wheels)) {
    const { track, wheelbase } = drivetrain.kinematics;
    super(drivetrain, 4, (track + wheelbase) / 2, pivot);
  }

  toWheels(twist: Readonly<Twist2D>, rpm: Float64Array): void {
    const { vx: ahead, vy: left } = twist;
    const turn = twist.wz * this.rotationRadius;
    const fastest = Math.abs(ahead) + Math.abs(left) + Math.abs(turn);
    const scale = Math.min(1 / this.speedPerRpm, this.ceilingRpm / fastest);
    rpm[0] = (ahead - left - turn) * scale;
    rpm[1] = (ahead + left + turn) * scale;
    rpm[2] = (ahead + left - turn) * scale;
    rpm[3] = (ahead - left + turn) * scale;
  }

  protected toPivotTwist(rpm: Float64Array, twist: Twist2D): void {
    const scale = this.speedPerRpm / 4;
    twist.vx = scale * (rpm[0] + rpm[1] + rpm[2] + rpm[3]);
    twist.vy = scale * (rpm[1] - rpm[0] + (rpm[2] - rpm[3]));
    twist.wz = (scale * (rpm[1] - rpm[0] + (rpm[3] - rpm[2]))) / this.rotationRadius;
  }
}

export const mecanum: DriveKind = {
  kind: 'mecanum',
  description: 'four mecanum wheels',
  holonomic: true,
  placeWheels: (chassis) => skidSteer.placeWheels(chassis, 4),
  createKinematics: (drivetrain) => new MecanumKinematics(drivetrain),
};
