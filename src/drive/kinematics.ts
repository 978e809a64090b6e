import type { Twist2D } from '../math/pose.js';
import type { Chassis, Drivetrain } from '../model/robot.js';

/** linorobot2's board drives this many motors even with fewer wheels, and its pack is rated for them. */
export const BOARD_MOTORS = 4;

/** What one `base_type` is. */
export interface DriveKind {
  /** A phrase, which editors show. */
  readonly description: string;
  /** Other names that a robot file may call it by. */
  readonly spellings?: readonly string[];
  /** In pairs of left and right, from the front. */
  readonly wheelCount: number;
  /** Whether it can move sideways. */
  readonly holonomic: boolean;
  /** Rim speed in m/s for each rad/s of turning on the spot. */
  rotationRadius(chassis: Chassis): number;
  /** `Kinematics`, or a subclass with its own `toWheels` and `toTwist`. */
  readonly Kinematics: typeof Kinematics;
}

/** Converts between a body twist and wheel speeds in rpm, where each side turns as one. */
export class Kinematics {
  /** The wheels on the floor, which are on the first motors. */
  readonly wheelCount: number;
  /** The length of every array of rpm. */
  readonly motorCount: number;
  readonly holonomic: boolean;
  /** Rim speed in m/s for each rpm. */
  readonly speedPerRpm: number;
  /** Rim speed in m/s for each rad/s of turning on the spot. */
  readonly rotationRadius: number;
  /** The most that a command may ask of a wheel. */
  readonly ceilingRpm: number;

  constructor(base: DriveKind, { kinematics: chassis, motor }: Drivetrain) {
    this.wheelCount = base.wheelCount;
    this.motorCount = Math.max(base.wheelCount, BOARD_MOTORS);
    this.holonomic = base.holonomic;
    this.speedPerRpm = (Math.PI * chassis.wheelDiameter) / 60;
    this.rotationRadius = base.rotationRadius(chassis);
    this.ceilingRpm = motor.noLoadRpm * chassis.maxRpmRatio;
  }

  /** A twist beyond the ceiling is slowed as a whole, so that its path keeps its shape. */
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

  toTwist(rpm: Float64Array, twist: Twist2D): void {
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
