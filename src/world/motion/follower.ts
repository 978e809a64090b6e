import { PlanarMove } from '../../math/planar-move.js';
import { STILL } from '../../math/pose.js';
import type { Body } from '../bodies.js';
import { Broadphase } from '../broadphase.js';
import { type Activity, type Itinerary, type Leg, Moment, type Motion } from './itinerary.js';
import { MAX_STRIDE, MAX_STRIDES, type Mover, Speedometer } from './mover.js';
import { SECOND, TICK } from '../../core/time.js';
import { wrapAngle } from '../../math/pose.js';
import { Guidance } from './guidance.js';

export type FollowerState = Activity | 'idle' | 'blocked';

const AT_REST = new PlanarMove();

type Progress = readonly [
  Motion | undefined,
  Itinerary | undefined,
  Leg | undefined,
  number,
  boolean,
  boolean,
  Float64Array | undefined,
];

/** Takes a body along a motion. While a robot is in the way, the motion's own time stands still. */
export class Follower implements Mover {
  motion: Motion | undefined;
  #stopped = false;
  #blocked = false;
  #itinerary: Itinerary | undefined;
  #leg: Leg | undefined;
  #guidance: Guidance | undefined;
  #time = 0;
  readonly #next = new Moment();
  readonly #to = new PlanarMove();
  readonly #speedometer = new Speedometer();
  readonly #broadphase: Broadphase;

  constructor(broadphase: Broadphase) {
    this.#broadphase = broadphase;
  }

  get state(): FollowerState {
    if (this.#guidance?.isDone || this.#leg?.activity === 'done') return 'done';
    if (!this.#leg || this.#stopped) return 'idle';
    if (this.#blocked) return 'blocked';
    return this.#guidance ? 'moving' : this.#leg.activity;
  }

  /** The one that it heads for or stands at, from 0; or -1. */
  get waypoint(): number {
    const guidance = this.#guidance;
    if (guidance) return guidance.waypoint - Number(guidance.isDone);
    return this.#leg?.waypoint ?? -1;
  }

  /** As the motion's `plan` counts. */
  get stage(): number {
    return this.#guidance?.waypoint ?? this.#leg?.stage ?? 0;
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
    if (this.#guidance) return this.#steer(body, this.#guidance);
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
    return [
      this.motion,
      this.#itinerary,
      this.#leg,
      this.#time,
      this.#stopped,
      this.#blocked,
      this.#guidance?.state.slice(),
    ];
  }

  restore(saved: Progress): void {
    [this.motion, this.#itinerary, this.#leg, this.#time, this.#stopped, this.#blocked] = saved;
    this.#guidance = this.motion?.guided && new Guidance(this.motion.guided);
    this.#guidance?.state.set(saved[6] ?? []);
  }

  #steer(body: Body, guidance: Guidance): void {
    const to = this.#to;
    const dt = (guidance.dt = TICK / SECOND);
    guidance.update(body);
    const heading = body.yaw + (guidance.wz * dt) / 2;
    to.x = body.x + guidance.vx * dt * Math.cos(heading);
    to.y = body.y + guidance.vx * dt * Math.sin(heading);
    to.z = body.z;
    to.yaw = wrapAngle(body.yaw + guidance.wz * dt);
    this.#speedometer.begin(body, dt);
    this.#blocked = !this.#broadphase.tryMove(body, to);
    this.#speedometer.end(body);
  }

  #plan(body: Body, stage?: number): void {
    this.#itinerary = this.motion?.plan(body, stage);
    this.#leg = this.#itinerary?.legs[0];
    this.#guidance = this.motion?.guided && new Guidance(this.motion.guided, this.#leg?.stage);
    this.#time = 0;
    this.#blocked = false;
    body.setTwist(STILL);
  }
}
