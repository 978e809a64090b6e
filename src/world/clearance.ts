import type { Pose2D } from '../math/pose.js';
import { NearestPoint, Segment } from './wall-grid.js';
import { Footprint, Placement } from './footprint.js';
import { cellAt, isSolid } from './grid.js';
import { DEFAULT_HEIGHT } from './obstacles.js';
import { solidCells } from './solid-cells.js';
import type { WorldModel } from './world.js';

/** Whether a point lies in a solid cell of a map, or outside the room of a built-in world. */
export function isInsideWall({ grid, room }: WorldModel, x: number, y: number): boolean {
  if (grid) return isSolid(grid, cellAt(grid, x, y));
  return room !== undefined && (x < room.minX || x > room.maxX || y < room.minY || y > room.maxY);
}

/** Whether a post of this height would stand in a wall or an object. It visits every triangle. */
export function isInsideSolid(
  world: WorldModel,
  x: number,
  y: number,
  height = DEFAULT_HEIGHT,
): boolean {
  const point = { x, y, columns: 1, rows: 1, step: 1 };
  return isInsideWall(world, x, y) || solidCells(world, height, point)[0] === 1;
}

/** Metres from a point to the nearest wall. It visits every wall. */
export function distanceToWalls(walls: Float64Array, x: number, y: number): number {
  let leastSquare = Infinity;
  for (let i = 0; i < walls.length; i += 4) {
    const alongX = walls[i + 2] - walls[i];
    const alongY = walls[i + 3] - walls[i + 1];
    const toX = x - walls[i];
    const toY = y - walls[i + 1];
    const share = (toX * alongX + toY * alongY) / (alongX * alongX + alongY * alongY || 1);
    const clamped = Math.min(1, Math.max(0, share));
    const square = (toX - clamped * alongX) ** 2 + (toY - clamped * alongY) ** 2;
    if (square < leastSquare) leastSquare = square;
  }
  return Math.sqrt(leastSquare);
}

/** Metres from a footprint's origin to its nearest edge. */
export function innerRadius(footprint: readonly number[]): number {
  const edges = new Footprint(footprint).edges.flatMap(({ x1, y1, x2, y2 }) => [x1, y1, x2, y2]);
  return distanceToWalls(Float64Array.from(edges), 0, 0);
}

/** If a wall lies in a footprint at this pose, its point nearest the pose. It visits every wall. */
export function wallUnder(
  walls: Float64Array,
  footprint: readonly number[],
  pose: Readonly<Pose2D>,
): NearestPoint | undefined {
  const outline = new Footprint(footprint);
  const wall = new Segment();
  const nearest = new NearestPoint();
  const centre = Object.assign(new Placement(), { x: pose.x, y: pose.y, yaw: pose.yaw });
  outline.place(centre);
  for (let i = 0; i < walls.length; i += 4) {
    wall.x1 = walls[i];
    wall.y1 = walls[i + 1];
    wall.x2 = walls[i + 2];
    wall.y2 = walls[i + 3];
    nearest.find(wall, centre);
    const inReach = (nearest.x - pose.x) ** 2 + (nearest.y - pose.y) ** 2 <= outline.radius ** 2;
    if (inReach && outline.overlaps(wall)) return nearest;
  }
  return undefined;
}
