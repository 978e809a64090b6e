import { InputError } from '../core/errors.js';
import type { Pose2D } from '../math/pose.js';
import { innerRadius, isInsideSolid } from './clearance.js';
import { FloorFlood, type Spot } from './floor-flood.js';
import type { FloorShape } from './footprint.js';
import { chooseSpawn } from './spawn.js';
import type { WorldModel } from './world.js';

/** Metres left around each robot, and between the places tried. The first that fits all is used. */
const SPACINGS = [
  { gap: 0.6, step: 0.1 },
  { gap: 0.3, step: 0.1 },
  { gap: 0.1, step: 0.05 },
  { gap: 0.01, step: 0.05 },
];
/** Metres left around a docked robot, besides the gap. */
const DOCK_ROOM = 0.3;
/** The places around a start, in gaps, that must be free of other bodies too. */
const PROBES = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [
  Math.cos((i * Math.PI) / 4),
  Math.sin((i * Math.PI) / 4),
]);

type Sized = FloorShape & { readonly height: number };

/** The discs that have been given out, filed in square cells. */
class Claims {
  readonly #cells = new Map<number, { x: number; y: number; radius: number }[]>();
  readonly #size: number;

  /** @param size No two discs that meet have their centres further apart. */
  constructor(size: number) {
    this.#size = size;
  }

  add({ x, y }: Spot, radius: number): void {
    for (let i = 0; i < 9; i++) {
      const key = this.#cellKey(x, y) + ((i % 3) - 1) + (Math.floor(i / 3) - 1) * 2 ** 15;
      this.#cells.set(key, [...(this.#cells.get(key) ?? []), { x, y, radius }]);
    }
  }

  meets({ x, y }: Spot, radius: number): boolean {
    return (this.#cells.get(this.#cellKey(x, y)) ?? []).some(
      (disc) => (disc.x - x) ** 2 + (disc.y - y) ** 2 < (disc.radius + radius) ** 2,
    );
  }

  #cellKey(x: number, y: number): number {
    return Math.floor(x / this.#size) + Math.floor(y / this.#size) * 2 ** 15;
  }
}

function floodFor(
  world: WorldModel,
  from: Readonly<Pose2D>,
  robot: Sized,
  step: number,
): FloorFlood {
  // A taller robot may not fit under what the first one stands under.
  const isCovered = isInsideSolid(world, from.x, from.y, robot.height);
  return new FloorFlood(world, isCovered ? chooseSpawn(world, robot, robot.height) : from, {
    height: robot.height,
    halfWidth: robot.footprint ? innerRadius(robot.footprint) : robot.radius,
    wallRange: robot.radius + SPACINGS[0].gap,
    step,
  });
}

/**
 * Free starts, near `from` and within driving reach of it, for robots that have none. Each takes
 * the nearest place that those before it have left. It throws an InputError if the world has too few.
 * @param isTaken Whether a body that is already there is in the way of that robot.
 */
export function spreadStarts<Robot extends Sized>(
  world: WorldModel,
  from: Readonly<Pose2D>,
  robots: readonly Robot[],
  isTaken: (robot: Robot, pose: Pose2D) => boolean,
): Pose2D[] {
  const { yaw } = from;
  const docks = world.population?.docks ?? [];
  const largest = robots.reduce((most, { radius }) => Math.max(most, radius), 0);
  const floods = new Map<string, FloorFlood>();
  let mostPlaced = 0;
  for (const { gap, step } of SPACINGS) {
    const claims = new Claims(2 * largest + gap);
    const suits = (robot: Robot, spot: Spot): boolean => {
      const { x, y } = spot;
      const fromDocks = 2 * robot.radius + gap + DOCK_ROOM;
      return (
        spot.clearance >= robot.radius + gap / 2 &&
        !claims.meets(spot, robot.radius + gap) &&
        docks.every(({ pose }) => Math.hypot(pose.x - x, pose.y - y) >= fromDocks) &&
        !isTaken(robot, { x, y, yaw }) &&
        !PROBES.some(([dx, dy]) => isTaken(robot, { x: x + gap * dx, y: y + gap * dy, yaw }))
      );
    };
    /** For each kind of robot, how many places have been tried. */
    const tried = new Map<string, number>();
    const starts: Pose2D[] = [];
    for (const robot of robots) {
      const kind = [step, robot.radius, robot.height, robot.footprint].join();
      const flood = floods.get(kind) ?? floodFor(world, from, robot, step);
      floods.set(kind, flood);
      let index = tried.get(kind) ?? 0;
      let spot = flood.at(index);
      while (spot && !suits(robot, spot)) spot = flood.at(++index);
      if (!spot) break;
      tried.set(kind, index);
      claims.add(spot, robot.radius);
      starts.push({ x: spot.x, y: spot.y, yaw });
    }
    if (starts.length === robots.length) return starts;
    mostPlaced = Math.max(mostPlaced, starts.length);
  }
  throw new InputError(
    `The world ${world.name} has room for ${mostPlaced} more robots within reach of ` +
      `(${from.x}, ${from.y}), but ${robots.length} must be placed.`,
    'Use fewer or smaller robots, a larger world, or give each robot a start.',
  );
}
