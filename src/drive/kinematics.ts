import type { Twist2D } from './body-state.js';
import type { Chassis, Drivetrain } from '../model/robot.js';

/** Wheel arrays hold front left, front right, rear left and rear right. */
export const WHEEL_SLOTS = 4;

/** What one `base_type` is. */
export interface Base {
  /** A phrase, which editors show. */
  readonly description: string;
  /** Other names that a robot file may call it by. */
  readonly spellings?: readonly string[];
  /** Two share one axle, between casters. Four stand at the corners. */
  readonly wheelCount: 2 | 4;
  /** Whether it can move sideways. */
  readonly holonomic: boolean;
  /** Rim speed in m/s for each rad/s of turning on the spot. */
  rotationRadius(chassis: Chassis): number;
  /** `Kinematics`, or a subclass with its own `toWheels` and `toTwist`. */
  readonly Kinematics: typeof Kinematics;
}

/** Converts between a body twist and wheel speeds in rpm, where each side turns as one. */
export class Kinematics {
  /** The wheels on the floor, which are the first slots. */
  readonly wheelCount: number;
  readonly holonomic: boolean;
  /** Rim speed in m/s for each rpm. */
  readonly speedPerRpm: number;
  /** Rim speed in m/s for each rad/s of turning on the spot. */
  readonly rotationRadius: number;
  /** The most that a command may ask of a wheel. */
  readonly ceilingRpm: number;

  constructor(base: Base, { kinematics: chassis, motor }: Drivetrain) {
    this.wheelCount = base.wheelCount;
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
    rpm[0] = rpm[2] = (ahead - turn) * scale;
    rpm[1] = rpm[3] = (ahead + turn) * scale;
  }

  toTwist(rpm: Float64Array, twist: Twist2D): void {
    const scale = this.speedPerRpm / this.wheelCount;
    const rearLeft = this.wheelCount === 4 ? rpm[2] : 0;
    const rearRight = this.wheelCount === 4 ? rpm[3] : 0;
    twist.vx = scale * (rpm[0] + rpm[1] + rearLeft + rearRight);
    twist.vy = 0;
    twist.wz = (scale * (rpm[1] - rpm[0] + (rearRight - rearLeft))) / this.rotationRadius;
  }
}
