// The topics that command an obstacle or a door, and report on it.
import { quaternionYaw } from '../../src/math/pose.js';
import { WORLD_FRAME } from '../../src/ros/parameters/common.js';
import { LEVELS } from '../../src/ros/topics/diagnostics.js';
import type { MessageTypes } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { LATCHED, type Subscription } from '../../src/runtime/transport.js';
import type { ObstacleEntity } from '../../src/sim/obstacle-entity.js';
import { DoorMover, type DoorState } from '../../src/world/motion/door-mover.js';
import type { Follower, FollowerState } from '../../src/world/motion/follower.js';
import { MAX_WAYPOINTS, type Waypoint } from '../../src/world/motion/waypoints.js';

type Path = MessageTypes['nav_msgs/msg/Path'];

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

function openDoor(context: NodeContext, entity: ObstacleEntity, door: DoorMover): Subscription[] {
  const publisher = context.publisher(`${entity.name}/state`, 'std_msgs/msg/String', LATCHED);
  let told: DoorState | undefined;
  const report = (entity.onChange = (): void => {
    if (door.state !== told) publisher.publish({ data: (told = door.state) });
  });
  const service = context.service(`${entity.name}/open`, 'std_srvs/srv/SetBool', ({ data }) => {
    door.command(data);
    report();
    return { success: true, message: door.state };
  });
  return [publisher, service];
}

function openFollower(
  context: NodeContext,
  entity: ObstacleEntity,
  follower: Follower,
): Subscription[] {
  const { name } = entity;
  const status = context.publisher(
    `${name}/status`,
    'diagnostic_msgs/msg/DiagnosticStatus',
    LATCHED,
  );
  let toldState: FollowerState | undefined;
  let toldWaypoint = -1;
  const report = (entity.onChange = (): void => {
    const { state, waypoint } = follower;
    if (state === toldState && waypoint === toldWaypoint) return;
    [toldState, toldWaypoint] = [state, waypoint];
    const values = [{ key: 'waypoint', value: String(waypoint) }];
    const level = state === 'blocked' ? LEVELS.warn : LEVELS.ok;
    status.publish({ level, name, message: state, hardware_id: '', values });
  });
  return [
    status,
    context.subscribe(`${name}/route`, 'nav_msgs/msg/Path', (path) => {
      const flaw = findRouteFlaw(path);
      if (flaw) return context.log.warn(`${name} does not take the route, since ${flaw}.`);
      // Every route is answered, even if the status is as it was.
      toldState = undefined;
      entity.takeRoute(readWaypoints(path));
    }),
    context.subscribe(`${name}/stop`, 'std_msgs/msg/Bool', ({ data }) => {
      follower.hold(entity.body, data);
      report();
    }),
  ];
}

export function openObstacleTopics(context: NodeContext, entity: ObstacleEntity): Subscription {
  const { mover } = entity;
  const open =
    mover instanceof DoorMover
      ? openDoor(context, entity, mover)
      : openFollower(context, entity, mover);
  return { close: () => open.forEach((one) => one.close()) };
}
