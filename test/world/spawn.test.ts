import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { InputError } from '../../src/core/errors.js';
import { builtinWorld } from '../../src/world/builtin.js';
import { cellAt } from '../../src/world/grid.js';
import { checkSpawn, chooseSpawn } from '../../src/world/spawn.js';
import { hasSamples, samplePath } from '../support/files.js';
import { SAMPLE_MAPS, worldOfPicture } from '../support/maps.js';

/** The cells under a robot after it drove `run` metres ahead, found without the walls. */
function cellsUnder(grid, { x, y, yaw }, radius, run = 0) {
  const cells = new Set();
  for (let reach = radius - 1e-3; reach > 0; reach -= 0.02) {
    for (let angle = 0; angle < 2 * Math.PI; angle += 0.1) {
      const pointX = x + run * Math.cos(yaw) + reach * Math.cos(angle);
      cells.add(cellAt(grid, pointX, y + run * Math.sin(yaw) + reach * Math.sin(angle)));
    }
  }
  return [...cells];
}

describe('chooseSpawn', () => {
  test.each(['wall', 'rooms'])('starts at the origin of %s, facing +x', (name) => {
    expect(chooseSpawn(builtinWorld(name), 0.31)).toEqual({ x: 0, y: 0, yaw: 0 });
  });

  test('takes the larger part of a room that a wall cuts near the origin', async () => {
    const world = await loadWorld('wall', { extraWalls: [0.1, -1e9, 0.1, 1e9] });
    expect(chooseSpawn(world, 0.3).x).toBeLessThan(-1);
  });

  test('prefers a building with an open door to a larger yard and to a closed crate', () => {
    const yard = Array(12).fill('.'.repeat(26));
    const picture = [
      '..........................',
      '.#####.......###########..',
      '.#...#.......#.........#..',
      '.#...#.......#.........#..',
      '.#...#.......#.........#..',
      '.#####.......#.........#..',
      '.............#.........#..',
      '.............####..#####..',
      ...yard,
    ];
    const origin = { x: -3, y: -3, yaw: 0 };
    const { x, y } = chooseSpawn(worldOfPicture(picture, { origin }), 0.2);
    expect([x > 11 && x < 20, y > 10 && y < 15]).toEqual([true, true]);
  });

  test('keeps a safe origin, and faces along the corridor', () => {
    const picture = ['###', ...Array(8).fill('#.#'), '###'];
    const world = worldOfPicture(picture, { origin: { x: -1.5, y: -8, yaw: 0 } });
    expect(chooseSpawn(world, 0.2)).toEqual({ x: 0, y: 0, yaw: -1.571 });
  });

  test('says so when the robot fits nowhere', () => {
    expect(() => chooseSpawn(builtinWorld('wall'), 3.5)).toThrow(/no room .* radius 3.5 m/);
  });

  test('never overlaps an occupied cell', () => {
    const line = fc.string({ unit: fc.constantFrom(...'#?....'), minLength: 9, maxLength: 9 });
    const between = (min, max) => fc.double({ min, max, noNaN: true });
    const origins = fc.record({ x: between(-3, 1), y: between(-3, 1), yaw: between(-3, 3) });
    const lines = fc.array(line, { minLength: 1, maxLength: 9 });
    const property = fc.property(lines, origins, between(0.05, 0.6), (picture, origin, radius) => {
      const world = worldOfPicture(picture, { origin, resolution: 0.3 });
      const spawn = chooseSpawn(world, radius);
      expect(cellsUnder(world.grid, spawn, radius)).not.toContain(100);
      checkSpawn(world, spawn, radius);
    });
    fc.assert(property, { seed: 3 });
  });

  describe.skipIf(!hasSamples).each([0.2, 0.31])('on the sample maps, at radius %d', (radius) => {
    test.each([
      ['depot', [1, 1, 29, 14]],
      ['tb3_sandbox', [-2.5, -2.5, 2.5, 2.5]],
      ['warehouse', [0, 0, 0, 0]],
      ['playground', [0, 0, 0, 0]],
      ['aws', [0, 0, 0, 0]],
      ['apartment', [0, 0, 0, 0]],
    ])('%s: starts indoors, with a metre of free floor ahead', async (name, box) => {
      const world = await loadWorld(samplePath(SAMPLE_MAPS[name]));
      const spawn = chooseSpawn(world, radius);
      const [minX, minY, maxX, maxY] = box;
      expect(spawn).toSatisfy(({ x, y }) => x >= minX && x <= maxX && y >= minY && y <= maxY);
      for (const run of [0, 0.3, 0.6, 0.9]) {
        expect(cellsUnder(world.grid, spawn, radius, run)).toEqual([0]);
      }
    });
  });
});

describe('checkSpawn', () => {
  const wall = builtinWorld('wall');
  const at = (x, y) => ({ x, y, yaw: 0 });

  test('accepts a robot that touches a wall, and refuses one that overlaps it', () => {
    checkSpawn(wall, at(1.69, 0), 0.31);
    expect(() => checkSpawn(wall, at(1.7, 0), 0.31)).toThrow(/wall is 0.3 m away/);
    expect(() => checkSpawn(wall, at(2, 1.7), 0.31)).toThrow(/Start at x:=0 y:=0 yaw:=0/);
  });

  test.each([at(20, 0), at(NaN, 0), { x: 0, y: 0, yaw: Infinity }])('refuses %o', (pose) => {
    expect(() => checkSpawn(wall, pose, 0.2)).toThrow(InputError);
  });

  test('refuses the middle of a solid block, far from any wall', () => {
    const world = worldOfPicture(['###...', '###...', '###...']);
    expect(() => checkSpawn(world, at(1.5, 1.5), 0.2)).toThrow(/inside a wall[^]*x:=[34]/);
  });

  test('refuses unknown ground only when it is solid', () => {
    const picture = ['???...', '???...', '???...'];
    checkSpawn(worldOfPicture(picture), at(1.5, 1.5), 0.2);
    const solid = worldOfPicture(picture, { unknownIsSolid: true });
    expect(() => checkSpawn(solid, at(1.5, 1.5), 0.2)).toThrow(/inside a wall/);
  });
});
