import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { distanceToWalls, isInsideSolid } from '../../src/world/clearance.js';
import { SlidingDisc } from '../../src/physics/planar/sliding-disc.js';
import { mergeMeshes, transformMesh } from '../../src/world/mesh.js';
import { obstaclesFor } from '../../src/world/obstacles.js';
import { boxMesh, planeMesh, sphereMesh } from '../../src/world/primitives.js';
import { checkSpawn, chooseSpawn } from '../../src/world/spawn.js';
import { poseTransform } from '../../src/math/transform.js';
import { objBox, worldOf } from '../support/meshes.js';

const at = (mesh, ...pose) => transformMesh(mesh, poseTransform(pose));
const among = (...solids) => ({
  name: 'test',
  walls: new Float64Array(),
  wallHeight: 2,
  bounds: { minX: -9, minY: -9, maxX: 9, maxY: 9 },
  solids,
  warnings: [],
});
const ORIGIN = { x: 0, y: 0, yaw: 0 };

/** Where a robot of radius 0.2 m gets to, driving 5 m along x. */
function drive(world, height) {
  const disc = new SlidingDisc(obstaclesFor(world, { height }), 0.2);
  const centre = { x: 0, y: 0 };
  for (let i = 0; i < 100; i++) disc.move(Object.assign(centre, { dx: 0.05, dy: 0 }), 0.05);
  return centre.x;
}

describe('obstaclesFor', () => {
  test('keeps the very walls of a world that has only walls and a floor', async () => {
    const world = await loadWorld('rooms');
    expect(obstaclesFor(world, { height: 0.3 }).walls).toBe(world.walls);
  });

  test.each([
    ['a crate', at(boxMesh(1, 1, 1), 2.5, 0, 0.5), 1.8],
    ['a mat', at(boxMesh(1, 1, 0.02), 2.5, 0, 0.01), 5],
    ['a high table top', at(boxMesh(1, 1, 0.02), 2.5, 0, 0.7), 5],
    ['a low sheet', at(planeMesh(1, 1), 2.5, 0, 0.2), 1.8],
    [
      'a ramp of 1 in 10, where it is 4 cm high',
      at(planeMesh(4, 1), 2, 0, 0, 0, -Math.atan(0.1)),
      2.2,
    ],
  ])('a robot 0.3 m high meets %s', (_, mesh, reached) => {
    expect(drive(among(mesh), 0.3)).toBeCloseTo(reached, 4);
  });

  test('a turned box of many triangles becomes four walls', () => {
    const tiles = Array.from({ length: 400 }, (_, i) => at(boxMesh(1, 1, 0.01), 0, 0, i / 100));
    expect(
      obstaclesFor(among(at(mergeMeshes(tiles), 3, 1, 0, 0, 0, 0.4)), { height: 1 }).walls,
    ).toHaveLength(16);
  });

  test('a ball, however it is turned, is as wide as its widest part within the band', () => {
    const between = (min, max) => fc.double({ min, max, noNaN: true });
    const property = fc.property(
      between(-0.5, 1),
      between(0.1, 1),
      between(0, 3),
      (z, height, roll) => {
        const { walls } = obstaclesFor(among(at(sphereMesh(1), 3, 0, z, roll, 1)), { height });
        const offCentre = Math.max(0, z - height, 0.04 - z);
        expect(distanceToWalls(walls, 0, 0)).toBeCloseTo(3 - Math.sqrt(1 - offCentre ** 2), 1.8);
      },
    );
    fc.assert(property, { seed: 2, numRuns: 30 });
  });

  test('thousands of slivers are thinned, and keep their outline to 2 cm', () => {
    const slivers = Array.from({ length: 20_000 }, (_, i) =>
      at(planeMesh(0.1, 0.004), Math.cos(i), Math.sin(i), 0.1, 0, Math.PI / 2, 3 * i),
    );
    const { walls } = obstaclesFor(among(mergeMeshes(slivers)), { height: 0.3 });
    expect(walls.length / 4).toBeLessThan(1500);
    for (let i = 0; i < 300; i++)
      expect(distanceToWalls(walls, Math.cos(i), Math.sin(i))).toBeLessThan(0.02);
  });
});

describe('the start among meshes', () => {
  const ground = planeMesh(100, 100);
  const crate = at(boxMesh(2, 2, 1), 0, 0, 0.5);
  const hall = at(boxMesh(10, 8, 3), 0, 0, 1.5);

  test.each([
    ['a crate', [ground, crate]],
    ['a crate in one mesh with its hall', [mergeMeshes([hall, crate])]],
    ['a crate without a bottom', [ground, { ...crate, triangles: crate.triangles.subarray(6) }]],
    ['two crates in one place', [ground, crate, crate]],
    ['a low platform', [ground, at(planeMesh(2, 2), 0, 0, 0.1)]],
  ])('is beside %s, with room', (_, solids) => {
    const world = among(...solids);
    const { x, y } = chooseSpawn(world, 0.2);
    expect(Math.max(Math.abs(x), Math.abs(y))).toSatisfy((away) => away > 1.5 && away < 3.8);
    expect(() => checkSpawn(world, ORIGIN, 0.2)).toThrow(/inside a solid object[^]*Start at x:=/);
  });

  test.each([
    ['a closed hall', [ground, hall]],
    ['a hall with thick walls', [mergeMeshes([hall, at(boxMesh(11, 9, 4), 0, 0, 1.5)])]],
    ['a sphere that is the whole world', [sphereMesh(1)]],
    ['a furnished primitive', [{ ...hall, filled: true }, at(crate, 3, 0, 0)]],
    ['a canopy', [ground, at(boxMesh(2, 2, 0.1), 0, 0, 1)]],
  ])('is the origin within %s', (_, solids) => {
    expect(chooseSpawn(among(...solids), 0.2)).toEqual(ORIGIN);
  });

  test('a large primitive alone is solid', () => {
    expect(isInsideSolid(among({ ...hall, filled: true }), 0, 0)).toBe(true);
  });

  test('depends on the height of the robot', () => {
    const world = among(at(boxMesh(2, 2, 0.1), 0, 0, 1));
    checkSpawn(world, ORIGIN, 0.2, undefined, 0.9);
    expect(() => checkSpawn(world, ORIGIN, 0.2, undefined, 1)).toThrow(/inside a solid/);
  });

  test('is indoors when the origin is the corner of a building', async () => {
    const walls = [
      [0, 0, 6, 0.1],
      [0, 4, 6, 4.1],
      [0, 0, 0.1, 4],
      [6, 0, 6.1, 3],
    ];
    const text = walls.map(([x1, y1, x2, y2]) => objBox('wall', [x1, y1, 0], [x2, y2, 2]));
    const { x, y } = chooseSpawn(await worldOf({ 'house.obj': text.join('') }), 0.2);
    expect([x > 1 && x < 5, y > 1 && y < 3]).toEqual([true, true]);
  });
});
