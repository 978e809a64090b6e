import { createKinematics } from './bases/index.js';
import type { Kinematics } from './kinematics.js';
import {
  closedForms,
  type MeasuredStep,
  motionLimits,
  type MotionLimits,
  sureAcceleration,
} from './performance.js';
import { type Drivetrain, hasMotor, type Motorised } from '../model/robot.js';

/** What Nav2 gets of a drive with no motor, unless its limits are lower. Nav2's stock file has the like. */
const IDEAL_LIMITS: MotionLimits = {
  maxRpmRatio: 1,
  linear: 0.5,
  angular: 1.9,
  linearAcceleration: 2.5,
  angularAcceleration: 3.2,
};
const LATERAL_SHARE = 0.8;
/** Keeps a demand that equals its budget from failing on the last bit. */
const SLACK = 1 + 1e-9;

/** Limits as they go into a file, with two decimals. The lateral ones are 0 unless it strafes. */
export interface RoundedLimits extends MotionLimits {
  readonly lateral: number;
  readonly lateralAcceleration: number;
}

export function toHundredths(value: number): number {
  return Number(value.toFixed(2));
}

/** What a drivetrain can deliver, against which demands are weighed. */
export class Budget {
  /** The most that a command may ask of a wheel: the ceiling, or a lower top speed. */
  readonly rpm: number;
  /** M/s². */
  readonly linearAcceleration: number;
  /** Rad/s². */
  readonly angularAcceleration: number;
  readonly #kinematics: Kinematics;

  constructor(drivetrain: Motorised, measured?: MeasuredStep) {
    this.#kinematics = createKinematics(drivetrain);
    const { ceilingRpm, speedPerRpm, rotationRadius } = this.#kinematics;
    const topSpeed = measured?.peakSpeed ?? closedForms(drivetrain).topSpeed;
    this.rpm = Math.min(ceilingRpm, topSpeed / speedPerRpm);
    this.linearAcceleration = sureAcceleration(drivetrain, measured);
    this.angularAcceleration = this.linearAcceleration / rotationRadius;
  }

  get holonomic(): boolean {
    return this.#kinematics.holonomic;
  }

  /** Of the outer wheel, when driving and turning at once. */
  rpmFor(linear: number, angular: number): number {
    const { rotationRadius, speedPerRpm } = this.#kinematics;
    return (Math.abs(linear) + Math.abs(angular) * rotationRadius) / speedPerRpm;
  }

  /** The limits, with both speeds slowed alike and rounded down if together they ask too much. */
  fit(limits: RoundedLimits): RoundedLimits {
    const needed = this.rpmFor(limits.linear, limits.angular);
    if (!exceeds(needed, this.rpm)) return limits;
    const slow = (speed: number): number => Math.floor((100 * speed * this.rpm) / needed) / 100;
    const { linear, angular, lateral } = limits;
    return { ...limits, linear: slow(linear), angular: slow(angular), lateral: slow(lateral) };
  }
}

export function exceeds(needed: number, available: number): boolean {
  return needed > available * SLACK;
}

export function withRpmRatio(drivetrain: Motorised, maxRpmRatio: number): Motorised {
  return { ...drivetrain, kinematics: { ...drivetrain.kinematics, maxRpmRatio } };
}

function withinDriveLimits(wanted: MotionLimits, drivetrain: Drivetrain): MotionLimits {
  const { linear: along, angular: about } = drivetrain.limits;
  const linear = Math.min(wanted.linear, along.max);
  const tightest = linear / createKinematics(drivetrain).turningRadius;
  return {
    maxRpmRatio: wanted.maxRpmRatio,
    linear,
    angular: Math.min(wanted.angular, about.max, -about.min, tightest || Infinity),
    linearAcceleration: Math.min(wanted.linearAcceleration, along.acceleration, along.deceleration),
    angularAcceleration: Math.min(
      wanted.angularAcceleration,
      about.acceleration,
      about.deceleration,
    ),
  };
}

/** The rounded limits, which fit the budget of their own `maxRpmRatio`. */
export function roundedLimits(drivetrain: Drivetrain, measured?: MeasuredStep): RoundedLimits {
  const wanted = hasMotor(drivetrain) ? motionLimits(drivetrain, measured) : IDEAL_LIMITS;
  const exact = withinDriveLimits(wanted, drivetrain);
  const { holonomic } = createKinematics(drivetrain);
  const maxRpmRatio = toHundredths(exact.maxRpmRatio);
  const linear = toHundredths(exact.linear);
  const linearAcceleration = toHundredths(exact.linearAcceleration);
  const rounded = {
    maxRpmRatio,
    linear,
    lateral: holonomic ? toHundredths(LATERAL_SHARE * linear) : 0,
    angular: toHundredths(exact.angular),
    linearAcceleration,
    lateralAcceleration: holonomic ? linearAcceleration : 0,
    angularAcceleration: toHundredths(exact.angularAcceleration),
  };
  if (!hasMotor(drivetrain)) return rounded;
  return new Budget(withRpmRatio(drivetrain, maxRpmRatio), measured).fit(rounded);
}

/** False for a robot so weak that a limit rounds to nothing. */
export function areUsable(limits: RoundedLimits): boolean {
  const { maxRpmRatio, linear, angular, linearAcceleration, angularAcceleration } = limits;
  return Math.min(maxRpmRatio, linear, angular, linearAcceleration, angularAcceleration) > 0;
}
