import { InputError } from '../../core/errors.js';
import { planarPose, size } from '../../core/schema.js';
import { NoiseStream } from '../../math/noise.js';
import type { Pose2D } from '../../math/pose.js';
import { widen } from '../../world/bounds.js';
import { FloorFlood, type Spot } from '../../world/floor-flood.js';
import { faultBlock } from './fields.js';
import { defineFault, type WorldTarget } from './kind.js';

const schema = faultBlock('kidnap', 'The robot is carried off, and its odometry notices nothing.', {
  pose: planarPose
    .optional()
    .describe('Where to, in the world. Unset, a free place that the seed picks.'),
  distance: size.default(2).describe('Metres that such a place lies away, at the least.'),
});
/** Metres between the robot's edge and a wall, where it is put down. */
const GAP = 0.1;
/** Metres between the places that are considered, and how many of them, nearest first. */
const STEP = 0.25;
const MAX_SPOTS = 100_000;

/** Only where it could have driven: a free cell of a map may lie outdoors, or inside a crate. */
function roomySpots(
  { world, model: { radius, height }, body }: WorldTarget,
  distance: number,
): Spot[] {
  const flood = new FloorFlood(world, body, {
    height,
    halfWidth: radius,
    wallRange: radius + 2 * GAP,
    step: STEP,
  });
  const { minX, minY, maxX, maxY } = widen(world.bounds, world.room || world.grid ? 0 : distance);
  const spots: Spot[] = [];
  for (let i = 0, spot; i < MAX_SPOTS && (spot = flood.at(i)); i++) {
    const { x, y, clearance } = spot;
    const inWorld = x >= minX && x <= maxX && y >= minY && y <= maxY;
    if (inWorld && clearance >= radius + GAP && Math.hypot(x - body.x, y - body.y) >= distance)
      spots.push(spot);
  }
  return spots;
}

function freePlace(target: WorldTarget, distance: number, noise: NoiseStream): Pose2D {
  const { broadphase, body } = target;
  const spots = roomySpots(target, distance);
  const yaw = noise.symmetric(Math.PI);
  while (spots.length > 0) {
    const [{ x, y }] = spots.splice(Math.floor(noise.uniform() * spots.length), 1);
    if (!broadphase.overlapped(body.shape, { x, y, z: body.z, yaw }, body.group, body))
      return { x, y, yaw };
  }
  throw new InputError(
    `There is no free place at least ${distance} m away.`,
    'Give a smaller distance, or a pose.',
  );
}

export const kidnap = defineFault(schema, {
  describe: (fault) =>
    `the robot is carried ${fault.pose ? `to (${fault.pose.join(', ')})` : `at least ${fault.distance} m away`}`,
  check({ pose }, { vehicle }) {
    if (vehicle && !pose) throw new InputError('No place is chosen for a vehicle.', 'Give a pose.');
  },
  world(active, target) {
    const { pose, distance, duration } = active.fault;
    const { x, y, yaw } = target.body;
    const put = (place: Pose2D): void => {
      target.place(place);
      const numbers = [place.x, place.y, place.yaw].map((value) => value.toFixed(2));
      target.log.info(`${target.name} was put down at (${numbers.join(', ')}).`);
    };
    put(
      pose ? { x: pose[0], y: pose[1], yaw: pose[2] } : freePlace(target, distance, active.noise()),
    );
    return (wasReset) => void (duration !== undefined && !wasReset && put({ x, y, yaw }));
  },
  // It is over at once, but no reader of the list may miss it.
  listedFor: 1,
});
