import type { Layer } from '../../model/shapes.js';
import { RigidStep, SKIN, type Touch } from '../../world/edge-wall-pair.js';
import { Footprint, Placement } from '../../world/footprint.js';
import type { Obstacles } from '../../world/obstacles.js';
import { NearbyWalls } from '../../world/wall-grid.js';
import { Contact } from '../contact.js';
import {
  type Collider,
  type ColliderMemory,
  LOOKAHEAD,
  MAX_PUSH,
  MAX_STRIDES,
  type MovingBody,
  RELEASE_GAP,
  STRIDE_RADII,
} from './collider.js';
import type { NearbyBodies } from './nearby-bodies.js';
import { PolygonSurvey, type SurveyedLayer } from './survey.js';

const NO_WALLS = { walls: new Float64Array(), wallHeight: 0 };
const FULL_TURN = 2 * Math.PI;
/** How often a turn that does not fit is halved before it is given up. */
const HALVINGS = 6;
/** A stride that gains fewer metres than this would only be repeated by the rest. */
const JAMMED = 1e-12;
/** Pairs up to this many times as far apart as the nearest share in a contact. */
const AS_NEAR = 1.01;

/**
 * A polygon that slides along walls without friction. Walls never turn it: they push it aside when
 * a corner swings into them, and stop the turn when there is no room for that.
 *
 * A wall that starts inside the polygon holds only its origin, which can get no nearer.
 */
export class SlidingPolygon implements Collider {
  readonly contact = new Contact();

  #layers: readonly SurveyedLayer[];
  readonly #outline: Footprint;
  readonly #layerOutlines: readonly Footprint[];
  readonly #bodies: NearbyBodies | undefined;
  readonly #radius: number;
  /** Radians. In a turn this small, no corner's arc strays half the skin from its chord. */
  readonly #maxStrideTurn: number;
  readonly #survey: PolygonSurvey;
  readonly #pose = new Placement();
  readonly #stride = { dx: 0, dy: 0, turn: 0 };
  readonly #step = new RigidStep();
  /** Where the latest survey was taken, and whether it serves the stride from `#pose`. */
  readonly #surveyed = new Placement();
  #surveyIsFresh = false;
  /** Whether the walls have changed this move. */
  #hindered = false;

  /** @param footprint x, y for each corner, in the frame that the body's pose places. */
  constructor(
    scene: Obstacles,
    footprint: readonly number[],
    bodies?: NearbyBodies,
    layers: readonly Layer[] = [],
  ) {
    const outline = new Footprint(footprint);
    this.#bodies = bodies;
    this.#outline = outline;
    this.#layerOutlines = layers.map((layer) => new Footprint(layer.footprint));
    this.#layers = this.#pairLayers(scene);
    this.#radius = outline.radius;
    this.#maxStrideTurn = Math.sqrt(SKIN / 2 / outline.radius);
    this.#survey = new PolygonSurvey(bodies?.fences);
  }

  setScene(scene: Obstacles): void {
    this.#layers = this.#pairLayers(scene);
    this.release();
  }

