import { loadNodeRobot } from '../../ros/parameters/robot-source.js';
import { findStarts } from '../../sim/fleet.js';
import { isInsideSolid } from '../../world/clearance.js';
import { NOBODY } from '../../world/population.js';
import { checkSpawn } from '../../world/spawn.js';
import type { WorldModel } from '../../world/world.js';
import { robotWarnings } from './robot-summary.js';

/**
 * Reads the file of each robot that a world lists, and tries its start. Returns warnings.
 * @param height Of a robot that names no file, and so is taken as a point.
 */
export function checkPopulation(world: WorldModel, height: number): string[] {
  const { robots, docks, poses } = world.population ?? NOBODY;
  const starters = robots.flatMap((member) => {
    const { file, start, namedAt } = member;
    if (file) return { ...member, robot: loadNodeRobot({ config_file: file }) };
    if (start) checkSpawn(world, start, 0, namedAt, height);
    return [];
  });
  findStarts(world, starters);
  const ofPlaces = [...docks, ...poses]
    .filter(({ pose }) => isInsideSolid(world, pose.x, pose.y, height))
    .map(
      ({ name }) => `${world.name}: No robot can reach ${name}, which is in a wall or an object.`,
    );
  return [...new Set(starters.flatMap(({ robot }) => robotWarnings(robot))), ...ofPlaces];
}
