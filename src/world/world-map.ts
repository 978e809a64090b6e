import { InputError } from '../core/errors.js';
import type { Pose2D } from '../math/pose.js';
import { findLidar, type RobotModel } from '../model/robot.js';
import { boundsOfWalls, joinBounds, widen } from './bounds.js';
import { FloorPlan } from './floor-plan.js';
import {
  cellAt,
  FREE,
  gridBounds,
  isSolid,
  type OccupancyGrid,
  OCCUPIED,
  UNKNOWN,
} from './grid.js';
import { joinWalls, obstaclesFor } from './obstacles.js';
import { shadowEdges } from './shadow-edges.js';
import type { Bounds } from './scene.js';
import type { WorldModel } from './world.js';

/** Metres, for a world that is no map. */
const USUAL_RESOLUTION = 0.05;
/** As many as a map may have when it is read. */
const MAX_CELLS = 50_000_000;
/** Metres shown round a room, and round objects that may stand in the open. */
const MARGINS = { room: 0.25, objects: 2 };
/** Metres above and below the lidar's plane that it is taken to see. */
const BEAM = 0.001;
/** Of a cell: how far a map's outline is moved into the cells that it came from. */
const NUDGE = 1e-3;

export interface MapRequest {
  /** Metres. By default a map's own, or else 0.05. */
  readonly resolution?: number;
  /** The robot's, in metres. */
  readonly height: number;
  /** Of its lidar above the floor, if it has one. */
  readonly lidarHeight?: number;
  /** In a world that is no map, the floor is whatever is connected to this place. */
  readonly start: Readonly<Pose2D>;
}

/**
 * A map's outline runs between cells, and would be drawn on the free side half the time. It is
 * moved a cell's length at a time, since the solid side changes where cells touch at a corner.
 */
function nudgedInwards(walls: Float64Array, grid: OccupancyGrid, step: number): Float64Array {
  const nudge = NUDGE * Math.min(step, grid.resolution);
  const nudged: number[] = [];
  for (let i = 0; i < walls.length; i += 4) {
    const [x1, y1, x2, y2] = walls.subarray(i, i + 4);
    const length = Math.hypot(x2 - x1, y2 - y1) || nudge;
    const [alongX, alongY] = [(x2 - x1) / length, (y2 - y1) / length];
    const pieces = Math.round(length / grid.resolution) || 1;
    for (let piece = 0; piece < pieces; piece++) {
      const from = (length * piece) / pieces + nudge;
      const to = (length * (piece + 1)) / pieces - nudge;
      const left = cellAt(
        grid,
        x1 + from * alongX - nudge * alongY,
        y1 + from * alongY + nudge * alongX,
      );
      const aside = isSolid(grid, left) ? nudge : -nudge;
      const [x, y] = [x1 - aside * alongY, y1 + aside * alongX];
      nudged.push(x + from * alongX, y + from * alongY, x + to * alongX, y + to * alongY);
    }
  }
  return Float64Array.from(nudged);
}

function mapExtent(
  { grid, room }: WorldModel,
  walls: Float64Array,
  start: Pose2D,
  step: number,
): Bounds {
  const drawn = boundsOfWalls(joinWalls(walls, [start.x, start.y, start.x, start.y]));
  if (grid) return joinBounds(widen(gridBounds(grid), -NUDGE * step), drawn);
  return room ? widen(room, MARGINS.room) : widen(drawn, MARGINS.objects);
}

function checkSize({ minX, minY, maxX, maxY }: Bounds, step: number, name: string): void {
  const [columns, rows] = [maxX - minX, maxY - minY].map((span) => Math.ceil(span / step) + 1);
  if (columns * rows <= MAX_CELLS) return;
  const fitting = 1.1 * step * Math.sqrt((columns * rows) / MAX_CELLS);
  throw new InputError(
    `At ${step} m a cell, a map of ${name} has ${columns} x ${rows} cells. The limit is ` +
      `${MAX_CELLS / 1e6} million.`,
    `Export it with a --resolution of ${+fitting.toPrecision(2)} or more.`,
  );
}

/** Frees the unknown cells that are connected to the first. The rim must not be unknown. */
function flood(cells: Int8Array, columns: number, first: number): void {
  const pending = [first];
  for (let cell = pending.pop(); cell !== undefined; cell = pending.pop()) {
    if (cells[cell] !== UNKNOWN) continue;
    while (cells[cell - 1] === UNKNOWN) cell--;
    for (const start = cell; cells[cell] === UNKNOWN; cell++) {
      cells[cell] = FREE;
      for (const next of [cell - columns, cell + columns]) {
        const startsRun = cell === start || cells[next - 1] !== UNKNOWN;
        if (startsRun && cells[next] === UNKNOWN) pending.push(next);
      }
    }
  }
}

/** What a robot's lidar sees and what the robot bumps into, along the world's axes. */
export function mapOfWorld(world: WorldModel, request: MapRequest): OccupancyGrid {
  const { grid } = world;
  const {
    resolution: step = grid?.resolution ?? USUAL_RESOLUTION,
    lidarHeight: z,
    start,
  } = request;
  const floor = world.floor ?? 0;
  const seen =
    z === undefined ? [] : shadowEdges(world.objects ?? [], floor + z - BEAM, floor + z + BEAM);
  const outlines = joinWalls(obstaclesFor(world, request).walls, seen);
  checkSize(mapExtent(world, outlines, start, step), step, world.name);
  const walls = grid ? nudgedInwards(outlines, grid, step) : outlines;
  const extent = mapExtent(world, walls, start, step);

  // The plan's cells are centred on multiples of the step, which suits walls at round numbers. A
  // map is shifted so that its own cells are kept.
  const shift = grid ? [grid.origin.x + step / 2, grid.origin.y + step / 2] : [0, 0];
  const shifted = (values: Float64Array): Float64Array => values.map((at, i) => at - shift[i % 2]);
  const [minX, minY, maxX, maxY] = shifted(
    Float64Array.of(extent.minX, extent.minY, extent.maxX, extent.maxY),
  );
  const plan = new FloorPlan(shifted(walls), { minX, minY, maxX, maxY }, step);
  const { columns, rows, walled } = plan;

  const padded = new Int8Array(walled.length).fill(OCCUPIED);
  for (let row = 1; row < rows - 1; row++) {
    for (let cell = row * columns + 1; cell < (row + 1) * columns - 1; cell++) {
      if (walled[cell]) continue;
      const own = grid
        ? cellAt(grid, plan.cellX(cell) + shift[0], plan.cellY(cell) + shift[1])
        : UNKNOWN;
      padded[cell] = own === OCCUPIED || own === UNKNOWN ? own : FREE;
    }
  }
  if (!grid) flood(padded, columns, plan.cellAt(start.x, start.y));

  const [width, height] = [columns - 2, rows - 2];
  const cells = new Int8Array(width * height);
  for (let row = 0; row < height; row++) {
    const first = (row + 1) * columns + 1;
    cells.set(padded.subarray(first, first + width), row * width);
  }
  const x = plan.cellX(columns + 1) + shift[0] - step / 2;
  const y = plan.cellY(columns + 1) + shift[1] - step / 2;
  return { width, height, resolution: step, origin: { x, y, yaw: 0 }, cells };
}

/** The heights that decide what is on this robot's map. */
export function mapHeights(robot: RobotModel): Pick<MapRequest, 'height' | 'lidarHeight'> {
  const lidar = findLidar(robot);
  return { height: robot.height, lidarHeight: lidar && robot.geometry.baseHeight + lidar.z };
}
