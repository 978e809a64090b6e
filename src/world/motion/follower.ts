import { PlanarMove } from '../../math/planar-move.js';
import { STILL } from '../../math/pose.js';
import type { Body } from '../bodies.js';
import { Broadphase } from '../broadphase.js';
import { type Activity, type Itinerary, type Leg, Moment, type Motion } from './itinerary.js';
import { MAX_STRIDE, MAX_STRIDES, type Mover, Speedometer } from './mover.js';

export type FollowerState = Activity | 'idle' | 'blocked';

const AT_REST = new PlanarMove();

type Progress = readonly [
  Motion | undefined,
  Itinerary | undefined,
  Leg | undefined,
  number,
  boolean,
  boolean,
];

/** Takes a body along a motion. While a robot is in the way, the motion's own time stands still. */
export class Follower implements Mover {
  motion: Motion | undefined;
  #stopped = false;
  #blocked = false;
  #itinerary: Itinerary | undefined;
  #leg: Leg | undefined;
  #time = 0;
  readonly #next = new Moment();
  readonly #to = new PlanarMove();
  readonly #speedometer = new Speedometer();
  readonly #broadphase: Broadphase;

  constructor(broadphase: Broadphase) {
    this.#broadphase = broadphase;
  }

  get state(): FollowerState {
    if (this.#leg?.activity === 'done') return 'done';
    if (!this.#leg || this.#stopped) return 'idle';
    return this.#blocked ? 'blocked' : this.#leg.activity;
  }

  /** The one that it heads for or stands at, from 0; or -1. */
  get waypoint(): number {
    return this.#leg?.waypoint ?? -1;
  }

  /** As the motion's `plan` counts. */
  get stage(): number {
    return this.#leg?.stage ?? 0;
  }

  /** Begins a motion, or none, from where the body is. */
  follow(body: Body, motion: Motion | undefined): void {
    this.motion = motion;
    this.#stopped = false;
    this.#plan(body);
  }

  rejoin(body: Body): void {
    if (this.state !== 'done') this.#plan(body, this.stage);
  }

  /** Stops, or goes on. */
  hold(body: Body, stopped: boolean): void {
    this.#stopped = stopped;
    if (stopped) body.setTwist(STILL);
  }

  step(body: Body, dt: number): void {
    const itinerary = this.#itinerary;
    if (!itinerary || this.#stopped) return;
    if (this.#leg?.activity === 'done') return body.takeTwist(AT_REST);
    const next = this.#next;
    const to = this.#to;
    const reach = dt * (itinerary.topSpeed + itinerary.topSpin * body.shape.radius);
    const strides = Math.min(Math.floor(reach / MAX_STRIDE) + 1, MAX_STRIDES);
    const fromX = body.x;
    const fromY = body.y;
    this.#speedometer.begin(body, dt);
    for (let stride = 0; stride < strides; stride++) {
      next.time = this.#time + dt / strides;
      const leg = itinerary.locate(next);
      to.x = next.x;
      to.y = next.y;
      to.z = body.z;
      to.yaw = next.yaw;
      const stays = leg === this.#leg && leg.activity !== 'moving';
      this.#blocked = !stays && !this.#broadphase.tryMove(body, to);
      if (this.#blocked) break;
      this.#time = next.time;
      this.#leg = leg;
    }
    // A trajectory's jump is no velocity.
    const way = Math.abs(body.x - fromX) + Math.abs(body.y - fromY);
    if (way > 2 * reach + MAX_STRIDE) body.setTwist(STILL);
    else this.#speedometer.end(body);
  }

  save(): Progress {
    return [this.motion, this.#itinerary, this.#leg, this.#time, this.#stopped, this.#blocked];
  }

  restore(saved: Progress): void {
    [this.motion, this.#itinerary, this.#leg, this.#time, this.#stopped, this.#blocked] = saved;
  }

  #plan(body: Body, stage?: number): void {
    this.#itinerary = this.motion?.plan(body, stage);
    this.#leg = this.#itinerary?.legs[0];
    this.#time = 0;
    this.#blocked = false;
    body.setTwist(STILL);
  }
}
