import { translation } from '../math/transform.js';
import type { VehicleModel } from '../model/vehicle.js';
import type { BodyShape } from './bodies.js';
import { ALL_HEIGHTS, Profile, ROUND_WITHIN } from './body-profile.js';
import { boxOfMeshes } from './bounds.js';
import { type Corner, distinctCorners, type FloorShape } from './footprint.js';
import { transformMesh } from './mesh.js';
import { prismMesh } from './polygons.js';
import type { Mesh } from '../model/shapes.js';

const LEAST_SIDES = 8;

type RobotOutline = FloorShape & {
  readonly height: number;
  readonly mesh?: Mesh;
  readonly vehicle?: VehicleModel;
};

const meshShapes = new WeakMap<Mesh, BodyShape>();
const robotShapes = new WeakMap<object, BodyShape>();

/** The corners of a polygon within a disc. An even count keeps it the same ahead and behind. */
function rimCorners(radius: number): Corner[] {
  const needed = Math.PI / Math.acos(Math.max(1 - ROUND_WITHIN / radius, 0));
  const sides = Math.max(2 * Math.ceil(needed / 2), LEAST_SIDES);
  return Array.from({ length: sides }, (_, i) => {
    const angle = (2 * Math.PI * i) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
}

/** Of a robot that stands at its origin. A footprint's outline runs from corner to corner. */
export function robotShape(robot: RobotOutline): BodyShape {
  const { bottom = 0 } = robot.vehicle ?? {};
  const top = robot.vehicle ? bottom + robot.vehicle.size[2] : robot.height;
  const corners = distinctCorners(robot.footprint ?? []);
  const isDisc = corners.length === 0;
  return {
    mesh:
      robot.mesh ??
      transformMesh(
        prismMesh([isDisc ? rimCorners(robot.radius) : corners], top - bottom),
        translation(0, 0, bottom),
      ),
    outline: Float64Array.from(
      corners.flatMap((corner, i) => [...corner, ...corners[(i + 1) % corners.length]]),
    ),
    radius: isDisc ? robot.radius : Math.max(...corners.map(([x, y]) => Math.hypot(x, y))),
    bottom,
    top,
    drives: true,
  };
}

/** Robots of one model share a shape, and so all that is built on it. */
export function sharedRobotShape(robot: RobotOutline): BodyShape {
  const shape = robotShapes.get(robot) ?? robotShape(robot);
  robotShapes.set(robot, shape);
  return shape;
}

/** The footprint of a robot's shape: x, y for each corner, and none for a disc. */
export function shapeFootprint({ outline }: BodyShape): number[] {
  return [...outline].filter((_, i) => i % 4 < 2);
}

/** Of an obstacle that looks like `mesh`. */
export function meshShape(mesh: Mesh): BodyShape {
  const known = meshShapes.get(mesh);
  if (known) return known;
  const { minZ: bottom, maxZ: top } = boxOfMeshes([mesh]);
  const { outline, radius } = Profile.cut(mesh, ALL_HEIGHTS);
  const shape = { mesh, outline, radius, bottom, top, drives: false };
  meshShapes.set(mesh, shape);
  return shape;
}
