// What sim_world does for the fault `kidnap`.
import { InputError } from '../../core/errors.js';
import type { NoiseStream } from '../../math/noise.js';
import type { Pose2D } from '../../math/pose.js';
import { widen } from '../../world/bounds.js';
import { FloorFlood, type Spot } from '../../world/floor-flood.js';
import { sharedRobotShape } from '../../../nodes/sim_world/robot-entity.js';
import type { ActiveFault } from './active-faults.js';
import type { Kidnap } from './kidnap.js';
import type { Scene, Undo } from './world-faults.js';

/** Metres between the robot's edge and a wall, where it is put down. */
const GAP = 0.1;
/** Metres between the places that are considered, and how many of them, nearest first. */
const STEP = 0.25;
const MAX_SPOTS = 100_000;

/** Only where it could have driven: a free cell of a map may lie outdoors, or inside a crate. */
function roomySpots({ stage: { world }, robot: { slot, pose } }: Scene, distance: number): Spot[] {
  const { radius, height } = slot.robot;
  const options = { height, halfWidth: radius, lookout: radius + 2 * GAP, step: STEP };
  const flood = new FloorFlood(world, pose, options);
  const { minX, minY, maxX, maxY } = widen(world.bounds, world.room || world.grid ? 0 : distance);
  const spots: Spot[] = [];
  for (let i = 0, spot; i < MAX_SPOTS && (spot = flood.at(i)); i++) {
    const { x, y, clearance } = spot;
    const inWorld = x >= minX && x <= maxX && y >= minY && y <= maxY;
    if (inWorld && clearance >= radius + GAP && Math.hypot(x - pose.x, y - pose.y) >= distance)
      spots.push(spot);
  }
  return spots;
}

function freePlace(scene: Scene, distance: number, noise: NoiseStream): Pose2D {
  const { stage, robot } = scene;
  const spots = roomySpots(scene, distance);
  const yaw = noise.symmetric(Math.PI);
  while (spots.length > 0) {
    const [{ x, y }] = spots.splice(Math.floor(noise.uniform() * spots.length), 1);
    if (
      !stage.crowd.overlapped(sharedRobotShape(robot.slot.robot), { x, y, z: 0, yaw }, robot.body)
    )
      return { x, y, yaw };
  }
  throw new InputError(
    `There is no free place at least ${distance} m away.`,
    'Give a smaller distance, or a pose.',
  );
}

export function carryOff(scene: Scene, active: ActiveFault<Kidnap>): Undo {
  const { robot, stage, log } = scene;
  const { pose, distance, duration } = active.fault;
  const put = (place: Pose2D): void => {
    robot.setState({ pose: { ...place, z: 0, roll: 0, pitch: 0 } });
    const numbers = [place.x, place.y, place.yaw].map((value) => value.toFixed(2));
    log.info(`${robot.name} was put down at (${numbers.join(', ')}).`);
  };
  const origin = robot.pose;
  put(pose ? { x: pose[0], y: pose[1], yaw: pose[2] } : freePlace(scene, distance, active.noise()));
  return (wasReset) => {
    if (duration !== undefined && !wasReset && stage.entities.has(robot.name)) put(origin);
  };
}
