// What `world` and `check` say of a world's robots, obstacles, doors, docks and poses.
import type { Pose2D } from '../../math/pose.js';
import { stepOverFor } from '../../world/obstacles.js';
import { NOBODY, type Population, type Obstacle } from '../../world/population.js';
import { shadowEdges } from '../../world/shadow-edges.js';
import { poseTransform } from '../../math/transform.js';
import { transformMesh } from '../../world/mesh.js';
import type { WorldModel } from '../../world/world.js';

/** Of names on a line. */
const MAX_NAMES = 8;

type Lists = Record<
  'robots' | 'obstacles' | 'doors' | 'docks' | 'poses',
  readonly { name: string }[]
>;

function listPopulation({ robots, obstacles: all, docks, poses }: Population): Lists {
  const [obstacles, doors] = [all.filter(({ door }) => !door), all.filter(({ door }) => door)];
  return { robots, obstacles, doors, docks, poses };
}

function filledLists({ population = NOBODY }: WorldModel): [string, Lists['robots']][] {
  return Object.entries(listPopulation(population)).filter(([, list]) => list.length > 0);
}

/** Such as "3 robots" and "1 door". */
export function countPopulation(world: WorldModel): string[] {
  return filledLists(world).map(
    ([kind, { length }]) => `${length} ${length === 1 ? kind.slice(0, -1) : kind}`,
  );
}

export function populationLines(world: WorldModel): string[] {
  return filledLists(world).map(([kind, list]) => {
    const names = list.slice(0, MAX_NAMES).map(({ name }) => name);
    const more = list.length > MAX_NAMES ? `, and ${list.length - MAX_NAMES} more` : '';
    return `${(kind[0].toUpperCase() + kind.slice(1)).padEnd(7)} ${names.join(', ')}${more}`;
  });
}

export function populationJson({ population = NOBODY }: WorldModel): object {
  const { robots, obstacles, docks, poses } = population;
  const listed = ({ x, y, yaw }: Pose2D): number[] => [x, y, yaw];
  const describe = ({ name, category, tags, pose }: Obstacle): object => ({
    name,
    category,
    tags,
    pose: listed(pose),
  });
  return {
    robots: robots.map(({ name, file, start }) => ({
      name,
      config_file: file ?? null,
      start: start ? listed(start) : null,
    })),
    obstacles: obstacles
      .filter(({ door }) => !door)
      .map((obstacle) => ({ ...describe(obstacle), moves: !!obstacle.motion })),
    doors: obstacles.filter(({ door }) => door).map(describe),
    docks: docks.map((dock) => ({ ...dock, pose: listed(dock.pose) })),
    poses: poses.map((named) => ({ ...named, pose: listed(named.pose) })),
  };
}

/** The outlines of obstacles and doors where they begin, as walls, for a robot of this height. */
export function obstacleOutlines({ population = NOBODY }: WorldModel, height: number): number[] {
  return population.obstacles.flatMap(({ mesh, pose: { x, y, z, yaw } }) =>
    shadowEdges(
      [transformMesh(mesh, poseTransform([x, y, z, 0, 0, yaw]))],
      stepOverFor(height),
      height,
    ),
  );
}
