import type { BodyShape } from './bodies.js';
import type { Profile } from './body-profile.js';
import { shapeFootprint } from './body-shapes.js';
import { NearestPoint, Segment } from './wall-grid.js';
import { Footprint, Placement } from './footprint.js';

const footprints = new WeakMap<BodyShape, Footprint>();

/** Measures between a robot and another body. Set the two poses first. */
export class BodyGap {
  readonly robotPose = new Placement();
  readonly bodyPose = new Placement();
  /** Metres. Negative for a disc that overlaps, and -Infinity for an overlap with no one depth. */
  gap = 0;
  /** Metres from the robot's origin to the body's edge. Within the body, it grows on the way out. */
  standoff = 0;

  /** The robot, in the body's frame. */
  readonly #local = new Placement();
  readonly #segment = new Segment();
  readonly #point = new NearestPoint();
  readonly #nearest = new NearestPoint();
  #leastSquare = 0;

  measure(robot: BodyShape, profile: Profile): void {
    const { robotPose, bodyPose } = this;
    const local = this.#local;
    const cos = Math.cos(bodyPose.yaw);
    const sin = Math.sin(bodyPose.yaw);
    local.x = cos * (robotPose.x - bodyPose.x) + sin * (robotPose.y - bodyPose.y);
    local.y = cos * (robotPose.y - bodyPose.y) - sin * (robotPose.x - bodyPose.x);
    local.yaw = robotPose.yaw - bodyPose.yaw;
    this.#point.x = local.x;
    this.#point.y = local.y;
    if (profile.covers(this.#point)) {
      const fromMiddle = Math.sqrt(
        (local.x - profile.middleX) ** 2 + (local.y - profile.middleY) ** 2,
      );
      this.standoff = fromMiddle - 2 * profile.radius;
      this.gap = -Infinity;
      return;
    }
    this.#measureOrigin(profile);
    if (robot.outline.length === 0) this.gap = this.standoff - robot.radius;
    else this.#measurePolygon(robot, profile);
  }

  #measureOrigin({ outline, radius }: Profile): void {
    const { x, y } = this.#local;
    this.#leastSquare = outline.length > 0 ? Infinity : x * x + y * y;
    for (let i = 0; i < outline.length; i += 4) {
      this.#segment.read(outline, i);
      this.#approach(this.#segment);
    }
    this.standoff = Math.sqrt(this.#leastSquare) - (outline.length > 0 ? 0 : radius);
  }

  #measurePolygon(robot: BodyShape, { outline, radius }: Profile): void {
    let footprint = footprints.get(robot);
    if (!footprint) footprints.set(robot, (footprint = new Footprint(shapeFootprint(robot))));
    footprint.place(this.#local);
    const { edges } = footprint;
    const segment = this.#segment;
    const isDisc = outline.length === 0;
    this.#leastSquare = Infinity;
    this.gap = -Infinity;
    for (let i = 0; i < Math.max(outline.length, 1); i += 4) {
      if (isDisc) segment.x1 = segment.y1 = segment.x2 = segment.y2 = 0;
      else segment.read(outline, i);
      if (footprint.overlaps(segment)) return;
      for (let edge = 0; edge < edges.length; edge++) {
        this.#approachEnds(edges[edge], segment);
        this.#approachEnds(segment, edges[edge]);
      }
    }
    this.gap = Math.sqrt(this.#leastSquare) - (isDisc ? radius : 0);
  }

  #approachEnds(owner: Segment, other: Segment): void {
    const point = this.#point;
    point.x = owner.x1;
    point.y = owner.y1;
    this.#approach(other);
    point.x = owner.x2;
    point.y = owner.y2;
    this.#approach(other);
  }

  #approach(segment: Segment): void {
    const point = this.#point;
    const nearest = this.#nearest;
    nearest.find(segment, point);
    const square = (point.x - nearest.x) ** 2 + (point.y - nearest.y) ** 2;
    if (square < this.#leastSquare) this.#leastSquare = square;
  }
}
