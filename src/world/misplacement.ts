import { type Box, boxOfMeshes } from './bounds.js';
import { findFloor, findLevels, SLAB, SUNKEN } from './floor.js';
import { STEP_OVER } from './obstacles.js';
import type { Mesh } from '../model/shapes.js';

/** Metres. A world that is higher is more likely drawn in smaller units. */
const TALLEST = 200;
/** Metres: how far a stray object lies beside the rest, and how large it can be. */
const [FARTHEST, LARGEST_STRAY] = [10_000, 20];

type Shape = Mesh & { readonly name?: string };

const rounded = (metres: number): number => Number(metres.toFixed(3));

function floorElsewhere(
  meshes: readonly Mesh[],
  box: Box,
  expectsFloor: boolean,
): number | undefined {
  const levels = findLevels(meshes, box);
  const slabTop = levels.findLast((z) => z > STEP_OVER && z <= SLAB);
  if (slabTop !== undefined) return slabTop;
  if (!expectsFloor) return undefined;
  // Walls that stand on 0 may have a ceiling and no floor.
  if (box.minZ >= -SUNKEN && box.minZ <= SLAB) return undefined;
  return box.minZ > SLAB || box.maxZ < 0 ? box.minZ : undefined;
}

/** Small objects that lie far from all the rest, such as one that fell through a floor in Gazebo. */
function findStrays(meshes: readonly Shape[]): Shape[] {
  const all = boxOfMeshes(meshes);
  const span = Math.max(all.maxX - all.minX, all.maxY - all.minY);
  if (all.maxZ - all.minZ <= TALLEST && span <= FARTHEST) return [];
  const boxes = meshes.map((mesh) => ({ mesh, ...boxOfMeshes([mesh]) }));
  const isApart = (a: Box, b: Box): boolean =>
    Math.max(a.minZ - b.maxZ, b.minZ - a.maxZ) > TALLEST ||
    Math.max(a.minX - b.maxX, b.minX - a.maxX, a.minY - b.maxY, b.minY - a.maxY) > FARTHEST;
  const isSmall = (box: Box): boolean =>
    Math.max(box.maxX - box.minX, box.maxY - box.minY, box.maxZ - box.minZ) < LARGEST_STRAY;
  const reach = ({ minX, minY, minZ }: Box): number => Math.hypot(minX, minY, minZ);
  const typical = boxes.toSorted((a, b) => reach(a) - reach(b))[(boxes.length - 1) >> 1];
  const isSuspect = (box: Box): boolean => isSmall(box) && isApart(box, typical);
  const rest = boxOfMeshes(boxes.filter((box) => !isSuspect(box)).map(({ mesh }) => mesh));
  return boxes.filter((box) => isSuspect(box) && isApart(box, rest)).map(({ mesh }) => mesh);
}

/** One warning for each model, however many parts it has. */
function describeStrays(strays: readonly Shape[]): string[] {
  const models = new Map(strays.map((stray) => [(stray.name ?? 'A shape').split('::')[0], stray]));
  return [...models].map(([name, stray]) => {
    const { minX, minY, minZ, maxX, maxY, maxZ } = boxOfMeshes([stray]);
    const at = [minX + maxX, minY + maxY, minZ + maxZ].map((sum) => rounded(sum / 2));
    return `"${name}" is far from the rest of the world, at (${at.join(', ')}) m. Correct its pose, or remove it.`;
  });
}

/**
 * Warnings for meshes that seem to be in the wrong unit, on their side, or off the floor.
 * @param expectsFloor Whether the meshes are the whole world, and should have a floor of their own.
 * @param hasFloor Whether that was found. Robots then stand on it, at whatever height.
 */
export function misplacements(
  meshes: readonly Mesh[],
  { expectsFloor, hasFloor }: { readonly expectsFloor: boolean; readonly hasFloor?: boolean },
): string[] {
  if (meshes.length === 0) return [];
  const box = boxOfMeshes(meshes);
  const [x, y, z] = [box.maxX - box.minX, box.maxY - box.minY, box.maxZ - box.minZ].map(rounded);
  const fix = (key: string): string =>
    `Give it "${key}" in a world file (see docs/guide/worlds.md).`;
  if (z > TALLEST) {
    return [
      `The world is ${x} x ${y} x ${z} m, so a mesh may be in millimetres. ${fix('scale: 0.001')}`,
    ];
  }
  if (expectsFloor && Math.abs(box.minY) <= SUNKEN && box.minZ < -1 && y < Math.min(x, z)) {
    return [
      `The world stands on y = 0 and reaches below z = 0, so its y may be up. ${fix('up: y')}`,
    ];
  }
  const floor = hasFloor ? undefined : floorElsewhere(meshes, box, expectsFloor);
  if (floor === undefined) return [];
  return [
    `The floor seems to be at z = ${rounded(floor)} m, but the robot drives on z = 0. ` +
      fix(`pose: [0, 0, ${rounded(-floor)}]`),
  ];
}

/** The shapes that give a world its extent, which strays do not, its floor's z unless that is 0, and the doubts about their places. */
export function surveyPlacement(
  objects: readonly Shape[],
  solids: readonly Shape[],
  options: { readonly expectsFloor: boolean },
): { all: Shape[]; floor: number | undefined; doubts: string[] } {
  const shapes = [...new Set([...objects, ...solids])];
  const strays = new Set(findStrays(shapes));
  const isNear = (shape: Shape): boolean => !strays.has(shape);
  const near = solids.filter(isNear);
  const floor = options.expectsFloor ? findFloor(near) : undefined;
  const hasFloor = floor !== undefined;
  return {
    all: shapes.filter(isNear),
    floor: floor || undefined,
    doubts: [...describeStrays([...strays]), ...misplacements(near, { ...options, hasFloor })],
  };
}
