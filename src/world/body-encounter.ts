import type { BodyPose, BodyShape } from './bodies.js';
import { BodyGap } from './body-gap.js';
import { Band, cutProfile } from './body-profile.js';
import { SKIN } from './edge-wall-pair.js';
import { type Placement, TOUCHING } from './footprint.js';
import { STEP_OVER } from './obstacles.js';

/** Metres between the poses tried along a step that grazes a robot. */
const FINEST_STRIDE = 0.001;
/** Metres of approach that are only rounding. */
const ROUNDING = 1e-12;
const FULL_TURN = 2 * Math.PI;

interface Placed extends Readonly<BodyPose> {
  readonly shape: BodyShape;
}

function copyPose(from: Readonly<BodyPose>, to: Placement): void {
  to.x = from.x;
  to.y = from.y;
  to.yaw = from.yaw;
}

/** Questions about one robot and one other body. */
export class Encounter {
  readonly #between = new BodyGap();
  readonly #band = new Band();

  /** Bodies that are flush do not. */
  overlaps(
    robot: BodyShape,
    at: Readonly<BodyPose>,
    shape: BodyShape,
    pose: Readonly<BodyPose>,
  ): boolean {
    const between = this.#between;
    if ((at.x - pose.x) ** 2 + (at.y - pose.y) ** 2 > (robot.radius + shape.radius) ** 2)
      return false;
    this.#setBand(robot, at, pose);
    const profile = cutProfile(shape, this.#band);
    if (!profile) return false;
    copyPose(at, between.robotPose);
    copyPose(pose, between.bodyPose);
    between.measure(robot, profile);
    return between.gap < -TOUCHING;
  }

  /** Whether a body would run into the robot, or further into it, on its straight way to a pose. */
  blocks(robot: Placed, body: Placed, to: Readonly<BodyPose>): boolean {
    const between = this.#between;
    const band = this.#band;
    const dx = to.x - body.x;
    const dy = to.y - body.y;
    const length = Math.sqrt(dx * dx + dy * dy);
    const reach = robot.shape.radius + body.shape.radius + length + SKIN;
    if ((robot.x - body.x) ** 2 + (robot.y - body.y) ** 2 > reach * reach) return false;

    copyPose(robot, between.robotPose);
    copyPose(body, between.bodyPose);
    this.#setBand(robot.shape, robot, body);
    const atFirst = cutProfile(body.shape, band);
    if (atFirst) between.measure(robot.shape, atFirst);
    else between.gap = Infinity;
    const leastGap = Math.min(between.gap - ROUNDING, SKIN);
    // Where no gap tells how deep they overlap, the robot's origin does.
    const isTangled = leastGap === -Infinity;
    const leastStandoff = between.standoff - ROUNDING;

    // All that passes the robot's heights, as the body rises or sinks.
    band.low -= Math.max(to.z - body.z, 0);
    band.high -= Math.min(to.z - body.z, 0);
    const profile = cutProfile(body.shape, band);
    if (!profile) return false;
    const turn = to.yaw - body.yaw - FULL_TURN * Math.round((to.yaw - body.yaw) / FULL_TURN);
    const travel = length + (profile.outline.length > 0 ? Math.abs(turn) * profile.radius : 0);
    if (profile !== atFirst) between.measure(robot.shape, profile);
    for (let share = 0; ;) {
      if (between.gap < leastGap || (isTangled && between.standoff < leastStandoff)) return true;
      if (share === 1 || between.gap - SKIN > (1 - share) * travel) return false;
      share = Math.min(share + Math.max(between.gap, FINEST_STRIDE) / travel, 1);
      between.bodyPose.x = body.x + share * dx;
      between.bodyPose.y = body.y + share * dy;
      between.bodyPose.yaw = body.yaw + share * turn;
      between.measure(robot.shape, profile);
    }
  }

  #setBand({ bottom, top }: BodyShape, robot: Readonly<BodyPose>, { z }: Readonly<BodyPose>): void {
    this.#band.low = robot.z + (bottom < 0 ? bottom : Math.min(STEP_OVER, top / 2)) - z;
    this.#band.high = robot.z + top - z;
  }
}
