import { type Pose2D, wrapAngle } from '../../math/pose.js';
import type { GuidedRoute } from './guidance.js';

export type Activity = 'moving' | 'waiting' | 'done';

/** A stretch of time over which the speed and both rates of turn are constant. */
export interface Leg extends Readonly<Pose2D> {
  /** Seconds from the itinerary's beginning. The pose and the velocity are those of that instant. */
  readonly begins: number;
  /** In the world frame, m/s. */
  readonly vx: number;
  readonly vy: number;
  /** How fast the velocity turns, and how fast the body does, in rad/s. */
  readonly curve: number;
  readonly spin: number;
  readonly activity: Activity;
  /** The waypoint that it heads for or stands at, from 0; or -1. */
  readonly waypoint: number;
  /** Where to take the motion up again, as its `plan` counts. */
  readonly stage: number;
}

/** An instant of an itinerary. It carries its own time, so that no number is boxed for a call. */
export class Moment implements Pose2D {
  time = 0;
  x = 0;
  y = 0;
  yaw = 0;
}

/** Writes into `at` the pose that a leg reaches `at.time` seconds after the itinerary began. */
export function followLeg(leg: Leg, at: Moment): void {
  const elapsed = at.time - leg.begins;
  const half = (leg.curve * elapsed) / 2;
  // The chord of an arc points half way round it.
  const sin = Math.sin(half);
  const cos = Math.cos(half);
  const chord = half === 0 ? elapsed : (elapsed * sin) / half;
  const yaw = leg.yaw + leg.spin * elapsed;
  at.x = leg.x + chord * (cos * leg.vx - sin * leg.vy);
  at.y = leg.y + chord * (sin * leg.vx + cos * leg.vy);
  at.yaw = wrapAngle(yaw);
}

/** Where a body is at each instant, if nothing holds it up. */
export class Itinerary {
  /** The greatest over all legs, in m/s and rad/s. */
  readonly topSpeed: number;
  readonly topSpin: number;

  /**
   * @param ends When the last leg does. It may be never.
   * @param period At `ends`, time goes back by this much.
   */
  constructor(
    readonly legs: readonly Leg[],
    readonly ends: number,
    readonly period: number,
  ) {
    this.topSpeed = legs.reduce((top, { vx, vy }) => Math.max(top, Math.hypot(vx, vy)), 0);
    this.topSpin = legs.reduce((top, { spin }) => Math.max(top, Math.abs(spin)), 0);
  }

  /** Fills in the pose for `at.time`, which it takes back by whole laps. */
  locate(at: Moment): Leg {
    const { legs, ends, period } = this;
    if (at.time >= ends) at.time = ends - period + ((at.time - ends) % period);
    let low = 0;
    for (let high = legs.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (legs[middle].begins <= at.time) low = middle;
      else high = middle - 1;
    }
    followLeg(legs[low], at);
    return legs[low];
  }
}

/** How a body gets about. */
export interface Gait {
  /** m/s. */
  readonly speed: number;
  /** Of a turn on the spot, in rad/s. */
  readonly turnRate: number;
  /** Whether it turns to face the way that it goes. */
  readonly faces: boolean;
}

export const USUAL_GAIT: Gait = { speed: 0.5, turnRate: 1.5, faces: true };
/** In m/s and in rad/s. */
export const MAX_RATE = 20;

export interface Motion {
  readonly gait: Gait;
  /** Where a body that has no pose of its own begins. */
  readonly start: Readonly<Pose2D>;
  /** With this, a body is steered along that route, and the plan is only its straight lines. */
  readonly guided?: GuidedRoute;
  /** @param stage That of the leg which a body was on when it was moved to `from`. */
  plan(from: Readonly<Pose2D>, stage?: number): Itinerary;
}
