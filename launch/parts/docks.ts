import {
  loadPlacement,
  namedWorld,
  START_PARAMETERS,
  WORLD_PARAMETERS,
} from '../../src/ros/parameters/world-source.js';
import { composePoses, invertPose, type Pose2D } from '../../src/math/pose.js';
import type { Dock } from '../../src/world/population.js';
import type { BringupArguments } from './bringup-arguments.js';
import { resolveNodeParameters } from './node-parameters.js';
import type { StackSetup } from './stack-setup.js';

const origin = (): Pose2D => ({ x: 0, y: 0, yaw: 0 });

/** The docks that the robot can charge on, in Nav2's map. SLAM's map begins at the robot's start. */
export async function docksOnMap(
  args: BringupArguments & { readonly slam: boolean },
  setup: StackSetup,
): Promise<Dock[]> {
  const { robot, profile } = setup;
  const schema = { ...WORLD_PARAMETERS, ...START_PARAMETERS };
  const parameters = resolveNodeParameters('sim_world', schema, args, setup);
  const named = namedWorld(parameters, robot) || robot.world.namedAt;
  if (profile === 'loopback' || !robot.has.battery || !named) return [];
  const { scene, start } = await loadPlacement(parameters, robot);
  const worldOnMap = args.slam ? invertPose(start, origin()) : origin();
  return (scene.population?.docks ?? []).map((dock) => ({
    ...dock,
    pose: composePoses(worldOnMap, dock.pose, origin()),
  }));
}
