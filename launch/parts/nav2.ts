// Nav2's servers, wired as nav2_bringup wires them, each in a process of its own.
import type { Distro } from '../../src/compat/nav2/nav2-distros.js';
import type { Server } from '../../src/compat/nav2/nav2-servers.js';
import type { NodeSettings } from '../../src/compat/nav2/settings.js';
import { type Actions, node, type Remaps } from '../../src/launcher/index.js';
import type { RobotNames } from '../../src/model/robot.js';

const MANAGER_PACKAGE = 'nav2_lifecycle_manager';

/** Those of the servers, of their manager, and of the Nav2 plugins that the parameters choose. */
export function packagesFor(servers: readonly Server[], nodes: NodeSettings): string[] {
  const plugins = servers.flatMap(({ name }) =>
    [...(nodes.get(name) ?? [])].flatMap(([key, { value }]) =>
      /\.(plugin|primary_controller)$/.test(key)
        ? (/^(nav2|dwb)_\w+/.exec(String(value))?.[0] ?? [])
        : [],
    ),
  );
  return [...servers.map((server) => server.package), MANAGER_PACKAGE, ...plugins];
}

const renamed = (from: string, to: string): Remaps => (from === to ? {} : { [from]: to });

/** Commands pass the smoother, and after Humble the collision monitor, on their way to the robot. */
function serverRemaps({ name }: Server, distro: Distro, { commandTopic }: RobotNames): Remaps {
  const unsmoothed = { cmd_vel: 'cmd_vel_nav' };
  // The battery conditions' default topic is absolute, and each robot has its own.
  if (name === 'bt_navigator') return { '/battery_status': 'battery_status' };
  if (name === 'velocity_smoother' && distro === 'humble')
    return { ...unsmoothed, cmd_vel_smoothed: commandTopic };
  return ['controller_server', 'behavior_server', 'velocity_smoother'].includes(name)
    ? unsmoothed
    : renamed('cmd_vel', commandTopic);
}

/** The servers, and a lifecycle manager that activates them in order. */
export function managedServers(
  job: 'localization' | 'navigation',
  servers: readonly Server[],
  {
    distro,
    file,
    names,
  }: { readonly distro: Distro; readonly file: string; readonly names: RobotNames },
): Actions {
  return [
    servers.map((server) =>
      node({
        package: server.package,
        executable: server.executable,
        name: server.name,
        parameters: file,
        remaps: { ...serverRemaps(server, distro, names), ...renamed('odom', names.odometryTopic) },
        required: true,
      }),
    ),
    node({
      package: MANAGER_PACKAGE,
      executable: 'lifecycle_manager',
      name: `lifecycle_manager_${job}`,
      parameters: [file, { autostart: true, node_names: servers.map(({ name }) => name) }],
      required: true,
    }),
  ];
}
