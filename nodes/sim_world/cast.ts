import { existsSync } from 'node:fs';
import { InputError } from '../../src/core/errors.js';
import { resolveUserPath } from '../../src/core/paths.js';
import { suggestName } from '../../src/core/suggest.js';
import { builtInRobots } from '../../src/formats/robot/find-file.js';
import { loadProp, PropError } from '../../src/formats/world/load-prop.js';
import type { Pose2D, Pose3D } from '../../src/math/pose.js';
import { compose, poseFromTransform, poseTransform } from '../../src/math/transform.js';
import { loadNodeRobot } from '../../src/ros/parameters/robot-source.js';
import { joinNamespaces, splitNodeName } from '../../src/runtime/names.js';
import type { RunningNode } from '../../src/runtime/node.js';
import { type Refusal, SimError, type SpawnRequest } from '../../src/sim/control.js';
import { FaultQueue } from '../../src/sim/faults/fault-queue.js';
import { followWorldFaults } from '../../src/sim/faults/world-faults.js';
import { findStarts } from '../../src/sim/fleet.js';
import { spreadStarts } from '../../src/world/fleet-starts.js';
import { MAX_ROBOTS } from '../../src/world/population.js';
import { chooseSpawn } from '../../src/world/spawn.js';
import type { World } from '../../src/world/world.js';
import type { Entity } from './entity.js';
import type { WorldContext } from './parameters.js';
import {
  checkRobotPose,
  type RobotEntity,
  type RobotSlot,
  sharedRobotShape,
} from './robot-entity.js';
import type { Stage } from './stage.js';

const NAME = /^[A-Za-z_]\w{0,99}$/;
const MAX_ENTITIES = 10_000;

/** Runs `work`, and turns the bad input that it finds into a refusal. */
export async function refusing<Result>(
  code: Refusal,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof SimError) throw error;
    const problem = error.message.slice(0, error.message.lastIndexOf('\n  Fix: '));
    throw new SimError(error instanceof PropError ? error.code : code, problem, error.fix);
  }
}

/** Who enters the stage and who leaves it: those that were there from the start, and the spawned. */
export class Cast {
  readonly faults = new FaultQueue();
  readonly #context: WorldContext;
  readonly #stage: Stage;
  /** The launch's own robots. Deleted, they only lie still, so that a reset can bring them back. */
  readonly #launched: readonly RobotEntity[];
  readonly #spawned = new Map<Entity, () => Promise<void>>();

