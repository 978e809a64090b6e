import type { Restorable } from '../../core/memory.js';
import { PlanarMove } from '../../math/planar-move.js';
import type { Body } from '../bodies.js';

/** Metres that any part of a body moves between two looks for a robot in its way. */
export const MAX_STRIDE = 0.05;
/** In one tick. */
export const MAX_STRIDES = 200;

/** Moves an obstacle's body, and only ever through `Broadphase.tryMove`. */
export interface Mover extends Restorable {
  step(body: Body, dt: number): void;
  /** Carries on, after the body was put somewhere else. */
  rejoin(body: Body): void;
}

/** Finds a body's twist from where it was a step ago. */
export class Speedometer {
  readonly #twist = new PlanarMove();

  #x = 0;
  #y = 0;
  #yaw = 0;
  #dt = 0;

  begin(body: Body, dt: number): void {
    this.#x = body.x;
    this.#y = body.y;
    this.#yaw = body.yaw;
    this.#dt = dt;
  }

  /** Gives the body the constant twist that would have led here. */
  end(body: Body): void {
    const turn = body.yaw - this.#yaw;
    const half = turn / 2 - Math.PI * Math.round(turn / (2 * Math.PI));
    const rate = (half === 0 ? 1 : half / Math.sin(half)) / this.#dt;
    const cos = rate * Math.cos(this.#yaw + half);
    const sin = rate * Math.sin(this.#yaw + half);
    this.#twist.vx = cos * (body.x - this.#x) + sin * (body.y - this.#y) + 0;
    this.#twist.vy = cos * (body.y - this.#y) - sin * (body.x - this.#x) + 0;
    this.#twist.wz = (2 * half) / this.#dt;
    body.takeTwist(this.#twist);
  }
}
