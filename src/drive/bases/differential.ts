import type { Twist2D } from '../../math/pose.js';
import type { Drivetrain } from '../../model/robot.js';
import { type DriveKind, findMiddle, Kinematics, placeAxle } from '../kinematics.js';

/** Pairs of a left and a right wheel, where each side turns as one. */
export class DifferentialKinematics extends Kinematics {
  constructor(drivetrain: Drivetrain) {
    const { track, angularScale } = drivetrain.kinematics;
    const { wheels } = drivetrain.geometry;
    super(drivetrain, Math.max(wheels.length, 2), (track / 2) * angularScale, findMiddle(wheels));
  }

  toWheels(twist: Readonly<Twist2D>, rpm: Float64Array): void {
    const ahead = twist.vx;
    const turn = twist.wz * this.rotationRadius;
    const fastest = Math.abs(ahead) + Math.abs(turn);
    const scale = Math.min(1 / this.speedPerRpm, this.ceilingRpm / fastest);
    for (let left = 0; left < this.motorCount; left += 2) {
      rpm[left] = (ahead - turn) * scale;
      rpm[left + 1] = (ahead + turn) * scale;
    }
  }

  protected toPivotTwist(rpm: Float64Array, twist: Twist2D): void {
    const scale = this.speedPerRpm / this.wheelCount;
    let sum = 0;
    let difference = 0;
    for (let left = 0; left < this.wheelCount; left += 2) {
      sum = sum + rpm[left] + rpm[left + 1];
      difference += rpm[left + 1] - rpm[left];
    }
    twist.vx = scale * sum;
    twist.vy = 0;
    twist.wz = (scale * difference) / this.rotationRadius;
  }
}

export const differential: DriveKind = {
  kind: 'differential',
  description: 'two driven wheels',
  spellings: ['differential', 'differential_drive'],
  placeWheels: (chassis) => placeAxle('', 0, chassis),
  createKinematics: (drivetrain) => new DifferentialKinematics(drivetrain),
};
