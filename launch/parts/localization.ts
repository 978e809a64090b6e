// The map that Nav2 is served, and where on it the robot starts.
import { assign, type NodeSettings, type Settings } from '../../src/compat/nav2/settings.js';
import { loadMap, mendedMapYaml } from '../../src/formats/map/load-map.js';
import { mapImage, mapYaml } from '../../src/formats/map/write-map.js';
import type { LaunchContext } from '../../src/launcher/index.js';
import { mapHeights, mapOfWorld } from '../../src/world/world-map.js';
import type { BringupArguments } from './bringup-arguments.js';
import type { RobotSetup } from './robot-setup.js';
import { launchedWorld } from './starts.js';
import type { StackSetup } from './stack-setup.js';

type MapArguments = BringupArguments & { readonly map: string | undefined };

/** A map with no world beside it is the world too. */
export function mapAsWorld(args: MapArguments, launch: RobotSetup): string | undefined {
  return launchedWorld(args, launch) || launch.robot.world.namedAt ? undefined : args.map;
}

/**
 * Gives map_server its map, and AMCL the true start.
 * @returns The arguments that bringup needs to match them.
 */
export async function localize(
  nodes: NodeSettings,
  args: MapArguments,
  setup: StackSetup,
  context: LaunchContext,
): Promise<Partial<BringupArguments>> {
  const { robot, profile, launch } = setup;
  const named = launchedWorld(args, launch);
  const world = mapAsWorld(args, launch);
  if (args.map !== undefined) {
    const { warnings } = await loadMap(args.map);
    if (world === undefined) for (const warning of warnings) context.log.warn(warning);
  }
  const { scene, start } = await setup.findStart(world);

  const exported = (): string => {
    const grid = mapOfWorld(scene, { ...mapHeights(robot), start });
    const image = context.temporaryFile('map.pgm', mapImage(grid));
    return context.temporaryFile('map.yaml', mapYaml(grid, image));
  };
  const mended = args.map === undefined ? undefined : mendedMapYaml(args.map);
  const given = mended === undefined ? args.map : context.temporaryFile('map.yaml', mended);
  assign(nodes.get('map_server') as Settings, { yaml_filename: given ?? exported() });
  const { x, y, yaw } = start;
  const pose = {
    'initial_pose.x': x,
    'initial_pose.y': y,
    'initial_pose.z': 0,
    'initial_pose.yaw': yaw,
  };
  assign(nodes.get('amcl') as Settings, { set_initial_pose: true, ...pose }, true);

  // Told neither, the loopback simulator would wait for a pose, and swap its world for the map.
  if (profile !== 'loopback') return world ? { world } : {};
  return { ...start, ...(!named && { world: world ?? robot.world.source }) };
}
