import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import type { YamlFile } from '../yaml/yaml-file.js';
import type { WorldSettings } from '../../model/robot.js';
import type { RobotFile } from './schema.js';

/** Beside the robot file, or else in linorobot2's folder of maps. */
export function findMap(map: string, robotFile: string): string {
  const folders = [dirname(robotFile), process.env.COCKPIT_MAPS_DIR ?? ''].filter(Boolean);
  const paths = folders.map((folder) => resolveUserPath(map, resolveUserPath(folder)));
  return paths.find((path) => existsSync(path)) ?? paths[0];
}

export function readWorldSettings(
  { base_controller: { simulation } }: RobotFile,
  yaml: YamlFile,
): WorldSettings {
  const locate = (key: string): SourceLocation =>
    yaml.locate(['base_controller', 'simulation', key]);
  const { world, world_map: map, world_start: start } = simulation;
  const chosen =
    map !== undefined && (world ?? 'map') === 'map'
      ? { source: findMap(map, yaml.file), namedAt: locate('world_map') }
      : { source: world ?? 'wall', namedAt: world && locate('world') };
  const { wall_x1, wall_y1, wall_x2, wall_y2 } = simulation;
  return {
    ...chosen,
    room: {
      width: simulation.map_width,
      height: simulation.map_height,
      obstacle: simulation.wall_obstacle ? [wall_x1, wall_y1, wall_x2, wall_y2] : null,
    },
    extraWalls: simulation.walls?.flat() ?? [],
    start: start && { x: start[0], y: start[1], yaw: start[2] },
  };
}
