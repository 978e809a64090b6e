// What a vehicle can run into, and where it may start.
import { InputError, type SourceLocation } from '../core/errors.js';
import { ORIGIN, type Pose2D, type Start } from '../math/pose.js';
import type { VehicleModel } from '../model/vehicle.js';
import { boxOfMeshes } from './bounds.js';
import { listSolids } from './obstacles.js';
import type { Mesh } from '../model/shapes.js';
import { isInsideFilled } from './solid-cells.js';
import { NearbyTriangles, TriangleSet } from './triangle-set.js';
import type { WorldModel } from './world.js';

/** Along the longest side of a vehicle's box. */
const MAX_SPHERES = 12;
/** Metres by which a start may overlap something, as a vehicle that rests on it does. */
const OVERLAP = 0.02;
/** Metres. */
const USUAL = { depth: 3, heightOverSea: 10, heightOverFloor: 1 };
/** Places that are tried for each vehicle of a fleet. */
const MAX_PLACES = 40_000;

export interface FixedSolids {
  /** The z of the seabed or the floor, which has no end. */
  readonly floor: number;
  readonly triangles: TriangleSet;
}

function wallMesh({ walls, wallHeight }: WorldModel): Mesh {
  const vertices = new Float64Array(3 * walls.length);
  const triangles = new Uint32Array(1.5 * walls.length);
  for (let i = 0; i < walls.length; i += 4) {
    const [x1, y1, x2, y2] = walls.subarray(i, i + 4);
    vertices.set([x1, y1, 0, x2, y2, 0, x2, y2, wallHeight, x1, y1, wallHeight], 3 * i);
    triangles.set([i, i + 1, i + 2, i, i + 2, i + 3], 1.5 * i);
  }
  return { vertices, triangles };
}

const known = new WeakMap<WorldModel, FixedSolids>();

export function findFixedSolids(world: WorldModel): FixedSolids {
  let fixed = known.get(world);
  if (fixed) return fixed;
  const solids = listSolids(world);
  const ground = world.entries?.floor ? 0 : Math.min(0, boxOfMeshes(solids).minZ);
  const triangles = new TriangleSet([wallMesh(world), ...solids]);
  known.set(world, (fixed = { floor: world.sea ? -world.sea.depth : ground, triangles }));
  return fixed;
}

/** Overlapping spheres of one radius, which touch all six sides of a vehicle's box. */
export function fillWithSpheres({ size, bottom }: VehicleModel): {
  radius: number;
  /** x, y and z for each. */
  centres: Float64Array;
  /** From base_link to the box's furthest corner. */
  reach: number;
} {
  const radius = Math.min(...size) / 2;
  const [xs, ys, zs] = size.map((side) => {
    const span = side - 2 * radius;
    const gaps = Math.min(Math.ceil(span / (1.5 * radius)), MAX_SPHERES - 1);
    return Array.from({ length: gaps + 1 }, (_, i) => span * (i / (gaps || 1) - 0.5));
  });
  const middle = bottom + size[2] / 2;
  const centres = xs.flatMap((x) => ys.flatMap((y) => zs.flatMap((z) => [x, y, middle + z])));
  const reach = Math.hypot(size[0] / 2, size[1] / 2, Math.abs(middle) + size[2] / 2);
  return { radius, centres: Float64Array.from(centres), reach };
}

function usualHeight({ sea }: WorldModel, { domain }: VehicleModel): number {
  if (domain === 'air') return sea ? USUAL.heightOverSea : USUAL.heightOverFloor;
  return domain === 'underwater' && sea ? -Math.min(USUAL.depth, sea.depth / 2) : 0;
}

/** Gives a start with no height the usual one: afloat, submerged or hovering. */
export function withHeight(
  world: WorldModel,
  vehicle: VehicleModel,
  start: Start,
): Required<Start> {
  return { x: start.x, y: start.y, z: start.z ?? usualHeight(world, vehicle), yaw: start.yaw };
}

/** What is wrong with a start, to follow "The start pose". */
function problemAt(world: WorldModel, vehicle: VehicleModel, start: Start): string | undefined {
  const { x, y, z, yaw } = withHeight(world, vehicle, start);
  if (!Number.isFinite(x + y + z + yaw)) return 'must be finite';
  const { floor, triangles } = findFixedSolids(world);
  if (z + vehicle.bottom < floor - OVERLAP)
    return `puts the robot under the ${world.sea ? 'seabed' : 'floor'} of ${world.name}`;
  const { radius, centres } = fillWithSpheres(vehicle);
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  const near = new NearbyTriangles();
  near.range = Math.max(radius - OVERLAP, radius / 2);
  for (let i = 0; i < centres.length && near.count === 0; i += 3) {
    const [ahead, left, up] = centres.subarray(i, i + 3);
    near.centre.set([x + cos * ahead - sin * left, y + sin * ahead + cos * left, z + up]);
    triangles.collect(near);
  }
  const isInside = near.count > 0 || isInsideFilled(world, x, y, near.centre[2]);
  return isInside ? `is inside a wall or a solid object of ${world.name}` : undefined;
}

export function checkVehicleStart(
  world: WorldModel,
  vehicle: VehicleModel,
  start: Start,
  namedAt?: SourceLocation,
): void {
  if (vehicle.domain !== 'air' && !world.sea) {
    throw new InputError(
      `The robot needs water, and the world ${world.name} has no sea.`,
      'Use world:=harbour, or give your world file a "sea".',
      namedAt,
    );
  }
  const problem = problemAt(world, vehicle, start);
  if (!problem) return;
  throw new InputError(
    `The start pose (${start.x}, ${start.y}, ${withHeight(world, vehicle, start).z}) ${problem}.`,
    'Give another x, y or z, or give no pose to have one chosen.',
    namedAt,
  );
}

/**
 * Free starts, nearest to `from` first, in rows abreast of it and behind it.
 * @param isTaken Whether a body is in the way there.
 */
export function* listVehicleStarts(
  world: WorldModel,
  vehicle: VehicleModel,
  isTaken: (start: Required<Start>) => boolean = () => false,
  from: Readonly<Pose2D> = world.sea?.start ?? world.start ?? ORIGIN,
): Generator<Required<Start>, never> {
  if (vehicle.domain !== 'air' && !world.sea) checkVehicleStart(world, vehicle, from);
  const spacing = (world.sea ? 3 : 1.5) * Math.max(vehicle.size[0], vehicle.size[1]);
  const [cos, sin] = [spacing * Math.cos(from.yaw), spacing * Math.sin(from.yaw)];
  const room = world.room ?? (world.grid && world.bounds);
  for (let ring = 0; 2 * ring * ring < MAX_PLACES; ring++) {
    for (let step = -2 * ring; step <= 2 * ring; step++) {
      const back = Math.min(ring, 2 * ring - Math.abs(step));
      const left = Math.min(Math.max(step, -ring), ring);
      const [x, y] = [from.x - back * cos - left * sin, from.y - back * sin + left * cos];
      if (room && !(x > room.minX && x < room.maxX && y > room.minY && y < room.maxY)) continue;
      const start = withHeight(world, vehicle, { x, y, yaw: from.yaw });
      if (!isTaken(start) && !problemAt(world, vehicle, start)) yield start;
    }
  }
  throw new InputError(
    `The world ${world.name} has no more room for this robot near (${from.x}, ${from.y}).`,
    'Use fewer or smaller robots, or give each robot a start.',
  );
}
