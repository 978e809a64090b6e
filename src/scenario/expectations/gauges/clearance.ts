import { wrapAngle } from '../../../math/pose.js';
import { followBodies } from '../../../ros/topics/world-messages.js';
import type { NodeContext } from '../../../runtime/node.js';
import { BODY_STRIDE, type BodyShape, Surroundings } from '../../../world/bodies.js';
import { BodyGap } from '../../../world/body-gap.js';
import { Band, cutProfile } from '../../../world/body-profile.js';
import { sharedRobotShape } from '../../../world/body-shapes.js';
import { Footprint, Placement } from '../../../world/footprint.js';
import { obstaclesFor, stepOverFor } from '../../../world/obstacles.js';
import { NearbyWalls, NearestPoint, type Segment } from '../../../world/wall-grid.js';
import type { RunContext, ScenarioRobot } from '../../run/run-context.js';
import { oncePer } from '../kind.js';
import type { WorldModel } from '../../../world/world.js';
import { VehicleClearanceGauge } from './vehicle-clearance.js';

/** Metres. Nothing is looked for further from a robot's edge. */
export const HORIZON = 20;

/** Measures from a robot's edge to all that it could bump into. */
class ClearanceGauge {
  /** Whether the latest measure was to a body, and not to the fixed world. */
  isToBody = false;

  readonly #truth: ScenarioRobot['truth'];
  readonly #shape: BodyShape;
  readonly #footprint: Footprint | undefined;
  readonly #walls: NearbyWalls;
  readonly #between = new BodyGap();
  readonly #band = new Band();
  readonly #point = new NearestPoint();
  readonly #nearest = new NearestPoint();
  /** Where the walls were last measured from, and how far they were. */
  readonly #measuredAt = new Placement();
  #wallGap = 0;

  constructor(
    own: ScenarioRobot,
    world: WorldModel,
    readonly surroundings: Surroundings,
  ) {
    const { robot } = own;
    this.#truth = own.truth;
    this.#shape = sharedRobotShape(robot);
    this.#footprint = robot.footprint && new Footprint(robot.footprint);
    this.#walls = new NearbyWalls(obstaclesFor(world, robot));
  }

  /** Metres, from 0 to `limit`. The lower that is, the less there is to look at. */
  measure(limit: number): number {
    const toWalls = this.#toWalls(limit);
    const toBodies = this.#toBodies(toWalls);
    this.isToBody = toBodies < toWalls;
    return Math.max(toBodies, 0);
  }

  #toWalls(limit: number): number {
    const { x, y, yaw } = this.#truth;
    const from = this.#measuredAt;
    const { radius } = this.#shape;
    // No part of the robot has moved further, so the gap has changed by no more.
    const swing = this.#footprint ? radius * Math.abs(wrapAngle(yaw - from.yaw)) : 0;
    const moved = Math.sqrt((x - from.x) ** 2 + (y - from.y) ** 2) + swing;
    if (this.#wallGap - moved >= limit) return limit;
    from.x = x;
    from.y = y;
    from.yaw = yaw;
    this.#footprint?.place(from);
    const walls = this.#walls;
    let range = Math.min(this.#wallGap + moved + 0.01, HORIZON);
    for (; ; range = Math.min(2 * range, HORIZON)) {
      walls.range = radius + range;
      walls.collect(from);
      this.#wallGap = range;
      for (let i = 0; i < walls.count; i++) this.#approach(walls.items[i]);
      if (this.#wallGap < range || range === HORIZON || !(range > 0)) break;
    }
    return Math.min(this.#wallGap, limit);
  }

  #approach(wall: Segment): void {
    const { x, y } = this.#measuredAt;
    const toDisc = this.#distance(x, y, wall) - this.#shape.radius;
    if (toDisc >= this.#wallGap) return;
    const footprint = this.#footprint;
    if (!footprint || footprint.overlaps(wall)) {
      this.#wallGap = Math.max(toDisc, 0);
      return;
    }
    const { edges } = footprint;
    for (let i = 0; i < edges.length; i++) {
      this.#wallGap = Math.min(
        this.#wallGap,
        this.#distance(edges[i].x1, edges[i].y1, wall),
        this.#distance(wall.x1, wall.y1, edges[i]),
        this.#distance(wall.x2, wall.y2, edges[i]),
      );
    }
  }

  #distance(x: number, y: number, segment: Segment): number {
    const nearest = this.#nearest;
    this.#point.x = x;
    this.#point.y = y;
    nearest.find(segment, this.#point);
    return Math.sqrt((x - nearest.x) ** 2 + (y - nearest.y) ** 2);
  }

  #toBodies(limit: number): number {
    const { states, count, shapes } = this.surroundings;
    const { x, y, yaw } = this.#truth;
    const own = this.#shape;
    const { robotPose, bodyPose } = this.#between;
    robotPose.x = x;
    robotPose.y = y;
    robotPose.yaw = yaw;
    let least = limit;
    for (let at = 0; at < count * BODY_STRIDE; at += BODY_STRIDE) {
      const shape = shapes.get(states[at + 1] | 0);
      const apart = Math.sqrt((states[at + 2] - x) ** 2 + (states[at + 3] - y) ** 2);
      if (!shape || apart - own.radius - shape.radius >= least) continue;
      this.#band.low = stepOverFor(own.top) - states[at + 4];
      this.#band.high = own.top - states[at + 4];
      const profile = cutProfile(shape, this.#band);
      if (!profile) continue;
      bodyPose.x = states[at + 2];
      bodyPose.y = states[at + 3];
      bodyPose.yaw = states[at + 5];
      this.#between.measure(own, profile);
      least = Math.min(least, this.#between.gap);
    }
    return least;
  }
}

export const followClearance = oncePer((own: ScenarioRobot, { context, world }: RunContext) => {
  const surroundings = new Surroundings();
  const subscribe: NodeContext['subscribe'] = (topic, ...rest) =>
    context.subscribe(topic === 'nearby_bodies' ? own.topic(topic) : topic, ...rest);
  followBodies({ subscribe } as NodeContext, surroundings);
  const { vehicle } = own.robot;
  return vehicle
    ? new VehicleClearanceGauge(vehicle, own.truth, world, surroundings)
    : new ClearanceGauge(own, world, surroundings);
});
