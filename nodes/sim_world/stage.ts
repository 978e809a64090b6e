import type { Pose2D, Pose3D } from '../../src/math/pose.js';
import { CONTROL_PERIOD } from '../../src/drive/wheel-pid.js';
import { blankTime } from '../../src/runtime/blank-messages.js';
import type { ShapesMessage } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { LATCHED, type Publisher } from '../../src/runtime/transport.js';
import { Crowd } from '../../src/world/crowd.js';
import type { Prop } from '../../src/world/population.js';
import type { World } from '../../src/world/world.js';
import { shapesMessage, worldSender } from '../../src/ros/topics/world-messages.js';
import type { Entity } from './entity.js';
import { PropEntity } from './prop-entity.js';
import { RobotEntity, type RobotSlot } from './robot-entity.js';

/** The world and all that is in it now. It checks nothing, and is changed only between ticks. */
export class Stage {
  readonly crowd = new Crowd();
  /** That of the latest tick. */
  readonly stamp = blankTime();
  readonly entities = new Map<string, Entity>();
  robots: readonly RobotEntity[] = [];
  #props: readonly PropEntity[] = [];
  #world: World;
  readonly #context: NodeContext;
  readonly #sendWorld: (world: World) => void;
  readonly #shapes: Publisher<ShapesMessage>;
  #shapesSent = -1;

  constructor(context: NodeContext, world: World) {
    this.#context = context;
    this.#world = world;
    this.#sendWorld = worldSender(context);
    this.#shapes = context.publisher('shapes', 'rayrover_msgs/msg/Shapes', LATCHED);
    this.#sendWorld(world);
    context.clock.every(CONTROL_PERIOD, 'bodies', () => this.#tick());
  }

  get world(): World {
    return this.#world;
  }

  set world(world: World) {
    this.#world = world;
    this.#sendWorld(world);
  }

  addRobot(slot: RobotSlot, start: Readonly<Pose2D>): RobotEntity {
    return this.add(new RobotEntity(this.#context, slot, this, start));
  }

  addProp(prop: Prop, pose?: Readonly<Pose3D>): PropEntity {
    return this.add(new PropEntity(this.#context, this.crowd, prop, pose));
  }

  add<Kind extends Entity>(entity: Kind): Kind {
    this.entities.set(entity.name, entity);
    return entity;
  }

  remove(entity: Entity): void {
    this.entities.delete(entity.name);
    entity.remove();
  }

  /** Tells the robots what has changed since the last tick. */
  settle(): void {
    const all = [...this.entities.values()];
    this.robots = all.filter((entity) => entity instanceof RobotEntity);
    this.#props = all.filter((entity) => entity instanceof PropEntity);
    if (this.#shapesSent !== this.crowd.shapesVersion)
      this.#shapes.publish(shapesMessage(this.crowd.shapes));
    this.#shapesSent = this.crowd.shapesVersion;
    this.#tellRobots();
  }

  /** The robots have moved. The props follow, and sensors then see all as they stand. */
  #tick(): void {
    const props = this.#props;
    this.#context.clock.stamp(this.stamp);
    if (props.length > 0) this.crowd.update();
    for (let i = 0; i < props.length; i++) props[i].step(CONTROL_PERIOD);
    this.#tellRobots();
  }

  #tellRobots(): void {
    const { robots } = this;
    this.crowd.update();
    for (let i = 0; i < robots.length; i++) robots[i].tellSurroundings();
  }
}
