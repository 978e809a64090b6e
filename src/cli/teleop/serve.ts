// The simulation's end of `rayrover teleop` without ROS: keys come in, and lines of state go back.
import { PassThrough } from 'node:stream';
import { LONE_ROBOT } from '../../sim/fleet.js';
import { InputError } from '../../core/errors.js';
import { nearestName } from '../../core/suggest.js';
import type { Host } from '../../ros/host.js';
import { loadNode } from '../../runtime/load-node.js';
import type { Methods, Peer } from '../../api/socket/peer.js';
import { robotNamespaces } from '../launch/hosted-robots.js';

const MAX_NAMES_SHOWN = 10;

export interface TeleopChoice {
  readonly namespace: string;
  /** How many robots there are. */
  readonly robots: number;
}

/** @param robot A namespace, or the end of one. Unset, the first robot. */
function chooseRobot(namespaces: readonly string[], robot: string | undefined): string {
  if (namespaces.length === 0)
    throw new InputError('The simulation has no robot.', 'Add one: rayrover sim spawn 2wd');
  if (robot === undefined) return namespaces[0];
  const path = robot.startsWith('/') ? robot : `/${robot}`;
  const found =
    namespaces.find((namespace) => namespace === path) ??
    namespaces.find((namespace) => namespace.endsWith(path)) ??
    (robot === LONE_ROBOT && namespaces.length === 1 ? namespaces[0] : undefined);
  if (found) return found;
  const names = namespaces.map((namespace) => namespace.slice(1) || LONE_ROBOT);
  const nearest = names.length <= MAX_NAMES_SHOWN && nearestName(robot, names);
  const listed = names.slice(0, MAX_NAMES_SHOWN).join(', ');
  throw new InputError(
    `The simulation has no robot "${robot}".`,
    nearest
      ? `Did you mean "${nearest}"?`
      : `Use one of: ${listed}${names.length > MAX_NAMES_SHOWN ? ` and ${names.length - MAX_NAMES_SHOWN} more` : ''}.`,
  );
}

export function teleopMethods(peer: Peer, host: Host): Methods {
  const keys = new PassThrough();
  void peer.closed.then(() => keys.end());
  return {
    keys: (bytes: Uint8Array) => void keys.write(bytes),
    async teleop(robot?: string): Promise<TeleopChoice> {
      const namespaces = robotNamespaces(host);
      const namespace = chooseRobot(namespaces, robot);
      const { teleop } = await import('./node.js');
      const show = (line: string): void => peer.tell('show', line);
      const running = await host.start(
        await loadNode(teleop({ keys, show }), { namespace }, host.log),
      );
      void running.exited.then(() => peer.close());
      return { namespace, robots: namespaces.length };
    },
  };
}
