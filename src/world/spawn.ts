import { InputError, type SourceLocation } from '../core/errors.js';
import type { Pose2D, Start } from '../math/pose.js';
import type { VehicleModel } from '../model/vehicle.js';
import { boundsOfWalls, widen } from './bounds.js';
import {
  distanceToWalls,
  innerRadius,
  isInsideSolid,
  isInsideWall,
  wallUnder,
} from './clearance.js';
import { DIRECTIONS, FloorPlan } from './floor-plan.js';
import { type FloorShape, TOUCHING } from './footprint.js';
import { cellAt, FREE } from './grid.js';
import { DEFAULT_HEIGHT, obstaclesFor } from './obstacles.js';
import { isInsideFilled, solidCells } from './solid-cells.js';
import { checkVehicleStart, listVehicleStarts } from './vehicle-space.js';
import type { WorldModel } from './world.js';

/** Metres between a wall and the robot's edge that make the origin a safe start. */
const SAFE_GAP = 0.1;
/** Metres between a wall and the robot's edge beyond which one place is as good as another. */
const AMPLE_GAP = 1;
/** Metres of free travel beyond which one heading is as good as another. */
const AMPLE_RUN = 3;
/** Metres of free travel for which the robot keeps facing +x. */
const FAIR_RUN = 1;
/** In how many directions a gap in the outer wall may show from a place that is still inside. */
const OPENINGS = 2;
/** Square metres of enclosed floor that make a building. */
const LEAST_INDOORS = 4;
const MAX_PLAN_CELLS = 1_000_000;
/** Metres. Coarser plans use a multiple, so that chosen poses are round numbers. */
const FINEST_STEP = 0.05;
/** In order of preference, and as short as a user would type them. */
const HEADINGS = [0, 1.571, 3.142, -1.571, 0.785, 2.356, -2.356, -0.785];

type Point = Pick<Pose2D, 'x' | 'y'>;

type Starting = number | (FloorShape & { readonly vehicle?: VehicleModel });

interface Body extends FloorShape {
  readonly height: number;
}

function makeProbe(shape: number | FloorShape, height: number): Body {
  const { radius, footprint, layers }: FloorShape =
    typeof shape === 'number' ? { radius: shape } : shape;
  return { radius, footprint, layers, height };
}

/** A robot that keeps off the outlines cannot get into a mesh, so this leaves meshes out. */
function clearanceAt(world: WorldModel, x: number, y: number): number {
  return isInsideWall(world, x, y) ? 0 : distanceToWalls(world.walls, x, y);
}

function toMillimetres(metres: number): number {
  return Math.round(metres * 1000) / 1000 + 0;
}

function makeFloorPlan(world: WorldModel, radius: number, margin: number): FloorPlan {
  const bounds = widen(world.bounds, margin);
  const [width, height] = [bounds.maxX - bounds.minX, bounds.maxY - bounds.minY];
  const affordable = Math.max(
    Math.sqrt((width * height) / MAX_PLAN_CELLS),
    (width + height) / MAX_PLAN_CELLS,
  );
  const steps = Math.max(Math.floor(radius / 2 / FINEST_STEP), Math.ceil(affordable / FINEST_STEP));
  return new FloorPlan(world.walls, bounds, steps * FINEST_STEP);
}

/**
 * The best place in the building. That is the region that the robot can drive through with the
 * most floor that has walls all round it: outside, and inside crates, a map may be free too.
 */
