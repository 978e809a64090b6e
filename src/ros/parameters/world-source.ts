// Where a node's world comes from: its own parameters, or sim_world's latched topic.
import { existsSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { findMap } from '../../formats/robot/find-file.js';
import { loadWorld } from '../../formats/world/load-world.js';
import type { Pose2D, Start } from '../../math/pose.js';
import type { RobotModel } from '../../model/robot.js';
import { parameter, type ParametersOf, type ParameterSpec } from '../../runtime/parameters.js';
import { DEFAULT_ROOM, isBuiltinName, type RoomOptions } from '../../world/builtin.js';
import { obstaclesFor } from '../../world/obstacles.js';
import type { Scene } from '../../world/scene.js';
import { checkSpawn, chooseSpawn } from '../../world/spawn.js';
import type { WorldModel } from '../../world/world.js';

function roomMetres(what: string, bounds = { min: -1e7, max: 1e7 }): ParameterSpec<'double'> {
  return parameter('double', NaN, `${what}, in metres. Unset, the robot file's.`, bounds);
}

export const WORLD_PARAMETERS = {
  world: parameter(
    'string',
    '',
    "A built-in name, or a map, mesh, SDF or world file. Empty means the robot file's.",
  ),
  world_map: parameter('string', '', "linorobot2's name for a world that is a map."),
  map_width: roomMetres("A built-in room's size along x", { min: 0.1, max: 10_000 }),
  map_height: roomMetres('Its size along y', { min: 0.1, max: 10_000 }),
  wall_obstacle: parameter('bool', true, 'False takes the free wall out of the wall world.'),
  wall_x1: roomMetres("The x of that wall's first end"),
  wall_y1: roomMetres('The y of that end'),
  wall_x2: roomMetres('The x of its other end'),
  wall_y2: roomMetres('The y of that end'),
  walls: parameter('double_array', [], 'Extra walls, as x1, y1, x2, y2 for each, in metres.'),
  wall_height: parameter('double', NaN, "Of a map's or a room's walls, in metres.", {
    min: 0.01,
    max: 1000,
  }),
  unknown_is_solid: parameter('bool', false, "Treat a map's unknown cells as walls."),
  allow_missing: parameter('bool', false, 'Leave out the models and meshes that the world lacks.'),
};

export const START_PARAMETERS = {
  x: parameter('double', NaN, 'Where the robot starts, in metres. Unset, a safe place is chosen.'),
  y: parameter('double', NaN, 'Where the robot starts, in metres.'),
  yaw: parameter('double', NaN, 'Its heading there, in radians.'),
  world_start: parameter('double_array', [], "linorobot2's name for x, y and yaw together."),
};

export const SIM_WORLD_PARAMETERS = {
  use_sim_world: parameter('bool', false, "Take the world from sim_world's topic instead."),
};

type WorldParameters = ParametersOf<typeof WORLD_PARAMETERS>;
type StartParameters = ParametersOf<typeof START_PARAMETERS>;

/** ROS has no empty lists, so linorobot2 writes one as [0.0]. */
export function readList(values: readonly number[]): readonly number[] {
  return values.length === 1 && values[0] === 0 ? [] : values;
}

function unlessUnset(value: number, otherwise: number): number {
  return Number.isNaN(value) ? otherwise : value;
}

/** The world that the parameters name, or '' for the robot file's. */
export function namedWorld(
  { world = '', world_map: map = '' }: Partial<Pick<WorldParameters, 'world' | 'world_map'>>,
  { world: filed, file }: RobotModel,
): string {
  if (map) return [resolveUserPath(map), findMap(map, file)].find(existsSync) ?? map;
  if ((world || filed.source) !== 'map') return world;
  if (filed.source !== 'map' && !isBuiltinName(filed.source)) return '';
  throw new InputError(
    'The world is "map", but no map is named.',
    'Add world_map:=FILE.yaml, or "world_map" in the robot file.',
    world ? undefined : filed.namedAt,
  );
}

export function readRoom(parameters: WorldParameters, filed: RoomOptions): RoomOptions {
  const { wall_x1: x1, wall_y1: y1, wall_x2: x2, wall_y2: y2 } = parameters;
  const given = [x1, y1, x2, y2];
  const usual = filed.obstacle ?? (given.every(Number.isNaN) ? null : DEFAULT_ROOM.obstacle);
  const ends = usual?.map((value, i) => unlessUnset(given[i], value));
  return {
    width: unlessUnset(parameters.map_width, filed.width),
    height: unlessUnset(parameters.map_height, filed.height),
    obstacle: ends && parameters.wall_obstacle ? [ends[0], ends[1], ends[2], ends[3]] : null,
  };
}

export function loadOwnWorld(parameters: WorldParameters, robot: RobotModel): Promise<WorldModel> {
  const { world: filed } = robot;
  const named = namedWorld(parameters, robot);
  return loadWorld(named || filed.source, {
    room: readRoom(parameters, filed.room),
    extraWalls: [...filed.extraWalls, ...readList(parameters.walls)],
    wallHeight: parameters.wall_height || undefined,
    unknownIsSolid: parameters.unknown_is_solid,
    allowMissing: parameters.allow_missing,
    namedAt: named ? undefined : filed.namedAt,
  });
}

/** Each part is NaN unless it is given. */
export function givenStart({ x, y, yaw, world_start: start }: StartParameters): Pose2D {
  const together = readList(start);
  if (together.length === 0) return { x, y, yaw };
  if (together.length !== 3) {
    throw new InputError(
      `"world_start" must be three numbers, but is [${together.join(', ')}].`,
      'Give x, y and yaw.',
    );
  }
  return {
    x: unlessUnset(x, together[0]),
    y: unlessUnset(y, together[1]),
    yaw: unlessUnset(yaw, together[2]),
  };
}

/** A world that a node has loaded itself, and its robot's place there. */
export interface OwnPlacement {
  /** What rays hit. */
  readonly scene: WorldModel;
  /** What stops the robot. */
  readonly obstacles: Scene;
  readonly start: Readonly<Pose2D>;
}

/**
 * The start that the parameters or the robot file ask for, checked. Undefined if they ask for none.
 * @param listed The start that the world's file gives this robot.
 */
export function chosenStart(
  parameters: WorldParameters & StartParameters,
  robot: RobotModel,
  world: WorldModel,
  listed?: Readonly<Pose2D>,
): Readonly<Pose2D> | undefined {
  const { x, y, yaw } = givenStart(parameters);
  const position = Number.isNaN(x) && Number.isNaN(y) ? undefined : { x, y };
  if (position && Number.isNaN(x + y) && !world.room) {
    throw new InputError('A start in this world needs both x and y.', 'Give both, or neither.');
  }
  // The file's start is a place in the file's world, and means nothing in another. But linorobot2's
  // world_map only says where the file's own map is.
  const isOwnMap = parameters.world_map !== '' && !isBuiltinName(robot.world.source);
  const filed = namedWorld(parameters, robot) && !isOwnMap ? undefined : robot.world.start;
  const place = position ? { x: x || 0, y: y || 0, yaw: 0 } : filed;
  if (!place && Number.isNaN(yaw)) return undefined;
  const found = place ?? listed ?? world.start ?? chooseSpawn(world, robot, robot.height);
  const start = { ...found, yaw: Number.isNaN(yaw) ? found.yaw : yaw };
  checkSpawn(
    world,
    start,
    robot,
    place && !position ? { file: robot.file } : undefined,
    robot.height,
  );
  return start;
}

/** Loads the world, and checks the start pose that was given or else chooses one. */
export async function loadPlacement(
  parameters: WorldParameters & StartParameters,
  robot: RobotModel,
): Promise<OwnPlacement> {
  const scene = await loadOwnWorld(parameters, robot);
  const start = chosenStart(parameters, robot, scene) ?? chooseSpawn(scene, robot, robot.height);
  return { scene, obstacles: obstaclesFor(scene, robot), start };
}

export function describeStart({ x, y, z, yaw }: Start): string {
  const [east, north, heading] = [x, y, yaw].map((value) => Number(value.toFixed(3)));
  return `x:=${east} y:=${north}${z ? ` z:=${Number(z.toFixed(3))}` : ''} yaw:=${heading}`;
}
