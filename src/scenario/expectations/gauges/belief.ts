// Where a robot takes itself to be, and where its frames lie in the world.
import { BASE_FRAME, ODOM_FRAME } from '../../../ros/parameters/common.js';
import { ORIGIN, type Pose2D } from '../../../math/pose.js';
import type { Place } from '../../place.js';
import type { Arena, ArenaRobot } from '../../run/arena.js';
import { type Fix, followTree } from './transform-tree.js';

export const MAP_FRAME = 'map';

/** Where an expectation has said that a robot's map frame lies. */
export const mapOrigins = new WeakMap<ArenaRobot, Readonly<Pose2D>>();

/** Call it as the scenario begins. */
export function odometryOrigin(
  origin: Place,
  { truth }: ArenaRobot,
  arena: Arena,
): Readonly<Pose2D> {
  if (origin === 'world') return ORIGIN;
  return origin === 'start' ? { x: truth.x, y: truth.y, yaw: truth.yaw } : arena.poseOf(origin);
}

/** Returns the function that finds a robot in a frame, which may carry its prefix or not. */
export function locator(robot: ArenaRobot, arena: Arena, frame: string): (out: Fix) => boolean {
  const tree = followTree(robot, arena);
  const { framePrefix } = robot;
  const [base, tops] = [framePrefix + BASE_FRAME, [framePrefix + frame, frame]];
  for (const wanted of [base, framePrefix + ODOM_FRAME]) tree.want(wanted);
  return (out) => tree.locate(base, tops, out);
}
