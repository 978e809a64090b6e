import { InputError } from '../../core/errors.js';
import { between } from '../../core/schema.js';
import { composePoses, type Pose2D, type Pose3D } from '../../math/pose.js';
import { meshShape } from '../../world/body-shapes.js';
import { distanceToWalls } from '../../world/clearance.js';
import { obstaclesFor } from '../../world/obstacles.js';
import { faultBlock, name } from './fields.js';
import { defineFault, type WorldTarget } from './kind.js';

const schema = faultBlock('obstacle', "An obstacle is dropped in the robot's path.", {
  distance: between(0, 100)
    .default(1)
    .describe("Metres from the robot's centre straight ahead to the obstacle's."),
  shape: name.default('box:0.5,0.5,0.5').describe('Anything that can be spawned, but for a robot.'),
});
/** Metres between the places that are tried, and how many are tried to each side. */
const STEP = 0.05;
const TRIES = 100;

function poseAhead(pose: Readonly<Pose2D>, x: number): Pose2D {
  const local = { x, y: 0, yaw: 0 };
  return composePoses(pose, local, { ...local });
}

/** Metres ahead, up to `most`, at which the line that the robot faces along meets a wall. */
function runAhead({ world, model, body }: WorldTarget, most: number): number {
  const { walls } = obstaclesFor(world, model);
  for (let run = 0; run < most;) {
    const { x, y } = poseAhead(body, run);
    const gap = distanceToWalls(walls, x, y);
    if (gap < STEP / 10) return run;
    run += gap;
  }
  return most;
}

export const obstacle = defineFault(schema, {
  describe: (fault) => `${fault.shape} is dropped ${fault.distance} m ahead`,
  /**
   * It lands on the floor, square to the robot. It may reach into a wall, so that it can block a
   * corridor, but it moves along the line so as to be neither behind a wall nor on a robot.
   */
  async world({ fault: { shape: uri, distance } }, target) {
    const { body, broadphase, log } = target;
    const loaded = await target.loadObstacle(uri);
    const shape = meshShape(loaded.mesh);
    const poseAt = (ahead: number): Pose3D => ({
      ...poseAhead(body, ahead),
      z: -shape.bottom,
      roll: 0,
      pitch: 0,
    });
    const run = runAhead(target, distance + TRIES * STEP);
    const wanted = Math.min(distance, run);
    const ahead = Array.from({ length: TRIES }, (_, i) => [wanted + i * STEP, wanted - i * STEP])
      .flat()
      .find(
        (one) => one > 0 && one <= run && !broadphase.overlapped(shape, poseAt(one), body.group),
      );
    if (ahead === undefined)
      throw new InputError('There is no room ahead of the robot.', 'Give a smaller shape.');

    const [dropped, remove] = await loaded.spawn('dropped', poseAt(ahead));
    const news = `${dropped} lies ${ahead.toFixed(2)} m ahead of ${target.name}`;
    if (ahead === distance) log.info(`${news}.`);
    else
      log.warn(
        `${news}, since ${distance} m is ${run < distance ? 'behind a wall' : 'on a robot'}.`,
      );
    return remove;
  },
});
