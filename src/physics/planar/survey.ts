import { ContactPlanes } from '../../world/contact-planes.js';
import { EdgeWallPair, type RigidStep, Touch } from '../../world/edge-wall-pair.js';
import type { Footprint, Placement } from '../../world/footprint.js';
import { type NearbyWalls, NearestPoint, type Segment } from '../../world/wall-grid.js';
import type { Fences } from './fences.js';

/** Metres that rounding may carry a step past a plane. */
const SLACK = 1e-12;

/** One of a robot's outlines, and the walls at its height. */
export interface SurveyedLayer {
  readonly footprint: Footprint;
  readonly walls: NearbyWalls;
}

/** What lies within reach of a polygon at one pose, and the steps that this allows. */
export class PolygonSurvey {
  /** Metres beyond the outline within which `take` must find every wall. */
  reach = 0;
  /** The first `count` are in use. The rest are kept, so that stepping allocates nothing. */
  readonly pairs: EdgeWallPair[] = [];
  count = 0;
  /** No wall is nearer than these to the outline, and to its bounding disc. */
  gap = 0;
  discGap = 0;
  /** A fence, or the nearest pair, that changed the step last given to `constrain`. */
  blocker: Touch | undefined;

  readonly #nearest = new NearestPoint();
  /** Those of walls that are inside the polygon come first, and last until the next survey. */
  readonly #planes = new ContactPlanes(SLACK);
  #overlaps = 0;
  readonly #intruder = new Touch();
  readonly #fences: Fences | undefined;

  constructor(fences?: Fences) {
    this.#fences = fences;
  }

  /** A wall inside the polygon, as there can be after a teleport. */
  get intruder(): Touch | undefined {
    return this.#overlaps > 0 ? this.#intruder : undefined;
  }

  take(pose: Placement, layers: readonly SurveyedLayer[]): void {
    this.#fences?.place(pose);
    this.count = this.#planes.count = 0;
    this.gap = this.discGap = Infinity;
    for (let i = 0; i < layers.length; i++) this.#takeLayer(pose, layers[i]);
    this.#overlaps = this.#planes.count;
  }

  #takeLayer(pose: Placement, { footprint, walls }: SurveyedLayer): void {
    const nearest = this.#nearest;
    footprint.place(pose);
    walls.collect(pose);
    this.gap = Math.min(this.gap, walls.range - footprint.radius);
    this.discGap = Math.min(this.discGap, walls.range - footprint.radius);
    for (let i = 0; i < walls.count; i++) {
      const wall = walls.items[i];
      nearest.find(wall, pose);
      const awayX = pose.x - nearest.x;
      const awayY = pose.y - nearest.y;
      const distance = Math.sqrt(awayX * awayX + awayY * awayY);
      const discGap = distance - footprint.radius;
      this.discGap = Math.min(this.discGap, discGap);
      if (discGap > this.reach) {
        this.gap = Math.min(this.gap, discGap);
      } else if (!footprint.overlaps(wall)) {
        this.#pairWithEdges(wall, footprint);
      } else {
        this.gap = 0;
        if (distance === 0) continue;
        const plane = this.#planes.add();
        this.#intruder.x = nearest.x;
        this.#intruder.y = nearest.y;
        this.#intruder.nx = plane.nx = awayX / distance;
        this.#intruder.ny = plane.ny = awayY / distance;
        plane.gap = 0;
      }
    }
  }

  #pairWithEdges(wall: Segment, { edges }: Footprint): void {
    const { pairs, reach } = this;
    const { x1, y1, x2, y2 } = wall;
    const length = Math.sqrt((x2 - x1) ** 2 + (y2 - y1) ** 2);
    const alongX = length > 0 ? (x2 - x1) / length : 1;
    const alongY = length > 0 ? (y2 - y1) / length : 0;
    for (let i = 0; i < edges.length; i++) {
      const edge = edges[i];
      // Most edges lie well to one side of the wall, or past one of its ends.
      const left1 = alongX * (edge.y1 - y1) - alongY * (edge.x1 - x1);
      const left2 = alongX * (edge.y2 - y1) - alongY * (edge.x2 - x1);
      const ahead1 = alongX * (edge.x1 - x1) + alongY * (edge.y1 - y1);
      const ahead2 = alongX * (edge.x2 - x1) + alongY * (edge.y2 - y1);
      const aside = Math.max(Math.min(left1, left2), -Math.max(left1, left2));
      const past = Math.max(Math.min(ahead1, ahead2) - length, -Math.max(ahead1, ahead2));
      if (aside > reach || past > reach) {
        this.gap = Math.min(this.gap, Math.max(aside, past));
        continue;
      }
      if (this.count === pairs.length) pairs.push(new EdgeWallPair());
      const pair = pairs[this.count];
      pair.measure(edge, wall);
      this.gap = Math.min(this.gap, pair.distance);
      if (pair.distance > reach || pair.distance === 0) continue;
      pair.trimWall(this);
      this.count++;
    }
  }

  /**
   * Replaces a step's displacement by the nearest one that keeps the polygon clear after the
   * step's turn. Returns false if there is none. With no turn there always is one.
   */
  constrain(step: RigidStep): boolean {
    const { dx, dy } = step;
    const planes = this.#planes;
    planes.count = this.#overlaps;
    this.blocker = undefined;
    for (let i = 0; i < this.count; i++) this.pairs[i].holding = false;
    const isFenced = this.#addFences(step);
    planes.constrain(step);
    if (isFenced && step.sin !== 0 && !planes.allow(step)) return false;
    // Taking the nearest first lets a corner slide past the joint of two walls in line.
    for (let pair = this.#nearestInTheWay(step); pair; pair = this.#nearestInTheWay(step)) {
      this.blocker ??= pair;
      pair.holding = true;
      const plane = planes.add();
      plane.nx = pair.plane.nx;
      plane.ny = pair.plane.ny;
      plane.gap = pair.plane.gap;
      step.dx = dx;
      step.dy = dy;
      planes.constrain(step);
      if (step.sin !== 0 && !planes.allow(step)) return false;
    }
    return true;
  }

  /** Returns whether there are any. */
  #addFences(step: RigidStep): boolean {
    const fences = this.#fences;
    if (!fences || fences.count === 0) return false;
    fences.measure(step);
    for (let i = 0; i < fences.count; i++) {
      const fence = fences.items[i];
      const plane = this.#planes.add();
      plane.nx = fence.nx;
      plane.ny = fence.ny;
      plane.gap = fence.roomAfterTurn;
      if (plane.gap + plane.nx * step.dx + plane.ny * step.dy < -SLACK) this.blocker ??= fence;
    }
    return true;
  }

  #nearestInTheWay(step: RigidStep): EdgeWallPair | undefined {
    let nearest: EdgeWallPair | undefined;
    for (let i = 0; i < this.count; i++) {
      const pair = this.pairs[i];
      if (pair.holding || (nearest && pair.distance >= nearest.distance)) continue;
      pair.choosePlane(step);
      if (pair.room < -SLACK) nearest = pair;
    }
    return nearest;
  }
}
