import { PlanarMove } from '../../math/planar-move.js';
import { composePoses, STILL } from '../../math/pose.js';
import type { Body, BodyPose, BodyShape } from '../bodies.js';
import { meshShape } from '../body-shapes.js';
import { Broadphase } from '../broadphase.js';
import { cylinderMesh } from '../primitives.js';
import { type DoorPlan, placeDoor } from './door.js';
import { MAX_STRIDE, MAX_STRIDES, type Mover, Speedometer } from './mover.js';

export type DoorState = 'shut' | 'opening' | 'open' | 'shutting' | 'blocked';

/** Of a sum of many steps: seconds, or a share of the way. */
const ROUNDING = 1e-9;
/** Metres. A sensor's zone is centred on the floor, where every robot stands. */
const ZONE_HEIGHT = 4;

type Progress = readonly [DoorPlan, number, number, number, boolean, boolean, boolean];

/** Opens a door while it is told to or its sensor sees a robot, and shuts it otherwise. */
export class DoorMover implements Mover {
  #plan: DoorPlan;
  /** 0 for shut, to 1 for open. */
  #share = 0;
  /** By a command, or by the timer. */
  #toldToOpen = false;
  #blocked = false;
  /** Seconds: how long it has been as it was told to be, and how much longer its sensor holds it. */
  #rested = 0;
  #held = 0;
  #sees = false;
  /** What the sensor covers, and where. */
  readonly #zone: BodyShape | undefined;
  readonly #middle: BodyPose = { x: 0, y: 0, z: 0, yaw: 0 };
  readonly #to = new PlanarMove();
  readonly #speedometer = new Speedometer();
  readonly #broadphase: Broadphase;

  constructor(broadphase: Broadphase, plan: DoorPlan) {
    this.#broadphase = broadphase;
    this.#plan = plan;
    this.#zone = plan.sensor && meshShape(cylinderMesh(plan.sensor.range, ZONE_HEIGHT));
  }

  get state(): DoorState {
    if (this.#share === this.#goal) return this.#share === 1 ? 'open' : 'shut';
    if (this.#blocked) return 'blocked';
    return this.#goal === 1 ? 'opening' : 'shutting';
  }

  get progress(): { plan: DoorPlan; share: number; open: boolean } {
    return { plan: this.#plan, share: this.#share, open: this.#toldToOpen };
  }

  get #goal(): number {
    return this.#toldToOpen || this.#sees || this.#held > ROUNDING ? 1 : 0;
  }

  command(open: boolean): void {
    this.#toldToOpen = open;
    this.#rested = 0;
    this.#blocked = false;
  }

  /** Begins anew, with the body in its first pose. */
  restart(body: Body): void {
    this.command(this.#plan.startsOpen);
    this.#share = this.#plan.ajar ?? Number(this.#plan.startsOpen);
    this.#held = 0;
    this.#sees = false;
    this.rejoin(body);
  }

  /** Moves the doorway to where the body was put, as far open as it was. */
  rejoin(body: Body): void {
    const { swing, slide } = this.#plan;
    const back = { x: -this.#share * slide, y: 0, yaw: -this.#share * swing };
    const shut = composePoses(body, back, { x: 0, y: 0, yaw: 0 });
    this.#plan = { ...this.#plan, shut };
    this.#placeSensor();
    body.setTwist(STILL);
  }

  step(body: Body, dt: number): void {
    const { timer, sensor } = this.#plan;
    if (timer && this.#share === (this.#toldToOpen ? 1 : 0)) {
      const stay = this.#toldToOpen ? timer.open : timer.shut;
      if (this.#rested >= stay - ROUNDING) this.command(!this.#toldToOpen);
      else this.#rested += dt;
    }
    if (sensor && this.#zone) {
      this.#sees = this.#broadphase.overlapped(this.#zone, this.#middle, body.group) !== undefined;
      this.#held = this.#sees ? sensor.hold : Math.max(0, this.#held - dt);
    }
    this.#speedometer.begin(body, dt);
    this.#move(body, dt);
    this.#speedometer.end(body);
  }

  save(): Progress {
    return [
      this.#plan,
      this.#share,
      this.#rested,
      this.#held,
      this.#toldToOpen,
      this.#blocked,
      this.#sees,
    ];
  }

  restore(saved: Progress): void {
    [
      this.#plan,
      this.#share,
      this.#rested,
      this.#held,
      this.#toldToOpen,
      this.#blocked,
      this.#sees,
    ] = saved;
    this.#placeSensor();
  }

  #placeSensor(): void {
    composePoses(this.#plan.shut, { x: this.#plan.width / 2, y: 0, yaw: 0 }, this.#middle);
  }

  #move(body: Body, dt: number): void {
    const plan = this.#plan;
    const goal = this.#goal;
    const way = Math.abs(plan.slide) + Math.abs(plan.swing) * plan.width;
    const strides = Math.min(Math.floor((way * dt) / plan.duration / MAX_STRIDE) + 1, MAX_STRIDES);
    const most = dt / plan.duration / strides;
    this.#blocked = false;
    this.#to.z = body.z;
    for (let stride = 0; stride < strides && this.#share !== goal && !this.#blocked; stride++) {
      const left = goal - this.#share;
      const share = Math.abs(left) < most + ROUNDING ? goal : this.#share + Math.sign(left) * most;
      placeDoor(plan, share, this.#to);
      this.#blocked = !this.#broadphase.tryMove(body, this.#to);
      if (!this.#blocked) this.#share = share;
    }
  }
}
