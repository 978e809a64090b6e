import { InputError } from '../../src/core/errors.js';
import type { Pose2D, Pose3D } from '../../src/math/pose.js';
import type { FittedSensor } from '../../src/model/range-sensor.js';
import type { Robot } from '../../src/model/robot.js';
import { WORLD_FRAME } from '../../src/ros/parameters/common.js';
import { PlacementSender } from '../../src/ros/topics/world-messages.js';
import { blankHeader, readPlanarPose } from '../../src/runtime/blank-messages.js';
import type { NearbyBodies, Odometry, Time } from '../../src/runtime/messages.js';
import { nameIn } from '../../src/runtime/names.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { BEST_EFFORT, type Publisher, type Subscription } from '../../src/runtime/transport.js';
import { type EntityInfo, type EntityState, SimError } from '../../src/sim/control.js';
import type { BodyShape } from '../../src/world/bodies.js';
import { robotShape } from '../../src/world/body-shapes.js';
import type { Body, Crowd } from '../../src/world/crowd.js';
import { obstaclesFor } from '../../src/world/obstacles.js';
import { checkSpawn } from '../../src/world/spawn.js';
import type { World } from '../../src/world/world.js';
import type { Entity } from './entity.js';

/** Metres past its edge or its sensors' range within which a robot hears of a body. */
const MARGIN = 0.5;
/** Metres and radians by which a pose for a robot may leave the floor. */
const LEVEL = { z: 0.5, tilt: 0.01 };
/** Metres. After a teleport, a pose from further away than this was sent before it. */
const LANDING = 0.25;
/** So many such poses are passed over, and then the robot is believed. */
const MAX_STALE_POSES = 50;

/** A robot as sim_world knows it. Its nodes may run anywhere. */
export interface RobotSlot {
  readonly name: string;
  /** Absolute. */
  readonly namespace: string;
  readonly robot: Robot;
  readonly sensors: readonly FittedSensor[];
}

const shapes = new WeakMap<Robot, BodyShape>();

/** Robots of one file share a shape. */
export function sharedRobotShape(robot: Robot): BodyShape {
  const shape = shapes.get(robot) ?? robotShape(robot);
  shapes.set(robot, shape);
  return shape;
}

export function checkRobotPose(
  world: World,
  crowd: Crowd,
  robot: Robot,
  pose: Readonly<Pose3D>,
  own?: Body,
): void {
  const refuse = (problem: string, fix: string): SimError =>
    new SimError('invalid_pose', problem, fix);
  if (!(Math.abs(pose.z) <= LEVEL.z && Math.hypot(pose.roll, pose.pitch) <= LEVEL.tilt)) {
    throw refuse(
      'A robot stands level on the floor.',
      'Give a pose with no height, roll or pitch.',
    );
  }
  try {
    checkSpawn(world, pose, robot, undefined, robot.height);
  } catch (error) {
    throw error instanceof InputError
      ? refuse(error.problem.replace('start pose', 'pose'), 'Choose a free place.')
      : error;
  }
  if (crowd.overlapped(sharedRobotShape(robot), { ...pose, z: 0 }, own)) {
    throw refuse(`Another body stands at (${pose.x}, ${pose.y}).`, 'Choose a free place.');
  }
}

/** Follows a robot's true pose, and tells it where to go and what is around it. */
export class RobotEntity implements Entity {
  readonly name: string;
  info: EntityInfo;
  body: Body;
  readonly twist = { vx: 0, vy: 0, wz: 0 };
  /** How many poses it has sent. */
  heard = 0;
  readonly #crowd: Crowd;
  readonly #reach: number;
  readonly #placement: PlacementSender;
  readonly #nearby: Publisher<NearbyBodies>;
  readonly #message: NearbyBodies;
  readonly #truth: Subscription;
  #world: World;
  #home: Readonly<Pose2D>;
  #stalePoses = 0;

