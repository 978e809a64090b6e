// Impulses that keep one vehicle out of all that it touches, found by projected Gauss-Seidel.
import { multiplySix } from '../../math/matrix.js';
import { POSE_STRIDE, writeRotation } from '../../math/pose7.js';
import { type Body, TWIST_STRIDE } from '../../world/bodies.js';

/** In one step. Any more wait for the next. */
const MAX_CONTACTS = 128;
const MAX_PASSES = 30;
/** M/s. A pass that changes no speed by more is the last. */
const SETTLED = 1e-4;
const FRICTION = 0.4;

/** A body that impulses move. Its twist is in its own axes. */
export interface Movable {
  readonly pose: Float64Array;
  readonly twist: Float64Array;
  readonly inverseMass: Float64Array;
  /** Copies its pose and twist from the body table, and back. */
  read(): void;
  write(): void;
}

const rotation = new Float64Array(9);

/** One direction of one contact. */
class Row {
  /** What a unit impulse is to each of the two bodies, and the twist that it gives them. */
  readonly wrenches = [new Float64Array(6), new Float64Array(6)];
  readonly twists = [new Float64Array(6), new Float64Array(6)];
  readonly direction = new Float64Array(3);
  /** The other body, if it is a vehicle and so gives way. */
  pushed: Movable | undefined;
  /** The speed that a unit impulse adds. */
  mobility = 0.5;
  /** How fast the two part, and should. Any other body's own speed is counted into the latter. */
  speed = 0.5;
  wanted = 0.5;
  impulse = 0.5;

  aim(side: 0 | 1, point: Float64Array, poses: Float64Array, at: number): void {
    const { direction } = this;
    const wrench = this.wrenches[side];
    writeRotation(poses, at, rotation);
    for (let axis = 0; axis < 6; axis++) wrench[axis] = 0;
    for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
      const moment =
        (point[j] - poses[at + j]) * direction[k] - (point[k] - poses[at + k]) * direction[j];
      for (let axis = 0; axis < 3; axis++) {
        wrench[axis] += rotation[3 * i + axis] * direction[i];
        wrench[3 + axis] += rotation[3 * i + axis] * moment;
      }
    }
  }

  weigh(side: 0 | 1, { inverseMass }: Movable): void {
    multiplySix(inverseMass, this.wrenches[side], this.twists[side]);
    for (let i = 0; i < 6; i++) this.mobility += this.wrenches[side][i] * this.twists[side][i];
  }

  measure({ twist }: Movable): void {
    const { wrenches, pushed } = this;
    this.speed = 0;
    for (let i = 0; i < 6; i++)
      this.speed += wrenches[0][i] * twist[i] - (pushed ? wrenches[1][i] * pushed.twist[i] : 0);
  }
}

/** Set a contact's fields and `add` it, for each, and then `solve`. All is in the world's axes. */
export class Impulses {
  readonly point = new Float64Array(3);
  /** A unit vector, towards the vehicle. */
  readonly normal = new Float64Array(3);
  /** The least speed at which the two may part. */
  parting = 0.5;
  /** How fast they were closing, of the contact last added. */
  closing = 0.5;

  /** For each contact: along its normal, and then two across it. */
  readonly #rows: Row[] = [];
  #count = 0;

  add(vehicle: Movable, other: Body | undefined, pushed: Movable | undefined): void {
    if (this.#count === 3 * MAX_CONTACTS) return;
    const { normal, point } = this;
    const sign = normal[2] < 0 ? -1 : 1;
    for (let axis = 2, nth = 0; nth < 3; axis = nth++) {
      const row = (this.#rows[this.#count++] ??= new Row());
      // The x or y axis, as the mirror that takes z to the normal turns it.
      for (let i = 0; i < 3; i++) {
        const mirrored =
          ((normal[i] + (i === 2 ? sign : 0)) * normal[axis]) / (1 + sign * normal[2]);
        row.direction[i] = axis === 2 ? normal[i] : (i === axis ? 1 : 0) - mirrored;
      }
      row.pushed = pushed;
      row.mobility = row.impulse = row.wanted = 0;
      row.aim(0, point, vehicle.pose, 0);
      row.weigh(0, vehicle);
      if (other) row.aim(1, point, other.table.poses, POSE_STRIDE * other.id);
      if (pushed) row.weigh(1, pushed);
      else if (other)
        for (let i = 0; i < 6; i++)
          row.wanted += row.wrenches[1][i] * other.table.twists[TWIST_STRIDE * other.id + i];
      if (nth > 0) continue;
      row.measure(vehicle);
      this.closing = row.wanted - row.speed;
      row.wanted += this.parting;
    }
  }

  /** Changes the twists of the vehicle and of those that it pushes, and forgets the contacts. */
  solve(vehicle: Movable): void {
    const rows = this.#rows;
    const count = this.#count;
    this.#count = 0;
    for (let pass = 0, most = Infinity; pass < MAX_PASSES && most > SETTLED; pass++) {
      most = 0;
      for (let i = 0; i < count; i++) {
        const row = rows[i];
        const grip = FRICTION * rows[i - (i % 3)].impulse;
        row.measure(vehicle);
        const free = row.impulse + (row.wanted - row.speed) / row.mobility;
        const impulse = i % 3 === 0 ? Math.max(free, 0) : Math.min(Math.max(free, -grip), grip);
        const change = impulse - row.impulse;
        row.impulse = impulse;
        most = Math.max(most, Math.abs(change) * row.mobility);
        for (let axis = 0; axis < 6; axis++) {
          vehicle.twist[axis] += change * row.twists[0][axis];
          if (row.pushed) row.pushed.twist[axis] -= change * row.twists[1][axis];
        }
      }
    }
    for (let i = 0; i < count; i += 3) rows[i].pushed?.write();
    for (let i = 0; i < count; i++) rows[i].pushed = undefined;
  }
}
