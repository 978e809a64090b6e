import type { Motorised, PidSettings } from '../model/robot.js';
import { createKinematics } from './bases/index.js';
import { GearMotors } from './gear-motors.js';
import type { Kinematics } from './kinematics.js';
import { type MeasuredStep, stepTest } from './performance.js';
import { CONTROL_PERIOD, WheelPid } from './wheel-pid.js';

/** How long a closed loop is watched, in seconds. */
export const LOOP_SECONDS = 10;
/** Shares of the peak speed. The high one meets the pack's sag and the PWM's limit. */
const SETPOINT_SHARES = [0.25, 0.9];
/** The closed loop's time constant, in units of the plant's. */
const LAMBDAS = [1, 1.25, 1.5, 2, 2.5, 3, 4, 6];
/** Shares of the setpoint. */
const SETTLED_BAND = 0.02;
const CROSSING_BAND = 0.005;
const MAX_OVERSHOOT = 0.02;
const GAIN_DIGITS = 3;
/** Rpm: below any ceiling. */
const CRAWL = 2 ** -10;

export type Gains = Pick<PidSettings, 'kp' | 'ki' | 'kd'>;

/** A wheel as a first-order lag. */
export interface Plant {
  /** Rpm for each PWM count. */
  readonly gain: number;
  /** Seconds to 63.2 % of a step. */
  readonly timeConstant: number;
}

export interface LoopResponse {
  /** M/s. */
  readonly setpoint: number;
  /** M/s, sampled before each tick. */
  readonly speeds: readonly number[];
  /** As a share of the setpoint. */
  readonly overshoot: number;
  /** Seconds until the speed stays within 2 % of the setpoint; infinite if it never does. */
  readonly settlingTime: number;
  /** How often the speed swings back below the setpoint. */
  readonly crossings: number;
}

export interface GainCheck {
  readonly gains: Gains;
  /** One for each setpoint, the slowest first. */
  readonly responses: readonly LoopResponse[];
}

type Wheels = Pick<GearMotors, 'rpm' | 'step'>;

function laggingWheels({ gain, timeConstant }: Plant, maxPwm: number, count: number): Wheels {
  const rpm = new Float64Array(count);
  const step = (duties: Float64Array, dt: number): void => {
    for (let wheel = 0; wheel < count; wheel++) {
      rpm[wheel] += (rpm[wheel] - gain * maxPwm * duties[wheel]) * Math.expm1(-dt / timeConstant);
    }
  };
  return { rpm, step };
}

/** Each rim's speed while the robot drives straight at 1 m/s. Only an omni wheel's is not 1. */
function rimShares(kinematics: Kinematics): Float64Array {
  const { motorCount, wheelCount, speedPerRpm } = kinematics;
  const rpm = new Float64Array(motorCount);
  kinematics.toWheels({ vx: CRAWL * speedPerRpm, vy: 0, wz: 0 }, rpm);
  return rpm.map((one, wheel) => (wheel < wheelCount ? one / CRAWL : 0));
}

export function fitPlant(drivetrain: Motorised, measured?: MeasuredStep): Plant {
  const kinematics = createKinematics(drivetrain);
  const perCount =
    Math.max(...rimShares(kinematics)) / (kinematics.speedPerRpm * drivetrain.pid.maxPwm);
  if (measured) {
    return { gain: measured.peakSpeed * perCount, timeConstant: measured.riseTime / Math.LN10 };
  }
  const { speeds, peakSpeed } = stepTest(drivetrain, 'straight');
  const risen = speeds.findIndex((speed) => speed > (1 - 1 / Math.E) * peakSpeed);
  return {
    gain: peakSpeed * perCount,
    timeConstant: risen < 0 ? Infinity : risen * CONTROL_PERIOD,
  };
}

export function judgeResponse(speeds: readonly number[], setpoint: number): LoopResponse {
  const errors = speeds.map((speed) => speed / setpoint - 1);
  const settled = errors.findLastIndex((error) => !(Math.abs(error) <= SETTLED_BAND)) + 1;
  const swings = errors.filter((error) => Math.abs(error) > CROSSING_BAND);
  // A swing that is merely passing through the band as the watch ends has not settled.
  const holds = settled < 0.9 * speeds.length;
  return {
    setpoint,
    speeds,
    overshoot: Math.max(0, ...errors.filter(Number.isFinite)),
    settlingTime: holds ? settled * CONTROL_PERIOD : Infinity,
    crossings: swings.filter((error, i) => error < 0 && swings[i - 1] > 0).length,
  };
}

/**
 * Drives straight from rest under the drivetrain's own gains, without noise. With a measured step
 * the wheels are the plant fitted to it, since the model has then been overruled.
 */
export function closedLoop(
  drivetrain: Motorised,
  setpoint: number,
  measured?: MeasuredStep,
): LoopResponse {
  const kinematics = createKinematics(drivetrain);
  const { speedPerRpm, motorCount } = kinematics;
  const twist = { vx: 0, vy: 0, wz: 0 };
  const wheels = measured
    ? laggingWheels(fitPlant(drivetrain, measured), drivetrain.pid.maxPwm, motorCount)
    : new GearMotors(drivetrain, motorCount);
  const pid = new WheelPid(drivetrain.pid, motorCount);
  const targets = rimShares(kinematics).map((share) => (share * setpoint) / speedPerRpm);
  const duties = new Float64Array(motorCount);
  const speeds: number[] = [];
  for (let tick = 0; tick < LOOP_SECONDS / CONTROL_PERIOD; tick++) {
    kinematics.toTwist(wheels.rpm, twist);
    speeds.push(twist.vx);
    pid.update(targets, wheels.rpm, duties);
    wheels.step(duties, CONTROL_PERIOD);
  }
  return judgeResponse(speeds, setpoint);
}

export function checkGains(
  drivetrain: Motorised,
  { kp, ki, kd }: Gains,
  measured?: MeasuredStep,
): GainCheck {
  const { peakSpeed } = measured ?? stepTest(drivetrain, 'straight');
  const tuned = { ...drivetrain, pid: { ...drivetrain.pid, kp, ki, kd } };
  return {
    gains: { kp, ki, kd },
    responses: SETPOINT_SHARES.map((share) => closedLoop(tuned, share * peakSpeed, measured)),
  };
}

function slowestSettling({ responses }: GainCheck): number {
  return Math.max(...responses.map(({ settlingTime }) => settlingTime));
}

function isCalm({ overshoot, crossings, settlingTime }: LoopResponse): boolean {
  return overshoot <= MAX_OVERSHOOT && crossings === 0 && settlingTime < Infinity;
}

/** Lambda tuning: of the PI gains that neither overshoot nor ring, those that settle soonest. */
export function suggestGains(
  drivetrain: Motorised,
  measured?: MeasuredStep,
): GainCheck | undefined {
  const { gain, timeConstant } = fitPlant(drivetrain, measured);
  if (gain === 0) return undefined;
  const rounded = (value: number): number => Number(value.toPrecision(GAIN_DIGITS));
  return LAMBDAS.map((lambda) => 1 / (gain * lambda))
    .map((kp) => ({ kp: rounded(kp), ki: rounded((kp * CONTROL_PERIOD) / timeConstant), kd: 0 }))
    .map((gains) => checkGains(drivetrain, gains, measured))
    .filter(({ responses }) => responses.every(isCalm))
    .sort((a, b) => slowestSettling(a) - slowestSettling(b))
    .at(0);
}
