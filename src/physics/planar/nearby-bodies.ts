import { BODY_STRIDE, type BodyShape, type Surroundings } from '../../world/bodies.js';
import { Band, type Profile, cutProfile } from '../../world/body-profile.js';
import { shapeFootprint } from '../../world/body-shapes.js';
import { Footprint, Placement, type FloorShape } from '../../world/footprint.js';
import { stepOverFor } from '../../world/obstacles.js';
import { MAX_PUSH, type MovingBody, RELEASE_GAP } from './collider.js';
import { Fences } from './fences.js';
import { SKIN } from '../../world/edge-wall-pair.js';
import { Figure, Parting } from './parting.js';
import { NearestPoint, Segment } from '../../world/wall-grid.js';

/** Metres. An odd size, of which round depths are no multiples. */
const DEPTH_STEP = 3.7123e-7;

/** Each is placed afresh for each use, so all robots can share them. */
const figures = new WeakMap<BodyShape, Figure>();

function sharedFigure(shape: BodyShape): Figure {
  let figure = figures.get(shape);
  if (!figure) figures.set(shape, (figure = new Figure(shapeFootprint(shape))));
  return figure;
}

/**
 * What the bodies around a robot forbid it in one move.
 *
 * An obstacle's outline becomes walls. A round obstacle becomes a fence along its tangent. Another
 * robot becomes a fence half-way across the gap: it finds the same line and keeps to the far side,
 * so the two never overlap, whichever moves first.
 */
export class NearbyBodies {
  /** The first `wallCount` are in use. */
  readonly walls: Segment[] = [];
  wallCount = 0;
  readonly fences: Fences;
  /** Whether anything is within the move's reach, and whether a fenced body already touches. */
  any = false;
  touching = false;

  readonly #surroundings: Surroundings;
  readonly #radius: number;
  readonly #height: number;
  readonly #stepOver: number;
  readonly #own: Figure;
  readonly #footprint: Footprint | undefined;
  readonly #disc = new Figure([]);
  readonly #parting = new Parting();
  readonly #band = new Band();
  readonly #pose = new Placement();
  readonly #otherPose = new Placement();
  /** The robot's origin, in the other body's frame. */
  readonly #origin = new NearestPoint();
  readonly #nearest = new NearestPoint();
  readonly #segment = new Segment();
  #shapes: Surroundings['shapes'] | undefined;
  #largestRadius = 0;
  /** Metres. No point of the robot travels further in this move. */
  #sweep = 0;
  #floor = 0;
  /** Of the body being met: the gap that the robot must leave, and the least that there is now. */
  #leastGap = 0;
  #deepest = 0;

