import { quaternionYaw } from '../../src/math/pose.js';
import type { MessageTypes } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { LATCHED } from '../../src/runtime/transport.js';
import type { Body, Crowd } from '../../src/world/crowd.js';
import { driftMotion } from '../../src/world/motion/drift.js';
import { Follower, type FollowerState } from '../../src/world/motion/follower.js';
import { type Motion, USUAL_GAIT } from '../../src/world/motion/itinerary.js';
import { MAX_WAYPOINTS, type Waypoint, waypointMotion } from '../../src/world/motion/waypoints.js';
import type { Prop } from '../../src/world/population.js';
import { WORLD_FRAME } from '../../src/ros/parameters/common.js';
import type { ObstacleProgress, Steering } from './steering.js';

type Path = MessageTypes['nav_msgs/msg/Path'];

const [OK, WARN] = [0, 1];
/** Metres from the origin. */
const MAX_COORDINATE = 1e7;
/** Nav2's map is the world, unless a SLAM made it. */
const FRAMES = ['', WORLD_FRAME, 'map'];

function findRouteFlaw({ header, poses }: Path): string | undefined {
  if (!FRAMES.includes(header.frame_id))
    return `it is in the frame "${header.frame_id}". Give it in "${WORLD_FRAME}" or "map"`;
  if (poses.length > MAX_WAYPOINTS) return `it has over ${MAX_WAYPOINTS} poses`;
  const bad = poses.findIndex(
    ({ pose: { position, orientation } }) =>
      !(Math.hypot(position.x, position.y, quaternionYaw(orientation)) <= MAX_COORDINATE),
  );
  return bad < 0 ? undefined : `its pose ${bad} is not finite`;
}

/** Only the last orientation counts, and not the default one, which says nothing. */
function readWaypoints({ poses }: Path): Waypoint[] {
  return poses.map(({ pose: { position, orientation } }, i) => ({
    x: position.x,
    y: position.y,
    yaw: i === poses.length - 1 && orientation.z !== 0 ? quaternionYaw(orientation) : undefined,
  }));
}

/** Follows the obstacle's own motion, until it is sent a route or given a twist. */
export function steerObstacle(
  context: NodeContext,
  crowd: Crowd,
  { name, motion, gait = motion?.gait ?? USUAL_GAIT }: Prop,
  owner: { readonly body: Body },
): Steering {
  const follower = new Follower(crowd);
  const status = context.publisher(
    `${name}/status`,
    'diagnostic_msgs/msg/DiagnosticStatus',
    LATCHED,
  );
  let drift: Motion | undefined;
  let given: Pick<ObstacleProgress, 'route' | 'twist'> = {};
  let toldState: FollowerState | undefined;
  let toldWaypoint = -1;

  const report = (): void => {
    const { state, waypoint } = follower;
    if (state === toldState && waypoint === toldWaypoint) return;
    [toldState, toldWaypoint] = [state, waypoint];
    const values = [{ key: 'waypoint', value: String(waypoint) }];
    const level = state === 'blocked' ? WARN : OK;
    status.publish({ level, name, message: state, hardware_id: '', values });
  };
  const follow = (body: Body, next: Motion | undefined, from: typeof given = {}): void => {
    given = from;
    follower.follow(body, next);
    report();
  };
  const takeRoute = (path: Path): void => {
    const fault = findRouteFlaw(path);
    if (fault) return context.log.warn(`${name} does not take the route, since ${fault}.`);
    const points = readWaypoints(path);
    // Every route is answered, even if the status is as it was.
    toldState = undefined;
    follow(owner.body, points.length > 0 ? waypointMotion(points, 'once', gait) : undefined, {
      route: points,
    });
  };
  const endpoints = [
    status,
    context.subscribe(`${name}/route`, 'nav_msgs/msg/Path', takeRoute),
    context.subscribe(`${name}/stop`, 'std_msgs/msg/Bool', ({ data }) => {
      follower.hold(data);
      report();
    }),
  ];

  return {
    twist: follower.twist,
    step(body, dt) {
      follower.step(body, dt);
      report();
    },
    restart: (body) => follow(body, motion),
    rejoin(body) {
      follower.rejoin(body);
      report();
    },
    setTwist(body, twist) {
      const moves = twist.vx !== 0 || twist.vy !== 0 || twist.wz !== 0;
      // Many requests for a pose carry a twist of zero, which must not end a route.
      if (!moves && follower.motion !== drift) return;
      drift = moves ? driftMotion(twist, gait) : undefined;
      follow(body, drift, { twist: { ...twist } });
      follower.twist.set(twist);
    },
    progress() {
      const { motion: present, state, stage } = follower;
      const going = state === 'idle' ? 'held' : 'going';
      return { ...given, stage, state: present && state !== 'done' ? going : 'none' };
    },
    close: () => endpoints.forEach((endpoint) => endpoint.close()),
  };
}
