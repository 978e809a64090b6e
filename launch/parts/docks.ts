import { composePoses, invertPose, type Pose2D } from '../../src/math/pose.js';
import type { Dock } from '../../src/world/population.js';
import type { BringupArguments } from './bringup-arguments.js';
import { launchedWorld } from './starts.js';
import type { StackSetup } from './stack-setup.js';

const origin = (): Pose2D => ({ x: 0, y: 0, yaw: 0 });

/** The docks that the robot can charge on, in Nav2's map. SLAM's map begins at the robot's start. */
export async function docksOnMap(
  args: BringupArguments & { readonly slam: boolean },
  setup: StackSetup,
): Promise<Dock[]> {
  const { robot, profile, launch } = setup;
  const named = launchedWorld(args, launch) || launch.robot.world.namedAt;
  if (profile === 'loopback' || !robot.has.battery || !named) return [];
  const { scene, start } = await setup.findStart();
  const worldOnMap = args.slam ? invertPose(start, origin()) : origin();
  return (scene.population?.docks ?? []).map((dock) => ({
    ...dock,
    pose: composePoses(worldOnMap, dock.pose, origin()),
  }));
}
