// What sim_world does for the fault `obstacle`.
import { loadProp } from '../../formats/world/load-prop.js';
import { InputError } from '../../core/errors.js';
import { composePoses, type Pose2D } from '../../math/pose.js';
import { meshShape } from '../../world/body-shapes.js';
import { distanceToWalls } from '../../world/clearance.js';
import { obstaclesFor } from '../../world/obstacles.js';
import type { Obstacle } from './obstacle.js';
import type { Scene, Undo } from './world-faults.js';

/** Metres between the places that are tried, and how many are tried to each side. */
const STEP = 0.05;
const TRIES = 100;

function poseAhead(pose: Pose2D, x: number): Pose2D {
  const local = { x, y: 0, yaw: 0 };
  return composePoses(pose, local, { ...local });
}

/** Metres ahead, up to `most`, at which the line that the robot faces along meets a wall. */
function runAhead({ stage, robot: { slot, pose } }: Scene, most: number): number {
  const { walls } = obstaclesFor(stage.world, slot.robot);
  for (let run = 0; run < most;) {
    const { x, y } = poseAhead(pose, run);
    const gap = distanceToWalls(walls, x, y);
    if (gap < STEP / 10) return run;
    run += gap;
  }
  return most;
}

/**
 * It lands on the floor, square to the robot. It may reach into a wall, so that it can block a
 * corridor, but it moves along the line so as to be neither behind a wall nor on a robot.
 */
export async function dropObstacle(
  scene: Scene,
  { shape: uri, distance }: Obstacle,
): Promise<Undo> {
  const { stage, cast, robot, log } = scene;
  const prop = await loadProp({ uri });
  const shape = meshShape(prop.tilt?.upright ?? prop.mesh);
  const poseAt = (ahead: number): typeof robot.pose => ({
    ...robot.pose,
    ...poseAhead(robot.pose, ahead),
    z: -shape.bottom,
  });
  const run = runAhead(scene, distance + TRIES * STEP);
  const wanted = Math.min(distance, run);
  const ahead = Array.from({ length: TRIES }, (_, i) => [wanted + i * STEP, wanted - i * STEP])
    .flat()
    .find((one) => one > 0 && one <= run && !stage.crowd.overlapped(shape, poseAt(one)));
  if (ahead === undefined)
    throw new InputError('There is no room ahead of the robot.', 'Give a smaller shape.');
  const request = { uri, name: 'dropped', allowRenaming: true, pose: poseAt(ahead) };
  const entity = cast.find(await cast.spawn(request));
  const news = `${entity.name} lies ${ahead.toFixed(2)} m ahead of ${robot.name}`;
  if (ahead === distance) log.info(`${news}.`);
  else
    log.warn(`${news}, since ${distance} m is ${run < distance ? 'behind a wall' : 'on a robot'}.`);
  return async () => {
    if (stage.entities.get(entity.name) === entity) await cast.delete(entity);
  };
}
