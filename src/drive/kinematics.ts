import type { Twist2D } from '../math/pose.js';
import type { Chassis, Drivetrain, Wheel } from '../model/robot.js';

/** linorobot2's board drives this many motors even with fewer wheels, and its pack is rated for them. */
export const BOARD_MOTORS = 4;

/** A wheel of a robot file's base. Its joint is `${name}_wheel_joint`, and x and y are in `base_link`. */
export interface PlacedWheel extends Pick<Wheel, 'x' | 'y' | 'passive' | 'heading'> {
  readonly name: string;
  readonly steers?: boolean;
}

/** What one `base_type` is. */
export interface DriveKind {
  /** What `rayrover robot` calls it. */
  readonly kind: 'differential' | 'skid' | 'mecanum' | 'omni' | 'ackermann' | 'tricycle';
  /** A phrase, which editors show. */
  readonly description: string;
  /** Other names that a robot file may call it by. */
  readonly spellings?: readonly string[];
  /** Whether it can move sideways. */
  readonly holonomic?: boolean;
  /** Radians, unless the robot file gives its own. Only a base that steers has one. */
  readonly maxSteering?: number;
  /** Of a base whose `wheel_count` may be chosen; the first is the default. */
  readonly wheelCounts?: readonly number[];
  placeWheels(chassis: Chassis, count: number): PlacedWheel[];
  createKinematics(drivetrain: Drivetrain): Kinematics;
}

/** The left and the right wheel of an axle. */
export function placeAxle(prefix: string, x: number, { track }: Chassis): PlacedWheel[] {
  return [
    { name: `${prefix}left`, x, y: track / 2 },
    { name: `${prefix}right`, x, y: -track / 2 },
  ];
}

type Point = Readonly<Record<'x' | 'y', number>>;

/** To the nanometre, so that wheels that lie evenly round the origin give exactly that. */
export function findMiddle(wheels: readonly Point[]): Point {
  const mean = (axis: keyof Point): number =>
    Math.round((1e9 * wheels.reduce((sum, wheel) => sum + wheel[axis], 0)) / wheels.length) / 1e9;
  return { x: mean('x') || 0, y: mean('y') || 0 };
}

/** One number: the angle of a wheel in the middle of the steered axle, in radians. */
export type SteeringState = Float64Array;
export const STRAIGHT: SteeringState = new Float64Array(1);

/**
 * Converts between twists and wheel speeds in rpm. A command is the twist of the `pivot`, as a
 * drive's controller takes it. What the wheels give is the twist of the body's origin.
 */
export abstract class Kinematics {
  /** The length of every array of rpm. */
  readonly motorCount: number;
  /** Rim speed in m/s for each rpm. */
  readonly speedPerRpm: number;
  /** The most that a command may ask of a wheel. It is infinite with no motor. */
  readonly ceilingRpm: number;
  readonly holonomic: boolean = false;
  /** Metres from the pivot to the centre of its tightest turn. */
  readonly turningRadius: number = 0;

  /**
   * @param wheelCount The wheels on the floor, which are on the first motors.
   * @param rotationRadius The most rim speed in m/s that each rad/s of turning adds.
   * @param pivot The point of the body that it turns about.
   */
  constructor(
    { kinematics: chassis, motor }: Drivetrain,
    readonly wheelCount: number,
    readonly rotationRadius: number,
    readonly pivot: Point,
  ) {
    this.motorCount = Math.max(wheelCount, BOARD_MOTORS);
    this.speedPerRpm = (Math.PI * chassis.wheelDiameter) / 60;
    this.ceilingRpm = motor ? motor.noLoadRpm * chassis.maxRpmRatio : Infinity;
  }

  /** A twist beyond the ceiling is slowed as a whole, so that its path keeps its shape. */
  abstract toWheels(twist: Readonly<Twist2D>, rpm: Float64Array, steering?: SteeringState): void;

  toTwist(rpm: Float64Array, twist: Twist2D, steering = STRAIGHT): void {
    this.toPivotTwist(rpm, twist, steering);
    twist.vx += twist.wz * this.pivot.y;
    twist.vy -= twist.wz * this.pivot.x;
  }

  /** Turns the steering towards the angle that a command needs, for `dt` seconds. */
  steer?(twist: Readonly<Twist2D>, steering: SteeringState, dt: number): void;
  /** Gives the wheels that only roll along the speeds that the driven ones imply. */
  rollPassive?(rpm: Float64Array, steering: SteeringState): void;
  /** Writes the angle to the left at which each wheel points. */
  toSteeringAngles?(steering: SteeringState, angles: Float64Array): void;

  protected abstract toPivotTwist(rpm: Float64Array, twist: Twist2D, steering: SteeringState): void;

  /** Turns rim speeds in m/s into rpm, all slowed alike to stay within the ceiling. */
  protected fitToCeiling(speeds: Float64Array): void {
    let fastest = 0;
    for (let i = 0; i < this.wheelCount; i++) fastest = Math.max(fastest, Math.abs(speeds[i]));
    const scale = Math.min(1 / this.speedPerRpm, this.ceilingRpm / fastest);
    for (let i = 0; i < speeds.length; i++) speeds[i] = i < this.wheelCount ? speeds[i] * scale : 0;
  }
}
