import type { Pose3D } from '../../src/math/pose.js';
import type { Twist2D } from '../../src/drive/body-state.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { meshShape } from '../../src/world/body-shapes.js';
import type { Body, Crowd } from '../../src/world/crowd.js';
import { MAX_RATE } from '../../src/world/motion/itinerary.js';
import type { Prop } from '../../src/world/population.js';
import { posed, type Posed } from '../../src/world/tilt.js';
import type { Mesh } from '../../src/world/world.js';
import { type EntityInfo, type EntityState, SimError } from '../../src/sim/control.js';
import { steerDoor } from './door-steering.js';
import type { Entity } from './entity.js';
import { steerObstacle } from './obstacle-steering.js';
import type { Progress, Steering } from './steering.js';

/** An obstacle or a door, with its motion and the topics that steer it. */
export class PropEntity implements Entity {
  readonly name: string;
  info: EntityInfo;
  /** A change of tilt replaces it. */
  body: Body;
  readonly #crowd: Crowd;
  readonly #upright: Mesh;
  readonly #home: Posed;
  readonly #steering: Steering;
  #placed: Posed;

  /** @param pose In place of the prop's own. It throws a SimError if a robot is there. */
  constructor(
    context: NodeContext,
    crowd: Crowd,
    readonly prop: Prop,
    pose?: Readonly<Pose3D>,
  ) {
    const { name, category, description = '', tags, door } = prop;
    this.name = name;
    this.info = { category, description, tags };
    this.#crowd = crowd;
    this.#upright = prop.tilt?.upright ?? prop.mesh;
    this.#home = this.#placed = pose ? posed(this.#upright, pose) : prop;
    if (pose || !prop.listed) this.#checkFree(this.#home);
    this.#steering = door
      ? steerDoor(context, crowd, name, door)
      : steerObstacle(context, crowd, prop, this);
    this.body = crowd.add(meshShape(this.#home.mesh), this.#home.pose);
    this.#steering.restart(this.body);
  }

  get pose(): Pose3D {
    const { x, y, z, yaw } = this.body;
    const { roll = 0, pitch = 0 } = this.#placed.tilt ?? {};
    return { x, y, z, roll, pitch, yaw };
  }

  get twist(): Readonly<Twist2D> {
    return this.#steering.twist;
  }

  get progress(): Progress {
    return this.#steering.progress();
  }

  step(dt: number): void {
    this.#steering.step(this.body, dt);
  }

  setState({ pose, twist }: Partial<EntityState>): void {
    if (twist && !(Math.max(Math.hypot(twist.vx, twist.vy), Math.abs(twist.wz)) <= MAX_RATE)) {
      throw new SimError(
        'failed',
        `${this.name} cannot go that fast.`,
        `Give at most ${MAX_RATE} m/s and ${MAX_RATE} rad/s.`,
      );
    }
    if (pose) {
      const place = posed(this.#upright, pose);
      this.#checkFree(place);
      this.#put(place);
      this.#steering.rejoin(this.body);
    }
    if (twist) this.#steering.setTwist(this.body, twist);
  }

  reset(): void {
    this.#put(this.#home);
    this.#steering.restart(this.body);
  }

  remove(): void {
    this.#steering.close();
    this.#crowd.remove(this.body);
  }

  #checkFree({ mesh, pose }: Posed): void {
    this.#crowd.update();
    if (!this.#crowd.overlapped(meshShape(mesh), pose)) return;
    throw new SimError(
      'invalid_pose',
      `${this.name} would be on top of a robot at (${pose.x}, ${pose.y}).`,
      'Give another pose, or move the robot first.',
    );
  }

  #put(place: Posed): void {
    if (place.mesh === this.#placed.mesh) {
      const { x, y, z, yaw } = place.pose;
      Object.assign(this.body, { x, y, z, yaw });
    } else {
      this.#crowd.remove(this.body);
      this.body = this.#crowd.add(meshShape(place.mesh), place.pose);
    }
    this.#placed = place;
  }
}