  /** The whole outline meets other bodies, and the walls too if they come in no layers. */
  #pairLayers(scene: Obstacles): SurveyedLayer[] {
    const layers = (scene.layers ?? []).map((layer, i) => ({
      footprint: this.#layerOutlines[i],
      walls: new NearbyWalls(layer),
    }));
    const walls = new NearbyWalls(scene.layers ? NO_WALLS : scene, this.#bodies);
    return [...layers, { footprint: this.#outline, walls }];
  }

  release(): void {
    this.contact.touching = false;
    this.#survey.gap = this.#survey.discGap = 0;
  }

  save(): ColliderMemory {
    const { x, y, yaw } = this.#surveyed;
    return [{ ...this.contact }, x, y, yaw, this.#survey.gap, this.#survey.discGap];
  }

  restore([contact, x, y, yaw, gap, discGap]: ColliderMemory): void {
    Object.assign(this.contact, contact);
    Object.assign(this.#surveyed, { x, y, yaw });
    Object.assign(this.#survey, { gap, discGap });
  }

  move(body: MovingBody, dt: number): void {
    const pose = this.#pose;
    const stride = this.#stride;
    pose.x = body.x;
    pose.y = body.y;
    pose.yaw = body.yaw;
    stride.dx = body.dx;
    stride.dy = body.dy;
    stride.turn = body.turn;
    this.#hindered = false;
    if (this.#staysFree()) {
      this.contact.touching = false;
    } else {
      this.#slide(body);
      this.contact.speed /= dt;
    }
    if (this.#hindered) {
      body.dx = pose.x - body.x;
      body.dy = pose.y - body.y;
    }
    body.x += body.dx;
    body.y += body.dy;
  }

  /** Whether the stride keeps within the space that the latest survey found to be empty. */
  #staysFree(): boolean {
    if (this.#bodies?.any) return false;
    const { x, y, yaw } = this.#pose;
    const { dx, dy, turn } = this.#stride;
    const fromX = x - this.#surveyed.x;
    const fromY = y - this.#surveyed.y;
    const start = fromX * fromX + fromY * fromY;
    const end = (fromX + dx) * (fromX + dx) + (fromY + dy) * (fromY + dy);
    const swing = (Math.abs(yaw - this.#surveyed.yaw) + Math.abs(turn)) * this.#radius;
    const range = Math.max(this.#survey.discGap, this.#survey.gap - swing) - SKIN - RELEASE_GAP;
    return range > 0 && Math.max(start, end) < range * range;
  }

  #slide(body: MovingBody): void {
    const pose = this.#pose;
    const stride = this.#stride;
    const { dx, dy } = body;
    // After one whole turn, further ones meet nothing new.
    const spins = Math.abs(body.turn) > 2 * FULL_TURN;
    const turn = spins ? (body.turn % FULL_TURN) + Math.sign(body.turn) * FULL_TURN : body.turn;
    const length = Math.sqrt(dx * dx + dy * dy);
    const strides = Math.max(
      1,
      Math.min(Math.ceil(length / (this.#radius * STRIDE_RADII)), MAX_STRIDES),
      Math.ceil(Math.abs(turn) / this.#maxStrideTurn),
    );
    const swing = (1 + MAX_PUSH) * Math.abs(turn) * this.#radius;
    this.#survey.reach = Math.max(length, swing) / strides + SKIN + RELEASE_GAP;
    this.#surveyIsFresh = false;
    if (this.#bodies?.touching) this.contact.touching = true;
    let turnedInFull = true;
    for (let i = 0; i < strides; i++) {
      const { x, y, yaw } = pose;
      stride.dx = stride.dy = 0;
      stride.turn = turn / strides;
      if (turn !== 0 && !this.#staysFree()) turnedInFull = this.#fitTurn(body) && turnedInFull;
      this.#takeStride();
      stride.dx = dx / strides;
      stride.dy = dy / strides;
      stride.turn = 0;
      if (length !== 0 && !this.#staysFree()) this.#fitShift(body);
      this.#takeStride();
      if (pose.yaw === yaw && Math.abs(pose.x - x) + Math.abs(pose.y - y) < JAMMED) break;
    }
    if (this.#hindered || this.contact.touching) this.#findPressedWall(body);
    if (!turnedInFull) body.turn = pose.yaw - body.yaw;
  }

  #takeStride(): void {
    const { dx, dy, turn } = this.#stride;
    this.#pose.x += dx;
    this.#pose.y += dy;
    this.#pose.yaw += turn;
    if (dx !== 0 || dy !== 0 || turn !== 0) this.#surveyIsFresh = false;
  }

  #lookAround(): void {
    if (this.#surveyIsFresh) return;
    const pose = this.#pose;
    const range = this.#radius + this.#survey.reach + (this.contact.touching ? 0 : LOOKAHEAD);
    for (let i = 0; i < this.#layers.length; i++) this.#layers[i].walls.range = range;
    this.#survey.take(pose, this.#layers);
    this.#step.x = this.#surveyed.x = pose.x;
    this.#step.y = this.#surveyed.y = pose.y;
    this.#surveyed.yaw = pose.yaw;
    this.#surveyIsFresh = true;
  }

  /** Adds to the stride the push that its turn needs. Returns false if it had to turn less. */
  #fitTurn(body: MovingBody): boolean {
    const step = this.#step;
    const stride = this.#stride;
    this.#lookAround();
    for (let halvings = 0; halvings <= HALVINGS; halvings++, stride.turn /= 2) {
      step.cos = Math.cos(stride.turn);
      step.sin = Math.sin(stride.turn);
      step.dx = step.dy = 0;
      const fits = this.#survey.constrain(step);
      if (this.#survey.blocker) this.#press(this.#survey.blocker, body);
      const maxPush = MAX_PUSH * stride.turn * this.#radius;
      if (!fits || step.dx * step.dx + step.dy * step.dy > maxPush * maxPush) continue;
      stride.dx = step.dx;
      stride.dy = step.dy;
      return halvings === 0;
    }
    stride.turn = 0;
    return false;
  }

  #fitShift(body: MovingBody): void {
    const step = this.#step;
    const stride = this.#stride;
    this.#lookAround();
    step.cos = 1;
    step.sin = 0;
    step.dx = stride.dx;
    step.dy = stride.dy;
    this.#survey.constrain(step);
    if (step.dx === stride.dx && step.dy === stride.dy) return;
    const pressed = this.#survey.blocker ?? this.#survey.intruder;
    if (pressed) this.#press(pressed, body);
    stride.dx = step.dx;
    stride.dy = step.dy;
  }

  #press(touch: Touch, body: MovingBody): void {
    this.#hindered = true;
    this.#describe(touch, body);
  }

  /** Leaves in `contact.speed` how far the whole move would have pressed in. */
  #describe({ x, y, nx, ny }: Touch, { dx, dy, turn }: MovingBody): void {
    const { contact } = this;
    const lever = (x - this.#pose.x) * ny - (y - this.#pose.y) * nx;
    contact.touching = true;
    contact.x = x;
    contact.y = y;
    contact.normalX = nx;
    contact.normalY = ny;
    contact.speed = Math.max(-(nx * dx + ny * dy + lever * turn), 0);
  }

  /** Of the walls that the polygon ends against, describes the one that it presses hardest. */
  #findPressedWall(body: MovingBody): void {
    this.#lookAround();
    const { pairs, count, gap } = this.#survey;
    const near = Math.min(Math.max(gap, SKIN) * AS_NEAR, SKIN + RELEASE_GAP);
    let hardest: Touch | undefined;
    let deepest = -1;
    const fences = this.#bodies?.fences;
    fences?.measure(this.#step);
    for (let i = 0; i < count + (fences?.count ?? 0); i++) {
      const fence = i < count ? undefined : fences?.items[i - count];
      if (fence ? fence.room > RELEASE_GAP : pairs[i].distance > near) continue;
      this.#describe(fence ?? pairs[i], body);
      if (this.contact.speed <= deepest) continue;
      deepest = this.contact.speed;
      hardest = fence ?? pairs[i];
    }
    if (hardest) this.#describe(hardest, body);
    else this.contact.touching = this.#hindered;
  }
}