  constructor(
    context: NodeContext,
    readonly slot: RobotSlot,
    { crowd, world, stamp }: { crowd: Crowd; world: World; stamp: Time },
    start: Readonly<Pose2D>,
  ) {
    const { name, robot, sensors } = slot;
    const topic = (relative: string): string => nameIn(slot.namespace, relative);
    const ranges = sensors.map(
      ({ spec, mount }) => spec.pattern.rangeMax + Math.hypot(mount.pose.x, mount.pose.y),
    );
    this.name = name;
    this.info = { category: 'robot', description: robot.name, tags: [] };
    this.body = crowd.add(sharedRobotShape(robot), { ...start, z: 0 });
    this.#crowd = crowd;
    this.#world = world;
    this.#home = start;
    this.#reach = Math.max(robot.radius, ...ranges) + MARGIN;
    this.#message = { header: blankHeader(WORLD_FRAME, stamp), states: new Float64Array() };
    this.#nearby = context.publisher(
      topic('nearby_bodies'),
      'rayrover_msgs/msg/NearbyBodies',
      BEST_EFFORT,
    );
    this.#placement = new PlacementSender(context, topic('placement'));
    this.#placement.send({ obstacles: obstaclesFor(world, robot).walls, pose: start });
    this.#truth = context.subscribe(
      topic('ground_truth'),
      'nav_msgs/msg/Odometry',
      (truth) => this.#follow(truth),
      {
        ...BEST_EFFORT,
        reach: 'nearest',
      },
    );
  }

  get pose(): Pose3D {
    const { x, y, yaw } = this.body;
    return { x, y, z: 0, roll: 0, pitch: 0, yaw };
  }

  get home(): Readonly<Pose2D> {
    return this.#home;
  }

  tellSurroundings(): void {
    const message = this.#message;
    const wasAlone = message.states.length === 0;
    message.states = this.#crowd.around(this.body, this.#reach);
    // Once a second regardless, since the message that said "nobody" may have been lost.
    if (!wasAlone || message.states.length > 0 || this.heard % 50 === 0)
      this.#nearby.publish(message);
  }

  /** For a robot whose nodes are gone. If they start afresh, they find it where it is now. */
  standStill(): void {
    Object.assign(this.twist, { vx: 0, vy: 0, wz: 0 });
    this.#placement.send({ pose: this.body });
  }

  setState({ pose }: Partial<EntityState>): void {
    if (!pose) return;
    checkRobotPose(this.#world, this.#crowd, this.slot.robot, pose, this.body);
    this.#jumpTo(pose);
    this.#placement.send({ pose, move: true });
  }

  reset(): void {
    this.#jumpTo(this.#home);
    Object.assign(this.twist, { vx: 0, vy: 0, wz: 0 });
    this.#placement.send({ pose: this.#home, move: true, reset: true, present: true });
  }

  /** Begins anew: after `remove`, or in another world. */
  enter(world: World, home: Readonly<Pose2D>): void {
    this.#crowd.remove(this.body);
    this.body = this.#crowd.add(sharedRobotShape(this.slot.robot), { ...home, z: 0 });
    this.#world = world;
    this.#home = home;
    this.#placement.prepare({ obstacles: obstaclesFor(world, this.slot.robot).walls });
    this.reset();
  }

  /** Its nodes lie still, until it enters again. */
  remove(): void {
    this.#crowd.remove(this.body);
    this.#placement.send({ present: false });
  }

  /** For a robot that will not be back. */
  close(): void {
    for (const one of [this.#truth, this.#nearby, this.#placement]) one.close();
  }

  #jumpTo({ x, y, yaw }: Readonly<Pose2D>): void {
    Object.assign(this.body, { x, y, yaw });
    this.#stalePoses = MAX_STALE_POSES;
  }

  #follow({ pose: { pose }, twist: { twist } }: Odometry): void {
    const { x, y } = pose.position;
    this.heard++;
    if (!Number.isFinite(x + y + pose.orientation.z + pose.orientation.w)) return;
    if (this.#stalePoses > 0 && Math.hypot(x - this.body.x, y - this.body.y) > LANDING) {
      this.#stalePoses--;
      return;
    }
    this.#stalePoses = 0;
    readPlanarPose(pose, this.body);
    this.twist.vx = twist.linear.x;
    this.twist.vy = twist.linear.y;
    this.twist.wz = twist.angular.z;
  }
}
