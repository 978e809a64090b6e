import { BODY_STRIDE, type BodyPose, type BodyShape } from './bodies.js';
import { Encounter } from './body-encounter.js';
import { SKIN } from './edge-wall-pair.js';
import { CrowdGrid, Neighbourhood } from './crowd-grid.js';

/** Metres that a body may move from where it was filed, before all are filed again. */
const DRIFT = 0.5;

/** Its owner moves it by writing to it. */
export class Body implements BodyPose {
  x = 0;
  y = 0;
  z = 0;
  yaw = 0;
  /** The crowd's own note of who is near. */
  readonly neighbours = new Neighbourhood();

  constructor(
    readonly id: number,
    readonly shape: BodyShape,
    readonly shapeId: number,
  ) {}
}

/** All the bodies of a world, and who is near whom. */
export class Crowd {
  /** By rising id. */
  readonly #bodies: Body[] = [];
  readonly #shapes = new Map<BodyShape, { id: number; users: number }>();
  #ids = 0;
  #shapesVersion = 0;
  readonly #grid = new CrowdGrid();
  #isStale = false;
  /** Since the last `update`. `tryMove` itself asks only about robots, and so need not care. */
  #obstaclesMoved = false;
  /** Metres. It is no argument, since V8 would allocate to pass it. */
  #reach = 0;
  readonly #probe = new Neighbourhood();
  readonly #encounter = new Encounter();
  /** Every state as of the last `update`, side by side, where they are quick to read. */
  #all = new Float64Array();
  /** What `around` fills, and its views by length, since making one allocates. */
  #states = new Float64Array();
  readonly #views = new Map<number, Float64Array>();

  /** Changes when `shapes` does. */
  get shapesVersion(): number {
    return this.#shapesVersion;
  }

  /** Those in use, by id. */
  get shapes(): Map<number, BodyShape> {
    return new Map([...this.#shapes].map(([shape, { id }]) => [id, shape]));
  }

  add(shape: BodyShape, { x, y, z, yaw }: Readonly<BodyPose>): Body {
    const known = this.#shapes.get(shape) ?? { id: this.#shapesVersion++, users: 0 };
    this.#shapes.set(shape, known);
    known.users++;
    const body = Object.assign(new Body(this.#ids++, shape, known.id), { x, y, z, yaw });
    this.#bodies.push(body);
    this.#isStale = true;
    return body;
  }

  remove(body: Body): void {
    const known = this.#shapes.get(body.shape);
    const index = this.#bodies.indexOf(body);
    if (index < 0 || !known) return;
    this.#bodies.splice(index, 1);
    this.#isStale = true;
    if (--known.users > 0) return;
    this.#shapes.delete(body.shape);
    this.#shapesVersion++;
  }

  /** Call it once bodies have moved, by a step or by a jump, and before asking about them. */
  update(): void {
    const bodies = this.#bodies;
    const { discs } = this.#grid;
    if (BODY_STRIDE * bodies.length > this.#all.length) {
      this.#all = new Float64Array(2 * BODY_STRIDE * bodies.length);
    }
    const all = this.#all;
    for (let i = 0, at = 0; i < bodies.length; i++) {
      const { id, shapeId, x, y, z, yaw } = bodies[i];
      all[at++] = id;
      all[at++] = shapeId;
      all[at++] = x;
      all[at++] = y;
      all[at++] = z;
      all[at++] = yaw;
      this.#isStale ||= !((x - discs[3 * i]) ** 2 + (y - discs[3 * i + 1]) ** 2 <= DRIFT * DRIFT);
    }
    if (this.#isStale) this.#grid.file(bodies);
    this.#isStale = this.#obstaclesMoved = false;
  }

  /**
   * The states of the other bodies that come within `reach` of this one's origin, by rising id.
   * It is only lent, until the next call.
   */
  around(body: Body, reach: number): Float64Array {
    if (this.#obstaclesMoved) this.update();
    this.#reach = reach;
    const { members, count } = this.#neighboursOf(body);
    if (BODY_STRIDE * count > this.#states.length) {
      this.#states = new Float64Array(2 * BODY_STRIDE * count);
      this.#views.clear();
    }
    const all = this.#all;
    const { discs } = this.#grid;
    const states = this.#states;
    const { id, x, y } = body;
    let length = 0;
    for (let i = 0; i < count; i++) {
      const at = BODY_STRIDE * members[i];
      const square = (all[at + 2] - x) ** 2 + (all[at + 3] - y) ** 2;
      if (all[at] === id || !(square <= (reach + discs[3 * members[i] + 2]) ** 2)) continue;
      states[length] = all[at];
      states[length + 1] = all[at + 1];
      states[length + 2] = all[at + 2];
      states[length + 3] = all[at + 3];
      states[length + 4] = all[at + 4];
      states[length + 5] = all[at + 5];
      length += BODY_STRIDE;
    }
    let view = this.#views.get(length);
    if (!view) this.#views.set(length, (view = states.subarray(0, length)));
    return view;
  }

  /** A body that this shape would overlap at this pose. Obstacles may overlap each other. */
  overlapped(shape: BodyShape, pose: Readonly<BodyPose>, except?: Body): Body | undefined {
    if (this.#isStale || this.#obstaclesMoved) this.update();
    const near = this.#probe;
    near.x = pose.x;
    near.y = pose.y;
    near.range = shape.radius + DRIFT;
    this.#grid.fill(near);
    for (let i = 0; i < near.count; i++) {
      const other = this.#bodies[near.members[i]];
      if (other === except) continue;
      const overlaps = shape.drives
        ? this.#encounter.overlaps(shape, pose, other.shape, other)
        : other.shape.drives && this.#encounter.overlaps(other.shape, other, shape, pose);
      if (overlaps) return other;
    }
    return undefined;
  }

  /** Moves an obstacle one step, unless a robot is anywhere in the way. It may always move away. */
  tryMove(body: Body, to: Readonly<BodyPose>): boolean {
    this.#reach = body.shape.radius + Math.abs(to.x - body.x) + Math.abs(to.y - body.y) + SKIN;
    if (!Number.isFinite(this.#reach + to.z + to.yaw)) return false;
    const { members, count } = this.#neighboursOf(body);
    for (let i = 0; i < count; i++) {
      const other = this.#bodies[members[i]];
      if (other === body || !other.shape.drives) continue;
      if (this.#encounter.blocks(other, body, to)) return false;
    }
    body.x = to.x;
    body.y = to.y;
    body.z = to.z;
    body.yaw = to.yaw;
    this.#obstaclesMoved = true;
    return true;
  }

  /** Those within `#reach` of a body, and some beyond, so that the list serves for many ticks. */
  #neighboursOf(body: Body): Neighbourhood {
    if (this.#isStale) this.update();
    const near = body.neighbours;
    const moved = Math.sqrt((body.x - near.x) ** 2 + (body.y - near.y) ** 2);
    const needed = this.#reach + DRIFT;
    if (near.version === this.#grid.version && moved + needed <= near.range) return near;
    near.x = body.x;
    near.y = body.y;
    near.range = needed + DRIFT;
    this.#grid.fill(near);
    return near;
  }
}