function findPlace(
  world: WorldModel,
  { radius, height }: Body,
  margin: number,
  isFloor: (x: number, y: number) => boolean,
): Point | undefined {
  const plan = makeFloorPlan(world, radius, margin);
  const { columns, rows, step } = plan;
  const blocked = solidCells(world, height, {
    x: plan.cellX(0),
    y: plan.cellY(0),
    columns,
    rows,
    step,
  });
  for (let cell = 0; cell < blocked.length; cell++) {
    const x = plan.cellX(cell);
    const y = plan.cellY(cell);
    if (plan.walled[cell] || plan.cellAt(x, y) < 0 || !isFloor(x, y)) blocked[cell] = 1;
  }
  const distances = plan.distancesTo(blocked);
  const enclosures = plan.enclosures();
  const weights = Array.from({ length: DIRECTIONS + 1 }, (_, walled) => 3 ** walled);
  const region = plan.heaviestRegion(
    distances.map((distance, cell) => (distance >= radius ? weights[enclosures[cell]] : 0)),
  );

  // Among loose objects, the best enclosed place is only the tightest gap.
  const indoors = region.filter((cell) => enclosures[cell] >= DIRECTIONS - OPENINGS).length;
  if (!world.grid && !world.room && indoors * step ** 2 < LEAST_INDOORS) enclosures.fill(0);

  const centre = { x: 0, y: 0, weight: 0 };
  let mostEnclosed = 0;
  for (const cell of region) {
    const weight = weights[enclosures[cell]];
    centre.weight += weight;
    centre.x += ((plan.cellX(cell) - centre.x) * weight) / centre.weight;
    centre.y += ((plan.cellY(cell) - centre.y) * weight) / centre.weight;
    mostEnclosed = Math.max(mostEnclosed, enclosures[cell]);
  }
  const origin = plan.cellAt(0, 0);
  const originIsInside = region.includes(origin) && enclosures[origin] >= mostEnclosed - OPENINGS;
  if (originIsInside && clearanceAt(world, 0, 0) >= radius + SAFE_GAP) return { x: 0, y: 0 };

  let best: Point | undefined;
  let bestScore = -Infinity;
  for (const cell of region) {
    const x = plan.cellX(cell);
    const y = plan.cellY(cell);
    // A direction without a wall costs as much as half a metre of room; the centre breaks ties.
    const room = Math.min(distances[cell], radius + AMPLE_GAP) + enclosures[cell] / 2;
    if (room <= bestScore) continue;
    const score = room - Math.hypot(x - centre.x, y - centre.y) / 1000;
    if (score <= bestScore) continue;
    const place = { x: toMillimetres(x), y: toMillimetres(y) };
    // The plan's distances can be a tenth and a cell too long.
    const surelyFits = 0.9 * distances[cell] - plan.step >= radius;
    if (surelyFits || clearanceAt(world, place.x, place.y) >= radius) {
      [best, bestScore] = [place, score];
    }
  }
  return best;
}

/** How far the robot can drive straight on, up to AMPLE_RUN. */
function freeRun(world: WorldModel, { x, y }: Point, yaw: number, radius: number): number {
  let run = 0;
  for (let gap = clearanceAt(world, x, y) - radius; gap >= 0 && run < AMPLE_RUN;) {
    run += Math.max(gap, FINEST_STEP);
    gap = clearanceAt(world, x + run * Math.cos(yaw), y + run * Math.sin(yaw)) - radius;
  }
  return Math.min(run, AMPLE_RUN);
}

function chooseHeading(world: WorldModel, place: Point, radius: number): number {
  if (freeRun(world, place, 0, radius) >= FAIR_RUN) return 0;
  const runs = HEADINGS.map((yaw) => freeRun(world, place, yaw, radius));
  return HEADINGS[runs.indexOf(Math.max(...runs))];
}

/** What is wrong with a start, to follow "The start pose". */
function problemAt(
  world: WorldModel,
  { x, y, yaw }: Readonly<Pose2D>,
  body: Body,
): string | undefined {
  if (![x, y, yaw].every(Number.isFinite)) return `with yaw ${yaw} must be finite`;
  if (isInsideWall(world, x, y)) {
    return `is ${world.grid ? 'inside a wall' : 'outside the room'} of ${world.name}`;
  }
  if (isInsideSolid(world, x, y, body.height)) return `is inside a solid object of ${world.name}`;
  if (world.sea && !isInsideFilled(world, x, y, -0.01)) return `is in the sea of ${world.name}`;
  const { walls, layers = [{ walls }] } = obstaclesFor(world, body);
  if (body.footprint) {
    const wall = (body.layers ?? [{ footprint: body.footprint }])
      .map(({ footprint }, i) => wallUnder(layers[i].walls, footprint, { x, y, yaw }))
      .find(Boolean);
    return (
      wall &&
      `with yaw ${yaw} puts the robot's footprint across a wall of ${world.name}, ` +
        `near (${toMillimetres(wall.x)}, ${toMillimetres(wall.y)})`
    );
  }
  const clearance = distanceToWalls(walls, x, y);
  if (clearance >= body.radius - TOUCHING) return undefined;
  return (
    `puts the robot inside a wall of ${world.name}: the wall is ${toMillimetres(clearance)} m ` +
    `away, and the robot's radius is ${toMillimetres(body.radius)} m`
  );
}

