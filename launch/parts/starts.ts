// Where sim_world will put each robot, found before it starts.
import type { Pose2D } from '../../src/math/pose.js';
import {
  loadPlacement,
  namedWorld,
  START_PARAMETERS,
  WORLD_PARAMETERS,
} from '../../src/ros/parameters/world-source.js';
import type { WorldModel } from '../../src/world/world.js';
import { simWorld } from '../../nodes/sim_world/node.js';
import { SIM_WORLD_OWN_PARAMETERS } from '../../nodes/sim_world/parameters.js';
import type { BringupArguments } from './bringup-arguments.js';
import { resolveNodeParameters } from './node-parameters.js';
import type { RobotSetup } from './robot-setup.js';

export interface Placement {
  readonly scene: WorldModel;
  readonly start: Readonly<Pose2D>;
}

/** The world that the arguments or the params file name, or '' for the robot file's. */
export function launchedWorld(args: BringupArguments, launch: RobotSetup): string {
  return namedWorld(
    resolveNodeParameters('sim_world', WORLD_PARAMETERS, args, launch),
    launch.robot,
  );
}

/** A fleet's starts depend on one another, so they are found together, and once for a world. */
export function startFinder(
  args: BringupArguments,
  launch: RobotSetup,
  isFleet: boolean,
): (name: string, world?: string) => Promise<Placement> {
  const loaded = new Map<string | undefined, Awaited<ReturnType<typeof simWorld.load>>>();
  return async (name, world) => {
    if (!isFleet) {
      const schema = { ...WORLD_PARAMETERS, ...START_PARAMETERS };
      const parameters = resolveNodeParameters('sim_world', schema, args, launch);
      return loadPlacement({ ...parameters, ...(world && { world }) }, launch.robot);
    }
    const fleet =
      loaded.get(world) ??
      (await simWorld.load({
        ...resolveNodeParameters('sim_world', SIM_WORLD_OWN_PARAMETERS, args, launch),
        ...(world && { world }),
        use_sim_time: launch.shared.use_sim_time,
      }));
    loaded.set(world, fleet);
    const [{ start }] = fleet.robots.filter(({ spec }) => spec.name === name);
    return { scene: fleet.world, start };
  };
}
