import { type Distro, isAtLeast } from './nav2-distros.js';

export interface Server {
  readonly name: string;
  readonly package: string;
  readonly executable: string;
  /** The first release whose nav2_bringup starts it. */
  readonly since: Distro;
  /** A robot gets to a goal without it. */
  readonly optional?: boolean;
  /** It reads or writes velocity commands. */
  readonly drives?: boolean;
}

function server(name: string, rosPackage: string, rest: Partial<Server> = {}): Server {
  return { name, package: rosPackage, executable: name, since: 'humble', ...rest };
}

export const MAP_SERVER = server('map_server', 'nav2_map_server');
export const AMCL = server('amcl', 'nav2_amcl');

/** In the order to activate them: the tree needs the servers that it calls. */
const SERVERS = [
  server('controller_server', 'nav2_controller', { drives: true }),
  server('smoother_server', 'nav2_smoother', { optional: true }),
  server('planner_server', 'nav2_planner'),
  server('route_server', 'nav2_route', { since: 'jazzy', optional: true }),
  server('behavior_server', 'nav2_behaviors', { drives: true }),
  server('velocity_smoother', 'nav2_velocity_smoother', { drives: true }),
  server('collision_monitor', 'nav2_collision_monitor', { since: 'jazzy', drives: true }),
  server('bt_navigator', 'nav2_bt_navigator'),
  server('waypoint_follower', 'nav2_waypoint_follower', { optional: true }),
  ...[
    ['docking_server', 'opennav_docking', 'jazzy'] as const,
    ['following_server', 'opennav_following', 'lyrical'] as const,
  ].map(([name, executable, since]) =>
    server(name, executable, { executable, since, optional: true, drives: true }),
  ),
];

/** Those that navigate, without the two that localise. */
export function listServers(distro: Distro): Server[] {
  return SERVERS.filter(({ since }) => isAtLeast(distro, since));
}