/** For a polygon with no room to turn: the roomiest place, at a heading that fits there. */
function findTightSpawn(
  world: WorldModel,
  { footprint, height }: Body,
  isFloor: (x: number, y: number) => boolean,
): Pose2D | undefined {
  if (!footprint) return undefined;
  const radius = innerRadius(footprint);
  const place = findPlace(world, { radius, height }, 0, isFloor);
  if (!place) return undefined;
  const degrees = Array.from({ length: 360 }, (_, i) => toMillimetres(((i - 179) * Math.PI) / 180));
  return [...HEADINGS, ...degrees]
    .map((yaw) => ({ ...place, yaw }))
    .find((pose) => !wallUnder(world.walls, footprint, pose));
}

function findSpawn(world: WorldModel, body: Body): Pose2D | undefined {
  const { grid, room } = world;
  const origin = { x: 0, y: 0, yaw: 0 };
  if (world.sea) return [world.start, origin].find((one) => one && !problemAt(world, one, body));
  if (!grid && !problemAt(world, origin, body)) return origin;
  const { walls } = obstaclesFor(world, body);
  // A ground plane may reach far beyond the things on it, and would make the plan coarse.
  const bounds =
    grid || room ? world.bounds : widen(boundsOfWalls(walls), 2 * (body.radius + AMPLE_GAP));
  const outlined = { ...world, walls, bounds };
  const isOpen = (x: number, y: number): boolean => !isInsideWall(world, x, y);
  const isFree = grid ? (x: number, y: number) => cellAt(grid, x, y) === FREE : isOpen;
  const roomy = findPlace(outlined, body, 0, isFree);
  const tight = roomy ? undefined : findTightSpawn(outlined, body, isFree);
  if (tight) return tight;
  // A map with no free floor that is wide enough still has its unknown cells and its surroundings.
  const place = roomy ?? findPlace(outlined, body, 4 * (body.radius + SAFE_GAP), isOpen);
  return place && { ...place, yaw: chooseHeading(outlined, place, body.radius) };
}

function noRoomFix({ grid, room, sea }: WorldModel): string {
  if (sea) return 'Give the world a "start" on a solid whose top is at z = 0.';
  const suspect = grid ? "map's resolution" : room ? "room's size" : "world's scale and floor";
  return `Use a smaller robot, or check the ${suspect}.`;
}

/**
 * The world's own start, or else a safe one: inside the building, with room to drive ahead.
 * @param shape A radius, or a robot.
 */
export function chooseSpawn(world: WorldModel, shape: Starting, height = DEFAULT_HEIGHT): Pose2D {
  if (typeof shape === 'object' && shape.vehicle)
    return listVehicleStarts(world, shape.vehicle).next().value;
  const body = makeProbe(shape, height);
  if (world.start) {
    checkSpawn(world, world.start, shape, { file: world.name }, height);
    return { ...world.start };
  }
  const spawn = findSpawn(world, body);
  if (spawn) return spawn;
  throw new InputError(
    `The world ${world.name} has no room for a robot of radius ${toMillimetres(body.radius)} m.`,
    noRoomFix(world),
  );
}

/**
 * Refuses a start at which a robot of this size would be in a wall or an object.
 * @param shape A radius, or a robot.
 * @param namedAt The line that gave the pose, if a file did.
 */
export function checkSpawn(
  world: WorldModel,
  pose: Start,
  shape: Starting,
  namedAt?: SourceLocation,
  height = DEFAULT_HEIGHT,
): void {
  if (typeof shape === 'object' && shape.vehicle)
    return checkVehicleStart(world, shape.vehicle, pose, namedAt);
  const body = makeProbe(shape, height);
  const problem = problemAt(world, pose, body);
  if (!problem) return;
  const spawn = findSpawn(world, body);
  const fix = spawn
    ? `Start at x:=${spawn.x} y:=${spawn.y} yaw:=${spawn.yaw}, or give no pose to have one chosen.`
    : noRoomFix(world);
  throw new InputError(`The start pose (${pose.x}, ${pose.y}) ${problem}.`, fix, namedAt);
}
