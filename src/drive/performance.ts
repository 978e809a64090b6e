import type { Twist2D } from '../math/pose.js';
import type { Motorised } from '../model/robot.js';
import { createKinematics } from './bases/index.js';
import { GearMotors, MAX_ACCELERATION, timeConstant, VISCOUS_DRAG } from './gear-motors.js';
import { STRAIGHT } from './kinematics.js';
import { CONTROL_PERIOD } from './wheel-pid.js';

const AHEAD = { vx: 1, vy: 0, wz: 0 };
const PHASE_DUTIES = [1, 0, -1, 0];
export const TICKS_PER_PHASE = 50;
const SETTLING_STEPS = 60;
const MAX_RPM_RATIO = 0.8;
/** The shares of what the robot can do that linorobot2 lets Nav2 use. */
const SHARES = { linear: 0.45, angular: 0.244, acceleration: 0.31 };
/** Seconds from rest to the angular limit, at the least. */
const SPIN_UP_TIME = 0.8;

/** In a straight line, m/s and m/s². Divide by the rotation radius for a turn on the spot. */
export interface ClosedForms {
  readonly topSpeed: number;
  /** From rest, on a rested pack. */
  readonly acceleration: number;
  /** From rest, on a fully sagged pack. */
  readonly saggedAcceleration: number;
}

/** In m/s and metres when driving straight, and in rad/s and radians when spinning. */
export interface StepResponse {
  /** Sampled before each tick. */
  readonly speeds: readonly number[];
  readonly peakSpeed: number;
  readonly peakAcceleration: number;
  /** Seconds to the first sample over 90 % of the peak; infinite if the robot never moves. */
  readonly riseTime: number;
  /** Covered in the second after the power is cut. */
  readonly coast: number;
}

/** A full-power start of the real robot, which overrules the model. */
export interface MeasuredStep {
  /** M/s. */
  readonly peakSpeed: number;
  /** Seconds to 90 % of it. */
  readonly riseTime: number;
}

/** What Nav2 may safely ask of the robot, in SI units. */
export interface MotionLimits {
  readonly maxRpmRatio: number;
  readonly linear: number;
  readonly angular: number;
  readonly linearAcceleration: number;
  readonly angularAcceleration: number;
}

/** What the motor equations give without simulating. */
export function closedForms(drivetrain: Motorised): ClosedForms {
  const { motor, battery, kinematics } = drivetrain;
  const { speedPerRpm } = createKinematics(drivetrain);
  const gain = motor.gearEfficiency / timeConstant(kinematics.mass);
  const pull = gain * motor.noLoadRpm * (1 - motor.driverDrop);
  const limiter = Math.min(motor.currentLimit / motor.stallCurrent, 1);
  const fromRest = (sag: number): number => {
    const rate = (limiter * pull) / (1 + sag + motor.driverResistance) - motor.gearDrag;
    return Math.max(0, Math.min(rate, MAX_ACCELERATION)) * speedPerRpm;
  };
  return {
    topSpeed: (Math.max(0, pull - motor.gearDrag) / (gain + VISCOUS_DRAG)) * speedPerRpm,
    acceleration: fromRest(0),
    saggedAcceleration: fromRest(battery.sag),
  };
}

/** M/s after a long run at full power. Unlike the closed form, it has the driver's and the pack's losses. */
export function settledSpeed(drivetrain: Motorised): number {
  const { motorCount, speedPerRpm } = createKinematics(drivetrain);
  const motors = new GearMotors(drivetrain, motorCount);
  const duties = new Float64Array(motorCount).fill(1);
  const dt = Math.max(timeConstant(drivetrain.kinematics.mass) / 2, CONTROL_PERIOD);
  for (let step = 0; step < SETTLING_STEPS; step++) motors.step(duties, dt);
  return motors.rpm[0] * speedPerRpm;
}

/** Runs the motors without the PID: a second each of full ahead, off, full reverse and off. */
export function stepTest(drivetrain: Motorised, motion: 'straight' | 'spin'): StepResponse {
  const kinematics = createKinematics(drivetrain);
  const motors = new GearMotors(drivetrain, kinematics.motorCount);
  const duties = new Float64Array(kinematics.motorCount);
  const twist: Twist2D = { vx: 0, vy: 0, wz: 0 };
  const speeds: number[] = [];
  // A base that cannot spin drives its tightest circle.
  const steering = STRAIGHT.slice();
  const shares = new Float64Array(kinematics.motorCount);
  const way = motion === 'spin' ? { vx: kinematics.turningRadius, vy: 0, wz: 1 } : AHEAD;
  kinematics.steer?.(way, steering, Infinity);
  kinematics.toWheels(way, shares, steering);
  const fastest = Math.max(...shares.map(Math.abs));
  for (const duty of PHASE_DUTIES) {
    for (let wheel = 0; wheel < kinematics.wheelCount; wheel++) {
      duties[wheel] = duty * (shares[wheel] / fastest);
    }
    for (let tick = 0; tick < TICKS_PER_PHASE; tick++) {
      kinematics.toTwist(motors.rpm, twist, steering);
      speeds.push(motion === 'spin' ? twist.wz : twist.vx);
      motors.step(duties, CONTROL_PERIOD);
    }
  }
  const peakSpeed = Math.max(...speeds);
  const changes = speeds.slice(1).map((speed, tick) => speed - speeds[tick]);
  const risen = speeds.findIndex((speed) => speed > 0.9 * peakSpeed);
  const coasting = speeds.slice(TICKS_PER_PHASE, 2 * TICKS_PER_PHASE);
  return {
    speeds,
    peakSpeed,
    peakAcceleration: Math.max(...changes) / CONTROL_PERIOD,
    riseTime: risen < 0 ? Infinity : risen * CONTROL_PERIOD,
    coast: coasting.reduce((sum, speed) => sum + speed) * CONTROL_PERIOD,
  };
}

/** M/s² that the robot can always deliver: the sagged figure, or less if it was measured so. */
export function sureAcceleration(drivetrain: Motorised, measured?: MeasuredStep): number {
  const cap = measured ? (0.9 * measured.peakSpeed) / measured.riseTime : Infinity;
  return Math.min(closedForms(drivetrain).saggedAcceleration, cap);
}

/** linorobot2's rule for Nav2's limits, before any rounding. */
export function motionLimits(drivetrain: Motorised, measured?: MeasuredStep): MotionLimits {
  const { speedPerRpm, rotationRadius, turningRadius } = createKinematics(drivetrain);
  const noLoadSpeed = drivetrain.motor.noLoadRpm * speedPerRpm;
  const { peakSpeed } = measured ?? stepTest(drivetrain, 'straight');
  const maxRpmRatio = Math.min(peakSpeed / noLoadSpeed, MAX_RPM_RATIO);
  const linear = SHARES.linear * peakSpeed;
  const angular =
    turningRadius > 0
      ? linear / turningRadius
      : SHARES.angular * stepTest(drivetrain, 'spin').peakSpeed;
  // The model's own figures always fit within the ratio. A measured speed may not.
  const excess = (linear + angular * rotationRadius) / (maxRpmRatio * noLoadSpeed);
  const shrink = excess > 1 ? 1 / excess : 1;
  const linearAcceleration = SHARES.acceleration * sureAcceleration(drivetrain, measured);
  return {
    maxRpmRatio,
    linear: linear * shrink,
    angular: angular * shrink,
    linearAcceleration,
    angularAcceleration: Math.min(
      (angular * shrink) / SPIN_UP_TIME,
      linearAcceleration / rotationRadius,
    ),
  };
}
