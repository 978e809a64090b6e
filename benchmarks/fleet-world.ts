// The depot as files, with robots and moving obstacles spread evenly over it.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mapImage, mapYaml } from '../src/formats/map/write-map.js';
import { NoiseStream } from '../src/math/noise.js';
import { gridBounds, cellAt, FREE, type OccupancyGrid } from '../src/world/grid.js';
import { depotMap } from './maps.js';

/** Metres from a body's middle to the nearest wall, and to the next body's start. */
const CLEARANCE = 0.6;
const SPACING = 1.1;
/** Metres that an obstacle goes back and forth, at its usual speed. */
const PATROL = 4;

export interface FleetPlan {
  readonly robots: number;
  readonly obstacles: number;
  /** How many depot floors make the hall, across and up. */
  readonly floors: readonly [number, number];
}

type Point = readonly [x: number, y: number];

function isClear(grid: OccupancyGrid, [x, y]: Point): boolean {
  for (let dx = -CLEARANCE; dx <= CLEARANCE; dx += grid.resolution) {
    for (let dy = -CLEARANCE; dy <= CLEARANCE; dy += grid.resolution) {
      if (cellAt(grid, x + dx, y + dy) !== FREE) return false;
    }
  }
  return true;
}

function ahead([x, y]: Point, yaw: number, distance: number): Point {
  return [x + distance * Math.cos(yaw), y + distance * Math.sin(yaw)];
}

/** Returns a function that takes a seeded free place, with a free run of some metres ahead of it. */
function placesIn(grid: OccupancyGrid): (run: number) => { at: Point; yaw: number } {
  const noise = new NoiseStream(1, 'fleet');
  const { maxX, maxY } = gridBounds(grid);
  const taken: Point[] = [];
  return (run) => {
    for (;;) {
      const at = [noise.uniform() * maxX, noise.uniform() * maxY] as const;
      const yaw = noise.symmetric(Math.PI);
      let free = taken.every(([x, y]) => (x - at[0]) ** 2 + (y - at[1]) ** 2 > SPACING ** 2);
      for (let along = 0; along <= run; along += 0.5) free &&= isClear(grid, ahead(at, yaw, along));
      if (!free) continue;
      taken.push(at);
      return { at, yaw };
    }
  };
}

export function robotNames(robots: number): string[] {
  return robots === 1 ? [''] : Array.from({ length: robots }, (_, i) => `robot${i + 1}`);
}

function populate(grid: OccupancyGrid, { robots, obstacles }: FleetPlan): object {
  const take = placesIn(grid);
  const patrols = Array.from({ length: obstacles }, (_, i) => {
    const { at, yaw } = take(PATROL);
    return {
      name: `obstacle${i + 1}`,
      type: i % 2 ? 'cart' : 'person',
      motion: { type: 'line', from: at, to: ahead(at, yaw, PATROL) },
    };
  });
  const fleet = robotNames(robots).map((name) => {
    const { at, yaw } = take(0);
    return { name, start: [...at, yaw] };
  });
  return { robots: fleet, obstacles: patrols };
}

/** Lends `use` the file of a world for this plan: the bare map for one robot that is alone. */
export async function withDepot<Result>(
  plan: FleetPlan,
  use: (world: string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'rayrover-bench-'));
  const save = (name: string, content: string | Uint8Array): string => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  try {
    const grid = depotMap(...plan.floors);
    const map = save('map.yaml', mapYaml(grid, save('map.pgm', mapImage(grid))));
    if (plan.robots === 1) return await use(map);
    const world = { rayrover_world: 1, map, ...populate(grid, plan) };
    return await use(save('world.yaml', JSON.stringify(world, null, 1)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