  constructor(
    context: WorldContext,
    stage: Stage,
    robots: readonly { slot: RobotSlot; start: Readonly<Pose2D> }[],
  ) {
    this.#context = context;
    this.#stage = stage;
    this.#addProps();
    this.#launched = robots.map(({ slot, start }) => stage.addRobot(slot, start));
    for (const robot of this.#launched) followWorldFaults(context, { stage, cast: this, robot });
  }

  find(name: string): Entity {
    const { entities } = this.#stage;
    const entity = entities.get(name);
    if (entity) return entity;
    const fix =
      entities.size > 0 && entities.size < 50
        ? suggestName(name, entities.keys())
        : 'List the entities first.';
    throw new SimError('not_found', `There is no entity "${name}".`, fix);
  }

  /** @param frame The entity to which `pose` is relative, if any. */
  poseInWorld(pose?: Readonly<Pose3D>, frame?: string): Readonly<Pose3D> | undefined {
    if (frame === undefined) return pose;
    const parent = this.#stage.entities.get(frame);
    if (!parent) {
      throw new SimError(
        'invalid_pose',
        `The frame "${frame}" is not known.`,
        'Give the pose in "world" or "map", which are the same here, or name an entity.',
      );
    }
    if (!pose) return undefined;
    const transforms = [parent.pose, pose].map(({ x, y, z, roll, pitch, yaw }) =>
      poseTransform([x, y, z, roll, pitch, yaw]),
    );
    return poseFromTransform(compose(...transforms));
  }

  async spawn(given: SpawnRequest): Promise<string> {
    const request = { ...given, pose: this.poseInWorld(given.pose, given.frame) };
    const { uri = '', pose } = request;
    if (pose && !Object.values(pose).every((part) => Math.abs(part) <= 1e7)) {
      throw new SimError(
        'invalid_pose',
        'The pose is not finite.',
        'Give it in metres and radians.',
      );
    }
    if (this.#stage.entities.size >= MAX_ENTITIES) {
      throw new SimError('failed', `A world holds ${MAX_ENTITIES} entities.`, 'Delete some first.');
    }
    if (builtInRobots().includes(uri) || /\.ya?ml$/i.test(uri)) return this.#spawnRobot(request);
    const prop = await refusing('parse_error', () => loadProp(request));
    // The standard lets no static object be given a twist.
    const category = prop.category === 'static_object' ? 'object' : prop.category;
    const entity = this.#stage.addProp(
      { ...prop, name: this.#nameFor(request, prop.name), category },
      pose,
    );
    this.#spawned.set(entity, () => Promise.resolve());
    return entity.name;
  }

  async delete(entity: Entity): Promise<void> {
    const stop = this.#spawned.get(entity);
    this.#spawned.delete(entity);
    this.#stage.remove(entity);
    await stop?.();
  }

  /** Leaves those that were there from the start, and no others. Each that returns is as new. */
  async restore(): Promise<void> {
    const stage = this.#stage;
    for (const entity of [...this.#spawned.keys()]) await this.delete(entity);
    const absent = this.#launched.filter(({ name }) => !stage.entities.has(name));
    this.#addProps();
    for (const robot of absent) stage.add(robot).enter(stage.world, robot.home);
  }

  async clear(): Promise<void> {
    for (const entity of [...this.#stage.entities.values()]) await this.delete(entity);
  }

  /** Moves the launch's robots to another world. If they do not fit there, nothing changes. */
  async changeWorld(world: World): Promise<void> {
    const listed = world.population?.robots ?? [];
    const starters = this.#launched.map(({ name, slot }) => ({
      ...listed.find((member) => member.name === name),
      name,
      robot: slot.robot,
    }));
    const starts = await refusing('failed', () => findStarts(world, starters));
    await this.clear();
    this.#stage.world = world;
    this.#addProps();
    this.#launched.forEach((robot, i) => this.#stage.add(robot).enter(world, starts[i]));
  }

  #addProps(): void {
    const stage = this.#stage;
    for (const prop of stage.world.population?.props ?? [])
      if (!stage.entities.has(prop.name)) stage.addProp(prop);
  }

  /** The name of one that was there from the start stays taken, since a reset brings it back. */
  #isTaken(name: string): boolean {
    const first = [...this.#launched, ...(this.#stage.world.population?.props ?? [])];
    return this.#stage.entities.has(name) || first.some((one) => one.name === name);
  }

  #nameFor({ name = '', allowRenaming = false }: SpawnRequest, usual: string): string {
    const wanted = name || usual;
    if (!NAME.test(wanted)) {
      throw new SimError(
        'name_invalid',
        `"${wanted}" cannot name an entity.`,
        'Use letters, digits and underscores, with no digit first.',
      );
    }
    let free = wanted;
    for (let number = 2; allowRenaming && this.#isTaken(free); number++)
      free = `${wanted}_${number}`;
    if (!this.#isTaken(free)) return free;
    throw new SimError(
      'name_taken',
      `The name "${wanted}" is taken.`,
      'Give another, or allow renaming.',
    );
  }

  async #slotFor(request: SpawnRequest): Promise<RobotSlot> {
    const file = (request.uri ?? '').replace(/^file:\/\//, '');
    const robot = await refusing(
      /\.ya?ml$/i.test(file) && !existsSync(resolveUserPath(file)) ? 'no_resource' : 'parse_error',
      () => loadNodeRobot({ config_file: file }),
    );
    const name = this.#nameFor(request, request.allowRenaming ? 'robot' : robot.name);
    const outer = splitNodeName(this.#context.name).namespace;
    const namespace = await refusing('namespace_invalid', () =>
      joinNamespaces(outer, request.namespace || name),
    );
    if (
      [...this.#launched, ...this.#stage.robots].some(({ slot }) => slot.namespace === namespace)
    ) {
      throw new SimError(
        'namespace_invalid',
        `Another robot has the namespace ${namespace}.`,
        'Give another.',
      );
    }
    return { name, namespace, robot, sensors: robot.sensors };
  }

  async #spawnRobot(request: SpawnRequest): Promise<string> {
    const stage = this.#stage;
    const { world, crowd } = stage;
    if (stage.robots.length >= MAX_ROBOTS) {
      throw new SimError('failed', `A world holds ${MAX_ROBOTS} robots.`, 'Delete some first.');
    }
    const slot = await this.#slotFor(request);
    const { robot } = slot;
    const { loadRobotNodes } = await import('./spawned-robot.js');
    const startNodes = await refusing('failed', () => loadRobotNodes(this.#context, slot));
    if (request.pose) checkRobotPose(world, crowd, robot, request.pose);
    const isTaken = (_: unknown, pose: Pose2D): boolean =>
      !!crowd.overlapped(sharedRobotShape(robot), { ...pose, z: 0 });
    const freePlace = (): Pose2D =>
      spreadStarts(world, chooseSpawn(world, robot, robot.height), [robot], isTaken)[0];
    const { x, y, yaw } = request.pose ?? (await refusing('invalid_pose', freePlace));
    const entity = stage.addRobot(slot, { x, y, yaw });
    const nodes: RunningNode[] = await startNodes();
    const faults = followWorldFaults(this.#context, { stage, cast: this, robot: entity });
    this.#spawned.set(entity, async () => {
      faults.close();
      entity.close();
      await Promise.all(nodes.map((node) => node.stop()));
    });
    return entity.name;
  }
}