  constructor(surroundings: Surroundings, robot: FloorShape & { readonly height: number }) {
    this.#surroundings = surroundings;
    this.#radius = robot.radius;
    this.#height = robot.height;
    this.#stepOver = stepOverFor(robot.height);
    this.#own = new Figure(robot.footprint ?? []);
    this.#own.padding = robot.footprint ? 0 : robot.radius;
    this.#footprint = robot.footprint && new Footprint(robot.footprint);
    this.fences = new Fences(this.#own);
  }

  /** Call it before each move. */
  gather(body: MovingBody): void {
    this.wallCount = this.fences.count = 0;
    this.any = this.touching = false;
    const { states, count, shapes } = this.#surroundings;
    if (count === 0) return;
    if (shapes !== this.#shapes) this.#learn(shapes);
    const { x, y, dx, dy } = body;
    const swing = this.#own.corners > 1 ? (1 + MAX_PUSH) * Math.abs(body.turn) * this.#radius : 0;
    this.#sweep = Math.sqrt(dx * dx + dy * dy) + swing + SKIN + RELEASE_GAP;
    this.#floor = body.z ?? 0;
    this.#pose.x = x;
    this.#pose.y = y;
    this.#pose.yaw = body.yaw;
    const reach = this.#radius + 2 * this.#sweep;
    const farthest = (reach + this.#largestRadius) ** 2;
    for (let at = 0; at < count * BODY_STRIDE; at += BODY_STRIDE) {
      const awayX = states[at + 2] - x;
      const awayY = states[at + 3] - y;
      const square = awayX * awayX + awayY * awayY;
      if (!(square <= farthest)) continue;
      const shape = shapes.get(states[at + 1] | 0);
      if (shape && square <= (reach + shape.radius) ** 2) this.#meet(shape, at);
    }
    this.any = this.wallCount + this.fences.count > 0;
  }

  #learn(shapes: Surroundings['shapes']): void {
    this.#shapes = shapes;
    this.#largestRadius = 0;
    for (const { radius } of shapes.values()) {
      if (radius > this.#largestRadius) this.#largestRadius = radius;
    }
  }

  /** @param at Where the body's state starts. */
  #meet(shape: BodyShape, at: number): void {
    const { states } = this.#surroundings;
    this.#otherPose.x = states[at + 2];
    this.#otherPose.y = states[at + 3];
    this.#otherPose.yaw = states[at + 5];
    this.#band.low = this.#floor + this.#stepOver - states[at + 4];
    this.#band.high = this.#floor + this.#height - states[at + 4];
    const profile = cutProfile(shape, this.#band);
    if (!profile) return;
    this.#leastGap = SKIN;
    this.#own.place(this.#pose);
    if (profile.outline.length === 0) {
      this.#disc.padding = profile.radius;
      this.#fenceOff(this.#disc, shape.drives);
    } else if (shape.drives) {
      this.#fenceOff(sharedFigure(shape), true);
    } else {
      this.#wallOff(profile);
    }
  }

  #fenceOff(other: Figure, drives: boolean): void {
    const own = this.#own;
    const before = this.fences.count;
    other.place(this.#otherPose);
    if (!own.holds(other) && !other.holds(own) && this.#fencePieces(other, drives)) {
      if (this.#deepest >= 0) return;
      // Every piece may go as deep as the deepest already is, or a notch could hold the robot.
      this.fences.count = before;
      this.#allowDeepest();
      this.#fencePieces(other, drives);
      return;
    }
    // The fences of crossed edges could face each other, and leave no way out.
    this.fences.count = before;
    own.chooseAll();
    other.chooseAll();
    this.#parting.find(own, other);
    if (this.#parting.gap > -Infinity) this.#addFence(drives);
  }

  /** Rounded down, so that a robot on the very middle of a narrow mouth can still pass its lips. */
  #allowDeepest(): void {
    this.#leastGap = Math.floor(this.#deepest / DEPTH_STEP + 0.01) * DEPTH_STEP;
  }

  /** Returns false if two pieces cross. */
  #fencePieces(other: Figure, drives: boolean): boolean {
    const own = this.#own;
    const parting = this.#parting;
    this.#deepest = Infinity;
    for (let pair = 0; pair < own.pieces * other.pieces; pair++) {
      own.choose(pair % own.pieces);
      other.choose((pair / own.pieces) | 0);
      parting.find(own, other);
      if (parting.crossed) return false;
      this.#deepest = Math.min(this.#deepest, parting.gap);
      this.#addFence(drives);
    }
    return true;
  }

  #addFence(drives: boolean): void {
    const parting = this.#parting;
    this.fences.allowance = Math.max(parting.gap - this.#leastGap, 0) / (drives ? 2 : 1);
    if (this.fences.allowance <= this.#sweep) this.fences.add(parting);
    if (parting.gap <= RELEASE_GAP) this.touching = true;
  }

  #wallOff(profile: Profile): void {
    const { outline } = profile;
    const { x, y, yaw } = this.#otherPose;
    const cos = Math.cos(yaw);
    const sin = Math.sin(yaw);
    const origin = this.#origin;
    const nearest = this.#nearest;
    const segment = this.#segment;
    origin.x = cos * (this.#pose.x - x) + sin * (this.#pose.y - y);
    origin.y = cos * (this.#pose.y - y) - sin * (this.#pose.x - x);
    if (profile.covers(origin)) {
      nearest.x = x + (cos * profile.middleX - sin * profile.middleY);
      nearest.y = y + (sin * profile.middleX + cos * profile.middleY);
      // From within, it may go anywhere but nearer the middle.
      this.#leastGap = Infinity;
      this.#keepFrom(nearest);
      return;
    }
    const first = this.wallCount;
    const range = (this.#radius + this.#sweep) ** 2;
    for (let i = 0; i < outline.length; i += 4) {
      segment.read(outline, i);
      nearest.find(segment, origin);
      if (!((nearest.x - origin.x) ** 2 + (nearest.y - origin.y) ** 2 <= range)) continue;
      if (this.wallCount === this.walls.length) this.walls.push(new Segment());
      const wall = this.walls[this.wallCount++];
      wall.x1 = x + (cos * segment.x1 - sin * segment.y1);
      wall.y1 = y + (sin * segment.x1 + cos * segment.y1);
      wall.x2 = x + (cos * segment.x2 - sin * segment.y2);
      wall.y2 = y + (sin * segment.x2 + cos * segment.y2);
    }
    if (this.#isAcross(first)) this.#loosen(first);
  }

  /** Whether the robot is already across one of the walls from `first` on. It sets `#deepest`. */
  #isAcross(first: number): boolean {
    const pose = this.#pose;
    const nearest = this.#nearest;
    const footprint = this.#footprint;
    let isAcross = false;
    footprint?.place(pose);
    this.#deepest = Infinity;
    for (let i = first; i < this.wallCount; i++) {
      nearest.find(this.walls[i], pose);
      const distance = Math.sqrt((nearest.x - pose.x) ** 2 + (nearest.y - pose.y) ** 2);
      this.#deepest = Math.min(this.#deepest, distance - this.#radius);
      isAcross ||= footprint ? footprint.overlaps(this.walls[i]) : distance < this.#radius - SKIN;
    }
    return isAcross;
  }

  /** Walls could shut in a robot that is across them, so they only keep its origin at its distance. */
  #loosen(first: number): void {
    this.#allowDeepest();
    for (let i = first; i < this.wallCount; i++) {
      this.#nearest.find(this.walls[i], this.#pose);
      this.#keepFrom(this.#nearest);
    }
    this.wallCount = first;
  }

  /** Fences off the robot's origin from a point. */
  #keepFrom({ x, y }: NearestPoint): void {
    const parting = this.#parting;
    const distance = Math.sqrt((this.#pose.x - x) ** 2 + (this.#pose.y - y) ** 2);
    if (distance === 0) return;
    parting.x = x;
    parting.y = y;
    parting.nx = (this.#pose.x - x) / distance;
    parting.ny = (this.#pose.y - y) / distance;
    parting.gap = distance - this.#radius;
    this.#own.chooseOrigin();
    this.#addFence(false);
  }
}
