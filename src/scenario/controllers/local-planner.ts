// Takes a robot to one point, clear of what its lidar sees.
import { type Pose2D, wrapAngle } from '../../math/pose.js';
import type { Nearby } from './nearby.js';

/** Metres of free way that it looks for. */
export const LOOK_AHEAD = 0.8;
/** Per second: m/s for each metre that is left, and rad/s for each radian. */
const SPEED_GAIN = 1.5;
const TURN_GAIN = 3;
/** Radians off course at which it stops, and turns on the spot. */
const WIDEST_ANGLE = 0.8;
/** The bearings that it tries, to each side of its goal's. Going back is what frees a jam. */
const DETOUR_STEP = Math.PI / 18;
const DETOUR_STEPS = 18;
/** Radians. Robots that all favour the right pass each other. */
const RIGHT_BIAS = 0.5;
/** Radians that a way is worse for each metre by which it is too short. */
const COST_OF_SHORTFALL = 6;
/** Metres from the goal within which it waits, since a detour would only circle it. */
const NO_DETOUR = 0.4;

export interface PlannerSettings {
  readonly speed: number;
  readonly turn_rate: number;
  readonly strafe: boolean;
  readonly avoid: 'steer' | 'wait' | 'none';
  readonly gap: number;
}

export interface Leg {
  readonly x: number;
  readonly y: number;
  /** The heading to turn to there, if any. */
  readonly yaw: number | undefined;
  /** Metres within which it has arrived. */
  readonly tolerance: number;
  /** Whether the goal is known to be close to a wall, as a dock is. */
  readonly snug?: boolean;
}

function within(value: number, limit: number): number {
  return Math.max(-limit, Math.min(value, limit));
}

export class LocalPlanner {
  readonly command = { vx: 0, vy: 0, wz: 0 };
  readonly #settings: PlannerSettings;
  readonly #radius: number;
  readonly #nearby: Nearby | undefined;
  /** From the goal's bearing to the one last chosen. */
  #detour = 0;

  constructor(settings: PlannerSettings, radius: number, nearby: Nearby | undefined) {
    this.#settings = settings;
    this.#radius = radius;
    this.#nearby = nearby;
  }

  /** Turns on the spot by an angle, or stands if it is 0. */
  turn(angle: number): void {
    const { command } = this;
    command.vx = command.vy = 0;
    command.wz = within(TURN_GAIN * angle, this.#settings.turn_rate);
  }

  approach(pose: Readonly<Pose2D>, leg: Leg, distance: number): void {
    const { speed, strafe, avoid, gap } = this.#settings;
    const radius = this.#radius + (leg.snug ? Math.min(gap, distance / 4) : gap);
    const direct = wrapAngle(Math.atan2(leg.y - pose.y, leg.x - pose.x) - pose.yaw);
    const steers = avoid === 'steer' && distance > NO_DETOUR;
    this.#detour = steers ? this.#bestDetour(direct, radius, Math.min(distance, LOOK_AHEAD)) : 0;
    const bearing = wrapAngle(direct + this.#detour);

    const run = this.#nearby?.freeRun(strafe ? bearing : 0, radius, distance) ?? distance;
    const pace = Math.min(speed, SPEED_GAIN * run);
    if (strafe) {
      this.turn(leg.yaw === undefined ? 0 : wrapAngle(leg.yaw - pose.yaw));
      this.command.vx = pace * Math.cos(bearing);
      this.command.vy = pace * Math.sin(bearing);
    } else {
      this.turn(bearing);
      this.command.vx = pace * Math.max(0, 1 - (bearing / WIDEST_ANGLE) ** 2);
    }
  }

  #bestDetour(direct: number, radius: number, wanted: number): number {
    // A detour is planned wider than the brake needs, so that following it does not brake.
    const wide = radius + this.#settings.gap / 3;
    const nearby = this.#nearby;
    if (!nearby || nearby.freeRun(direct, wide, wanted) === wanted) return 0;
    let best = 0;
    let least = Infinity;
    for (let step = -DETOUR_STEPS; step <= DETOUR_STEPS; step++) {
      const detour = step * DETOUR_STEP;
      // Changing sides costs too, or it would dither in front of a wall.
      const side = detour * this.#detour < 0 ? 2 * RIGHT_BIAS : 0;
      const angleCost = Math.abs(detour) + (detour > 0 ? RIGHT_BIAS : 0) + side;
      if (angleCost >= least) continue;
      const shortfall = wanted - nearby.freeRun(direct + detour, wide, wanted);
      const cost = angleCost + COST_OF_SHORTFALL * shortfall;
      if (cost < least) {
        least = cost;
        best = detour;
      }
    }
    return best;
  }
}
