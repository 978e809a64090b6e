import { fleetWiring } from '../../src/ros/parameters/common.js';
import { loadNodeRobot } from '../../src/ros/parameters/robot-source.js';
import { completeFleet, LONE_ROBOT } from '../../src/sim/fleet.js';
import { namedWorld } from '../../src/ros/parameters/world-source.js';
import { parseFleet, readFleet } from '../../src/formats/world/load-population.js';
import { InputError } from '../../src/core/errors.js';
import { suggestName } from '../../src/core/suggest.js';
import { joinNamespaces } from '../../src/runtime/names.js';
import { MAX_ROBOTS } from '../../src/world/population.js';
import type { BringupArguments } from './bringup-arguments.js';
import type { RobotSetup } from './robot-setup.js';

export const WORLD = 'world';

export interface Member {
  readonly name: string;
  readonly setup: RobotSetup;
  readonly ownSensors?: boolean;
}

/** Each robot of a fleet. Undefined for one robot that is alone. */
export function listMembers(args: BringupArguments, setup: RobotSetup): Member[] | undefined {
  const { robots = -1 } = args;
  if (args.robots !== undefined && (robots < 0 || robots > MAX_ROBOTS)) {
    throw new InputError(
      `A world holds from 0 to ${MAX_ROBOTS} robots, and not ${robots}.`,
      'Correct robots:=.',
    );
  }
  const listed = args.fleet
    ? parseFleet(args.fleet)
    : readFleet(
        namedWorld(args, setup.robot) || setup.robot.world.source,
        Boolean(setup.shared.config_file || setup.shared.urdf),
      );
  const worldTopic = joinNamespaces(setup.namespace, WORLD);
  return completeFleet(listed, robots)?.map(({ name, file, ownSensors }) => {
    const namespace = joinNamespaces(setup.namespace, name).slice(1);
    const shared = file
      ? { ...setup.shared, config_file: file, urdf: undefined, bridge: undefined }
      : setup.shared;
    const wiring = fleetWiring(namespace, worldTopic, args.shared_tf);
    return {
      name,
      ownSensors,
      setup: { ...setup, ...wiring, namespace, shared, robot: loadNodeRobot(shared) },
    };
  });
}

/** Returns whether this launch starts a part: the world, or a robot. Other hosts start the rest. */
export function partsToStart(
  { only }: BringupArguments,
  members: readonly Member[] | undefined,
): (part: string) => boolean {
  if (only === undefined) return () => true;
  const parts = [WORLD, ...(members?.map(({ name }) => name) ?? [LONE_ROBOT])];
  const chosen = only.split(',').map((part) => part.trim());
  const unknown = chosen.find((part) => !parts.includes(part));
  if (unknown === undefined) return (part) => chosen.includes(part);
  throw new InputError(
    `This launch has no part "${unknown}".`,
    `${suggestName(unknown, parts.slice(0, 30))} Give each host the same robots:= or world:=.`,
  );
}
