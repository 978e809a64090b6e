import { describeLocation } from '../../core/errors.js';
import type { Pose2D } from '../../math/pose.js';
import { boxOfMeshes } from '../bounds.js';
import { DEFAULT_HEIGHT, obstaclesFor, STEP_OVER } from '../obstacles.js';
import type { WorldModel } from '../world.js';
import { followLeg, type Itinerary, Moment } from './itinerary.js';

/** Radians of an arc for each chord that stands for it. */
const CHORD = Math.PI / 32;
/** Pairs of a chord and a wall. Beyond this many, loading would be slow, and the check ends. */
const MAX_PAIRS = 2e8;

/** The path of a body's origin, as the corners of a line. It leaves out a leg that never ends. */
function traceRoute({ legs, ends }: Itinerary): Pose2D[] {
  const trace: Pose2D[] = [legs[0]];
  legs.forEach((leg, i) => {
    const seconds = (legs[i + 1]?.begins ?? ends) - leg.begins;
    if (seconds === Infinity || (leg.vx === 0 && leg.vy === 0)) return;
    const chords = Math.ceil(Math.abs(leg.curve * seconds) / CHORD) || 1;
    for (let chord = 1; chord <= chords; chord++) {
      const at = Object.assign(new Moment(), { time: leg.begins + (seconds * chord) / chords });
      followLeg(leg, at);
      trace.push(at);
    }
  });
  return trace;
}

function firstCrossing(trace: readonly Pose2D[], walls: Float64Array): number[] | undefined {
  for (let corner = 1; corner < trace.length; corner++) {
    const { x, y } = trace[corner - 1];
    const [east, north] = [trace[corner].x - x, trace[corner].y - y];
    let first = Infinity;
    for (let i = 0; i < walls.length; i += 4) {
      const toX = walls[i] - x;
      const toY = walls[i + 1] - y;
      const alongX = walls[i + 2] - walls[i];
      const alongY = walls[i + 3] - walls[i + 1];
      const cross = east * alongY - north * alongX;
      const ofWall = (toX * north - toY * east) / cross;
      if (!(ofWall >= 0 && ofWall <= 1)) continue;
      const ofChord = (toX * alongY - toY * alongX) / cross;
      if (ofChord >= 0 && ofChord < first) first = ofChord;
    }
    if (first <= 1) return [x + first * east, y + first * north];
  }
  return undefined;
}

/** Of routes that lead through a wall or a fixed object, since neither stops an obstacle. */
export function routeWarnings(world: WorldModel): string[] {
  const warnings: string[] = [];
  let pairs = 0;
  for (const { name, mesh, pose, motion, namedAt } of world.population?.obstacles ?? []) {
    if (!motion) continue;
    const bottom = pose.z + boxOfMeshes([mesh]).minZ;
    if (bottom >= world.wallHeight) continue;
    const { walls } =
      bottom > 2 * STEP_OVER ? world : obstaclesFor(world, { height: DEFAULT_HEIGHT });
    const trace = traceRoute(motion.plan(pose));
    const where = namedAt ? `${describeLocation(namedAt)}: ` : '';
    pairs += (trace.length * walls.length) / 4;
    if (pairs > MAX_PAIRS)
      return [...warnings, `${where}From ${name} on, routes are too many to check against walls.`];
    const crossing = firstCrossing(trace, walls)?.map((part) => +part.toFixed(2));
    if (!crossing) continue;
    warnings.push(
      `${where}The route of ${name} crosses a wall or an object at (${crossing.join(', ')}), and it will pass through. Add a point that leads round.`,
    );
  }
  return warnings;
}
