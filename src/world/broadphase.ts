import { PlanarMove } from '../math/planar-move.js';
import {
  type Body,
  BODY_STRIDE,
  type BodyPose,
  type BodyShape,
  BodyTable,
  type Surroundings,
} from './bodies.js';
import { Encounter } from './body-encounter.js';
import { BodyGrid, Neighbourhood } from './body-grid.js';
import { SKIN } from './edge-wall-pair.js';
import { SECOND, TICK } from '../core/time.js';

/** Metres that a body may move from where it was filed, before all are filed again. */
const DRIFT = 0.5;

/** Which bodies of a table are near which, and which overlap. */
export class Broadphase {
  #bodies: readonly Body[] = [];
  /** That of the table at the last `update`. */
  #version = -1;
  readonly #grid = new BodyGrid();
  /** Since the last `update`. `tryMove` itself asks only about robots, and so need not care. */
  #obstaclesMoved = false;
  /** Metres. It is no argument, since V8 would allocate to pass it. */
  #reach = 0;
  readonly #probe = new Neighbourhood();
  /** By id. */
  #neighbourhoods: Neighbourhood[] = [];
  readonly #encounter = new Encounter();
  /** Every state as of the last `update`, side by side, where they are quick to read. */
  #states = new Float64Array();

  constructor(readonly table = new BodyTable()) {}

  /** Call it once bodies have moved, by a step or by a jump, and before asking about them. */
  update(): void {
    const { table } = this;
    let isStale = this.#version !== table.version;
    if (isStale) this.#list();
    const bodies = this.#bodies;
    const states = this.#states;
    const { discs } = this.#grid;
    for (let i = 0, at = 0; i < bodies.length; i++, at += BODY_STRIDE) {
      const { x, y, z, yaw } = bodies[i];
      states[at + 2] = x;
      states[at + 3] = y;
      states[at + 4] = z;
      states[at + 5] = yaw;
      isStale ||= !((x - discs[3 * i]) ** 2 + (y - discs[3 * i + 1]) ** 2 <= DRIFT * DRIFT);
    }
    if (isStale) this.#grid.file(bodies);
    this.#obstaclesMoved = false;
  }

  /** Finds the other bodies that stood within `out.reach` of this one's origin, by rising id. */
  around(body: Body, out: Surroundings): void {
    const { reach } = out;
    if (this.#obstaclesMoved) this.update();
    this.#reach = reach;
    const { members, count } = this.#neighbours(body);
    if (BODY_STRIDE * count > out.states.length)
      out.states = new Float64Array(2 * BODY_STRIDE * count);
    const all = this.#states;
    const { discs } = this.#grid;
    const { states } = out;
    const { id, x, y } = body;
    let length = 0;
    for (let i = 0; i < count; i++) {
      const at = BODY_STRIDE * members[i];
      const square = (all[at + 2] - x) ** 2 + (all[at + 3] - y) ** 2;
      if (all[at] === id || !(square <= (reach + discs[3 * members[i] + 2]) ** 2)) continue;
      for (let part = 0; part < BODY_STRIDE; part++) states[length++] = all[at + part];
    }
    out.count = length / BODY_STRIDE;
    out.shapes = this.table.shapes;
  }

  /** Lists at the start of `out` the other bodies that this one may touch within a tick. Returns their count. */
  listNear(body: Body, out: (Body | undefined)[]): number {
    const { radius, bottom, top } = body.shape;
    const speed = Math.abs(body.vx) + Math.abs(body.vy) + Math.abs(body.vz);
    const reach = (this.#reach = radius + top - bottom + 2 * speed * (TICK / SECOND));
    const { members, count } = this.#neighbours(body);
    let found = 0;
    for (let i = 0; i < count; i++) {
      const other = this.#bodies[members[i]];
      const square = (other.x - body.x) ** 2 + (other.y - body.y) ** 2;
      if (other !== body && square <= (reach + other.shape.radius) ** 2) out[found++] = other;
    }
    return found;
  }

  /** A body of the group that this shape would overlap there. Obstacles may overlap each other. */
  overlapped(
    shape: BodyShape,
    pose: Readonly<BodyPose>,
    group = 0,
    except?: Body,
  ): Body | undefined {
    if (this.#obstaclesMoved || this.#version !== this.table.version) this.update();
    const near = this.#probe;
    near.x = pose.x;
    near.y = pose.y;
    near.range = shape.radius + DRIFT;
    near.group = group;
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
  tryMove(body: Body, to: PlanarMove): boolean {
    this.#reach = body.shape.radius + Math.abs(to.x - body.x) + Math.abs(to.y - body.y) + SKIN;
    if (!Number.isFinite(this.#reach + to.z + to.yaw)) return false;
    const { members, count } = this.#neighbours(body);
    for (let i = 0; i < count; i++) {
      const other = this.#bodies[members[i]];
      if (other === body || !other.shape.drives) continue;
      if (this.#encounter.blocks(other, body, to)) return false;
    }
    body.takePose(to);
    this.#obstaclesMoved = true;
    return true;
  }

  #list(): void {
    const { table } = this;
    const { bodies } = table;
    this.#bodies = bodies;
    this.#version = table.version;
    if (BODY_STRIDE * bodies.length > this.#states.length)
      this.#states = new Float64Array(2 * BODY_STRIDE * bodies.length);
    for (const [i, body] of bodies.entries()) {
      this.#states[BODY_STRIDE * i] = body.id;
      this.#states[BODY_STRIDE * i + 1] = table.shapeId(body);
      this.#neighbourhoods[body.id] ??= new Neighbourhood();
    }
  }

  /** Those within `#reach` of a body, and some beyond, so that the list serves for many ticks. */
  #neighbours(body: Body): Neighbourhood {
    if (this.#version !== this.table.version) this.update();
    const near = this.#neighbourhoods[body.id];
    const moved = Math.sqrt((body.x - near.x) ** 2 + (body.y - near.y) ** 2);
    const needed = this.#reach + DRIFT;
    if (near.version === this.#grid.version && moved + needed <= near.range) return near;
    near.x = body.x;
    near.y = body.y;
    near.range = needed + DRIFT;
    near.group = body.group;
    this.#grid.fill(near);
    return near;
  }
}
