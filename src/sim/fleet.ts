// Which robots a simulation starts with, and where.
import { InputError } from '../core/errors.js';
import { ORIGIN, type Pose2D, type Start } from '../math/pose.js';
import type { RobotModel } from '../model/robot.js';
import { Body } from '../world/bodies.js';
import { meshShape, sharedRobotShape } from '../world/body-shapes.js';
import { Broadphase } from '../world/broadphase.js';
import { spreadStarts } from '../world/fleet-starts.js';
import type { FleetMember } from '../world/population.js';
import { isOnSlope } from '../world/slopes.js';
import { checkSpawn, chooseSpawn } from '../world/spawn.js';
import { listVehicleStarts, withHeight } from '../world/vehicle-space.js';
import type { WorldModel } from '../world/world.js';

/** The name of a robot that is alone, and so needs no namespace. */
export const LONE_ROBOT = 'robot';

/**
 * The robots that have a namespace of their own, or undefined for one robot that needs none.
 * @param count Negative for as many as are listed.
 */
export function completeFleet(
  listed: readonly FleetMember[],
  count: number,
): readonly FleetMember[] | undefined {
  if (listed.length === 0 && (count < 0 || count === 1)) return undefined;
  if (count < 0) return listed;
  const fleet = listed.slice(0, count);
  const taken = new Set(fleet.map(({ name }) => name));
  for (let number = fleet.length + 1; fleet.length < count; number++) {
    if (!taken.has(`robot${number}`)) fleet.push({ name: `robot${number}` });
  }
  return fleet;
}

export interface Starter extends Pick<FleetMember, 'name' | 'start' | 'namedAt'> {
  readonly robot: RobotModel;
}

function chooseStart(world: WorldModel, robot: RobotModel): Readonly<Pose2D> {
  const usual = world.start ?? ORIGIN;
  return isOnSlope(world, usual, robot) ? usual : chooseSpawn(world, robot, robot.height);
}

/** Checks the starts that are given, and finds the others. The first robot's is the usual one. */
export function findStarts(world: WorldModel, starters: readonly Starter[]): Start[] {
  const broadphase = new Broadphase();
  const { table } = broadphase;
  for (const { mesh, pose } of world.population?.obstacles ?? [])
    table.add(new Body(table, meshShape(mesh)), pose);
  const isTaken = (robot: RobotModel, pose: Start): boolean =>
    broadphase.overlapped(sharedRobotShape(robot), { ...pose, z: pose.z ?? 0 }) !== undefined;
  const take = (robot: RobotModel, pose: Start): Start => {
    table.add(new Body(table, sharedRobotShape(robot)), { ...pose, z: pose.z ?? 0 });
    return pose;
  };

  const starts = starters.map(({ name, robot, start: given, namedAt }) => {
    if (!given) return undefined;
    const { x, y, yaw } = given;
    const start = robot.vehicle ? withHeight(world, robot.vehicle, given) : { x, y, yaw };
    if (robot.vehicle || !isOnSlope(world, start, robot))
      checkSpawn(world, start, robot, namedAt, robot.height);
    if (!isTaken(robot, start)) return take(robot, start);
    throw new InputError(
      `${name} would start inside another body, at (${start.x}, ${start.y}).`,
      'Move one of them.',
      namedAt,
    );
  });
  const places = new Map<RobotModel, Iterator<Start, never>>();
  for (const [i, { robot }] of starters.entries()) {
    if (starts[i] || !robot.vehicle) continue;
    const free =
      places.get(robot) ?? listVehicleStarts(world, robot.vehicle, (pose) => isTaken(robot, pose));
    places.set(robot, free);
    starts[i] = take(robot, free.next().value);
  }
  const first = starts.indexOf(undefined);
  if (first < 0) return starts.filter((start) => start !== undefined);
  const { robot } = starters[first];
  const leader = starters.findIndex((starter) => !starter.robot.vehicle);
  const from = starts[leader] ?? chooseStart(world, robot);
  if (first === leader && !isTaken(robot, from)) starts[leader] = take(robot, from);
  const homeless = starters.filter((_, i) => !starts[i]).map((starter) => starter.robot);
  const found = homeless.length > 0 ? spreadStarts(world, from, homeless, isTaken) : [];
  let next = 0;
  return starts.map((start) => start ?? found[next++]);
}
