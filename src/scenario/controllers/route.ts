import { type Pose2D, wrapAngle } from '../../math/pose.js';
import type { Command } from './controller.js';
import type { Leg, LocalPlanner } from './local-planner.js';

/** Radians. */
const YAW_TOLERANCE = 0.03;
/** Seconds for which a base goes on turning as it did, after it is told to stop. */
const COAST = 0.25;
/** Seconds over which the rate of turn is taken: more than a tick, in which the pose stands still. */
const RATE_SPAN = 0.039;

/** Goes through some legs, a number of times. */
export class Route {
  readonly #planner: LocalPlanner;
  readonly #legs: readonly Leg[];
  readonly #count: number;
  /** Stands for the last leg of the last lap. */
  readonly #last: Leg;
  #passed = 0;
  /** Kept, since turning on the spot may shift the robot out of the tolerance again. */
  #there = false;
  #sample: { readonly time: number; readonly yaw: number } | undefined;
  /** In rad/s. */
  #yawRate = 0;

  /** @param tolerance Metres, at the very end. */
  constructor(planner: LocalPlanner, legs: readonly Leg[], laps: number, tolerance: number) {
    this.#planner = planner;
    this.#legs = legs;
    this.#count = legs.length * laps;
    this.#last = { ...legs[legs.length - 1], tolerance };
  }

  /** Undefined once it has ended. */
  follow(pose: Readonly<Pose2D>, time: number): Command | undefined {
    if (this.#passed === this.#count) return undefined;
    const planner = this.#planner;
    const legs = this.#legs;
    const leg = this.#passed === this.#count - 1 ? this.#last : legs[this.#passed % legs.length];
    const distance = Math.sqrt((leg.x - pose.x) ** 2 + (leg.y - pose.y) ** 2);
    this.#there ||= distance <= leg.tolerance;
    const turn = leg.yaw === undefined ? 0 : wrapAngle(leg.yaw - pose.yaw);
    const coasted = leg.yaw === undefined ? 0 : COAST * this.#rateOfTurn(pose.yaw, time);
    if (!this.#there) planner.approach(pose, leg, distance);
    else if (Math.max(Math.abs(turn), Math.abs(coasted)) > YAW_TOLERANCE)
      planner.turn(turn - coasted);
    else {
      planner.turn(0);
      this.#there = false;
      this.#passed++;
    }
    return planner.command;
  }

  #rateOfTurn(yaw: number, time: number): number {
    const sample = (this.#sample ??= { time, yaw });
    if (time - sample.time >= RATE_SPAN) {
      this.#yawRate = wrapAngle(yaw - sample.yaw) / (time - sample.time);
      this.#sample = { time, yaw };
    }
    return this.#yawRate;
  }
}
