import { isInsideWall } from './clearance.js';
import { NearbyWalls, NearestPoint } from './wall-grid.js';
import { cellAt, FREE } from './grid.js';
import { obstaclesFor } from './obstacles.js';
import type { WorldModel } from './world.js';

/** Metres. It bounds the work for a robot of next to no width. */
const FINEST_STEP = 0.02;
/** A place's number is its column, plus its row times this. */
const ROW = 2 ** 16;
const NEIGHBOURS = [ROW, -ROW, -1, 1];

type Point = Readonly<{ x: number; y: number }>;

export interface Spot extends Point {
  /** Metres to the nearest wall, up to the flood's `wallRange`. */
  readonly clearance: number;
}

export interface FloodOptions {
  readonly height: number;
  /** Half the narrowest gap that the robot passes. */
  readonly halfWidth: number;
  /** How far off a wall still matters. */
  readonly wallRange: number;
  /** The most between two places. */
  readonly step: number;
}

/** The places that a robot can drive to from one point, nearest first. It finds only those asked for. */
export class FloorFlood {
  readonly #spots: (Spot & { readonly place: number })[] = [];
  readonly #seen = new Set([0]);
  #expanded = 0;
  readonly #from: Point;
  readonly #step: number;
  readonly #halfWidth: number;
  readonly #walls: NearbyWalls;
  readonly #nearest = new NearestPoint();
  readonly #isFloor: (x: number, y: number) => boolean;

  constructor(
    world: WorldModel,
    from: Point,
    { height, halfWidth, wallRange, step }: FloodOptions,
  ) {
    const { grid } = world;
    this.#from = from;
    this.#halfWidth = Math.max(halfWidth, FINEST_STEP);
    this.#step = Math.min(step, this.#halfWidth);
    this.#walls = new NearbyWalls(obstaclesFor(world, { height }));
    this.#walls.range = wallRange;
    // Past a gap in a map's outer wall lies the unknown, which is no place to start.
    const keepsToFree = grid && cellAt(grid, from.x, from.y) === FREE;
    this.#isFloor = keepsToFree
      ? (x, y) => cellAt(grid, x, y) === FREE
      : (x, y) => !isInsideWall(world, x, y);
    this.#spots.push(this.#spotAt(0));
  }

  /** Undefined past the last. */
  at(index: number): Spot | undefined {
    const spots = this.#spots;
    while (index >= spots.length && this.#expanded < spots.length) {
      const { place, clearance } = spots[this.#expanded++];
      // From a start that is too tight, any step into more room will do. None can span a wall.
      const needed = Math.max(Math.min(this.#halfWidth, clearance + this.#step / 2), this.#step);
      for (const offset of NEIGHBOURS) {
        if (this.#seen.has(place + offset)) continue;
        this.#seen.add(place + offset);
        const spot = this.#spotAt(place + offset);
        if (spot.clearance >= needed && this.#isFloor(spot.x, spot.y)) spots.push(spot);
      }
    }
    return spots.at(index);
  }

  #spotAt(place: number): Spot & { readonly place: number } {
    const walls = this.#walls;
    const nearest = this.#nearest;
    const row = Math.round(place / ROW);
    const x = Math.round((this.#from.x + (place - row * ROW) * this.#step) * 1000) / 1000 + 0;
    const y = Math.round((this.#from.y + row * this.#step) * 1000) / 1000 + 0;
    const spot = { x, y, clearance: walls.range, place };
    walls.collect(spot);
    for (let i = 0; i < walls.count; i++) {
      nearest.find(walls.items[i], spot);
      const distance = Math.sqrt((nearest.x - x) ** 2 + (nearest.y - y) ** 2);
      spot.clearance = Math.min(spot.clearance, distance);
    }
    return spot;
  }
}
