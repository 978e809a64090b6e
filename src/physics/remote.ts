import type { Twist2D } from '../math/pose.js';
import { Body, BODY_STRIDE, type BodyPose, type Surroundings } from '../world/bodies.js';
import type { Broadphase } from '../world/broadphase.js';
import type { Physics } from './physics.js';

/** Metres. After a teleport, a pose from further away than this was sent before it. */
const LANDING = 0.25;
/** So many such poses are passed over, and then the sender is believed. */
const MAX_STALE_POSES = 50;

/** The bodies that another process moves. They stand where it last said. */
export class RemotePhysics implements Physics {
  readonly #broadphase: Broadphase;
  readonly #stalePoses = new WeakMap<Body, number>();
  #hasMoved = false;

  constructor(broadphase: Broadphase) {
    this.#broadphase = broadphase;
  }

  advance(): void {
    if (this.#hasMoved) this.#broadphase.update();
    this.#hasMoved = false;
  }

  report(body: Body, pose: Readonly<BodyPose>, twist: Readonly<Twist2D>): void {
    if (!body.table.has(body) || !Number.isFinite(pose.x + pose.y + pose.yaw)) return;
    const stale = this.#stalePoses.get(body) ?? 0;
    if (stale > 0 && Math.hypot(pose.x - body.x, pose.y - body.y) > LANDING) {
      this.#stalePoses.set(body, stale - 1);
      return;
    }
    this.#stalePoses.delete(body);
    body.setPose(pose);
    body.setTwist(twist);
    this.#hasMoved = true;
  }

  /** Call it once the body has been put somewhere else, and its owner told. */
  expectJump(body: Body): void {
    this.#stalePoses.set(body, MAX_STALE_POSES);
  }

  /**
   * For a simulation of one robot, whose body is row 0: makes the other rows those around it in
   * the whole world, each at its id there plus one.
   */
  mirror({ states, count, shapes }: Surroundings): void {
    const { table } = this.#broadphase;
    const gone = new Map(table.bodies.filter(({ id }) => id > 0).map((body) => [body.id, body]));
    for (let at = 0; at < count * BODY_STRIDE; at += BODY_STRIDE) {
      const [id, shapeId, x, y, z, yaw] = states.subarray(at, at + BODY_STRIDE);
      const shape = shapes.get(shapeId);
      if (!shape || !Number.isFinite(x + y + z + yaw) || !isBodyId(id)) continue;
      const body = gone.get(id + 1) ?? table.add(new Body(table, shape), { x, y, z, yaw }, id + 1);
      gone.delete(body.id);
      table.reshape(body, shape);
      body.setPose({ x, y, z, yaw });
    }
    for (const body of gone.values()) table.remove(body);
    this.#hasMoved = true;
  }
}

/** A number from outside must not size an array. */
function isBodyId(id: number): boolean {
  return Number.isInteger(id) && id >= 0 && id < 100_000;
}
