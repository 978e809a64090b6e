import { InputError } from '../src/core/errors.js';
import { NoiseStream } from '../src/math/noise.js';
import type { Pose2D } from '../src/math/pose.js';
import { gridBounds, cellAt, FREE, type OccupancyGrid } from '../src/world/grid.js';

/** Metres. */
const SENSOR_HEIGHT = 0.2;
const CLEARANCE = 0.3;
/** Metres between scans, at 1 m/s and 10 Hz. */
const STRIDE = 0.1;
const SCANS_PER_PATH = 100;
const MAX_TRIES = 100_000;

function toNumbers({ x, y, yaw }: Pose2D, z: number): Float64Array {
  return Float64Array.of(x, y, z, 0, 0, Math.sin(yaw / 2), Math.cos(yaw / 2));
}

function isOpenAhead(grid: OccupancyGrid, { x, y, yaw }: Pose2D): boolean {
  for (let ahead = 0; ahead <= CLEARANCE; ahead += grid.resolution / 2) {
    if (cellAt(grid, x + ahead * Math.cos(yaw), y + ahead * Math.sin(yaw)) !== FREE) return false;
  }
  return true;
}

function anywhere(grid: OccupancyGrid, noise: NoiseStream): Pose2D {
  const { minX, minY, maxX, maxY } = gridBounds(grid);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const x = minX + noise.uniform() * (maxX - minX);
    const y = minY + noise.uniform() * (maxY - minY);
    const pose = { x, y, yaw: noise.symmetric(Math.PI) };
    if (isOpenAhead(grid, pose)) return pose;
  }
  throw new InputError('A map has too little free space to scan from.', 'Give another --map.');
}

/** Seeded poses in free cells, with nothing in common from one to the next. */
export function randomPoses(
  grid: OccupancyGrid,
  count: number,
  height = SENSOR_HEIGHT,
): Float64Array[] {
  const noise = new NoiseStream(1, 'random poses');
  return Array.from({ length: count }, () => toNumbers(anywhere(grid, noise), height));
}

/** Seeded drives, which wander and turn away from whatever is ahead. */
export function drivenPoses(
  grid: OccupancyGrid,
  count: number,
  height = SENSOR_HEIGHT,
  scansPerPath = SCANS_PER_PATH,
): Float64Array[] {
  const noise = new NoiseStream(1, 'driven poses');
  let pose: Pose2D;
  return Array.from({ length: count }, (_, scan) => {
    if (scan % scansPerPath === 0) pose = anywhere(grid, noise);
    pose.yaw += noise.symmetric(0.1);
    for (let turns = 0; turns < 20 && !isOpenAhead(grid, pose); turns++) pose.yaw += 0.3;
    pose.x += STRIDE * Math.cos(pose.yaw);
    pose.y += STRIDE * Math.sin(pose.yaw);
    return toNumbers(pose, height);
  });
}
