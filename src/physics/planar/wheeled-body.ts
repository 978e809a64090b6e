import { OWN_MEMORY } from '../../core/memory.js';
import { SECOND } from '../../core/time.js';
import type { Drive } from '../../drive/drive.js';
import { Traction } from '../../drive/traction.js';
import { PlanarMove } from '../../math/planar-move.js';
import { type Body, Surroundings } from '../../world/bodies.js';
import type { Broadphase } from '../../world/broadphase.js';
import type { Scene } from '../../world/scene.js';
import type { Contact } from '../contact.js';
import type { DrivenBody, DrivenBodySpec, Rolling } from '../physics.js';
import { type Collider, MAX_PUSH } from './collider.js';
import { NearbyBodies } from './nearby-bodies.js';
import { SlidingDisc } from './sliding-disc.js';
import { SlidingPolygon } from './sliding-polygon.js';

/** Metres past the reach of a move within which other bodies are looked at. */
const MARGIN = 0.05;

/** Of whichever robot is moving. */
const move = new PlanarMove();
const surroundings = new Surroundings();

/** A robot on a level floor, which rolls as its wheels turn, as far as walls and bodies let it. */
export class WheeledBody implements DrivenBody {
  readonly contact: Readonly<Contact>;

  readonly #body: Body;
  readonly #drive: Drive;
  readonly #period: number;
  /** The same, in seconds. */
  readonly #dt: number;
  readonly #broadphase: Broadphase;
  readonly #nearby: NearbyBodies;
  readonly #collider: Collider;
  readonly #traction: Traction | undefined;

  constructor(
    spec: DrivenBodySpec,
    broadphase: Broadphase,
    readonly remove: () => void,
  ) {
    const { model, drive, obstacles, memory = OWN_MEMORY } = spec;
    this.#body = spec.body;
    this.#drive = drive;
    this.#period = spec.period;
    this.#dt = spec.period / SECOND;
    this.#broadphase = broadphase;
    this.#nearby = new NearbyBodies(surroundings, model);
    this.#collider = model.footprint
      ? new SlidingPolygon(obstacles, model.footprint, this.#nearby, model.layers)
      : new SlidingDisc(obstacles, model.radius, this.#nearby);
    this.contact = this.#collider.contact;
    this.#traction = Traction.of(model.wheelErrors, drive.kinematics, spec);
    memory.keep(this.#collider);
  }

  isDue(time: number): boolean {
    return time % this.#period === 0 && this.#body.table.has(this.#body);
  }

  release(): void {
    this.#collider.release();
  }

  setObstacles(obstacles: Scene): void {
    this.#collider.setScene(obstacles);
  }

  move(handedOver: ReadonlyMap<Body, Rolling>): void {
    const body = this.#body;
    const { kinematics, motors, faults, steering } = this.#drive;
    const dt = this.#dt;
    move.dt = dt;
    this.#traction?.roll(motors.rpm, move);
    const rolling = this.#traction?.rpm ?? motors.rpm;
    const rpm = faults?.gripping(rolling) ?? rolling;
    const wheels = handedOver.size > 0 && handedOver.get(body);
    if (wheels) return wheels.roll(this.#drive, rpm, dt, this.#collider.contact);
    kinematics.toTwist(rpm, move, steering);
    move.x = body.x;
    move.y = body.y;
    move.z = body.z;
    move.yaw = body.yaw;
    move.plan();

    const { radius } = body.shape;
    const sweep =
      Math.abs(move.dx) + Math.abs(move.dy) + (1 + MAX_PUSH) * Math.abs(move.turn) * radius;
    surroundings.reach = radius + 2 * sweep + MARGIN;
    this.#broadphase.around(body, surroundings);
    this.#nearby.gather(move);
    this.#collider.move(move, dt);
    if (this.contact.touching) move.deriveTwist();
    move.applyTurn();
    body.takePose(move);
    body.takeTwist(move);
  }
}
