import { type Pose2D, wrapAngle } from '../../math/pose.js';
import { type Gait, Itinerary, type Leg, type Motion } from './itinerary.js';

export interface TimedPose extends Readonly<Pose2D> {
  /** Seconds from the beginning of a lap. */
  readonly time: number;
}

/**
 * Reaches each pose at its time, moving and turning evenly, as a Gazebo actor does. It jumps
 * between two poses of one time, and from the last to the first.
 * @param points At least one, in the order of their times.
 */
export function trajectoryMotion(
  points: readonly TimedPose[],
  loops: boolean,
  gait: Gait,
  firstVisit = 0,
): Motion {
  const [first, last] = [points[0], points[points.length - 1]];
  const before = (stage: number): TimedPose => points[stage - 1] ?? { ...first, time: 0 };
  const distance = (a: Pose2D, b: Pose2D): number => Math.hypot(a.x - b.x, a.y - b.y);

  function plan(from: Readonly<Pose2D>, next = firstVisit % points.length): Itinerary {
    const legs: Leg[] = [];
    let begins = 0;
    const addLeg = (start: Pose2D, stage: number, share = 1): void => {
      const { x, y, yaw } = start;
      const to = points[stage];
      const seconds = share * (to.time - before(stage).time);
      if (!(seconds > 0)) return;
      const [vx, vy, spin] = [to.x - x, to.y - y, wrapAngle(to.yaw - yaw)].map((d) => d / seconds);
      const activity = vx || vy || spin ? 'moving' : 'waiting';
      legs.push({ begins, x, y, yaw, vx, vy, curve: 0, spin, activity, waypoint: stage, stage });
      begins += seconds;
    };
    const addFrom = (stage: number): void => {
      for (let i = stage; i < points.length; i++) addLeg(before(i), i);
    };
    // A body that is taken up on the way has only the rest of that leg to go.
    const whole = distance(before(next), points[next]);
    addLeg(from, next, whole > 0 ? distance(from, points[next]) / whole : 1);
    addFrom(next + 1);
    if (loops && last.time > 0) {
      addFrom(0);
      return new Itinerary(legs, begins, last.time);
    }
    const stage = points.length - 1;
    const rest = { ...last, begins, vx: 0, vy: 0, curve: 0, spin: 0, waypoint: stage, stage };
    return new Itinerary([...legs, { ...rest, activity: 'done' }], Infinity, 0);
  }
  return { gait, start: { x: first.x, y: first.y, yaw: first.yaw }, plan };
}
