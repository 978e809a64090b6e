import { describe, expect, it } from 'vitest';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { builtinWorld } from '../../src/world/builtin.js';
import { distanceToWalls } from '../../src/world/clearance.js';
import { spreadStarts } from '../../src/world/fleet-starts.js';
import { cellAt, FREE } from '../../src/world/grid.js';
import { boxMesh } from '../../src/world/primitives.js';
import { checkSpawn, chooseSpawn } from '../../src/world/spawn.js';
import { hasSamples, samplePath } from '../support/files.js';
import { SAMPLE_MAPS, worldOfPicture } from '../support/maps.js';
import { badInput } from '../support/meshes.js';
import { at, moved, ROBOTS } from './crowds.js';

const WALL = builtinWorld('wall');
const spread = (world, count, { from = at(0, 0), isTaken = () => false } = {}) =>
  spreadStarts(world, from, Array(count).fill(ROBOTS.disc), isTaken);
const leastApart = (starts) =>
  Math.min(
    ...starts.map((a, i) =>
      Math.min(...starts.slice(0, i).map((b) => Math.hypot(a.x - b.x, a.y - b.y))),
    ),
  );

describe('spreadStarts', () => {
  it('is roomy and near, and keeps each start when more are added', () => {
    const starts = spread(WALL, 30);
    expect(leastApart(starts)).toBeGreaterThan(0.999);
    expect(starts.slice(0, 5)).toEqual(spread(WALL, 5));
    for (const { x, y } of starts.slice(0, 5)) expect(Math.hypot(x, y)).toBeLessThan(1.5);
  });

  it('packs tighter if need be, and says how many fit', () => {
    const starts = spread(WALL, 200);
    expect(leastApart(starts)).toBeGreaterThan(0.4);
    for (const start of starts) checkSpawn(WALL, start, 0.2);
    expect(() => spread(WALL, 500)).toThrow(
      expect.objectContaining(badInput(/wall has room for [23]\d\d more robots.*but 500/)),
    );
  });

  it('fits robots of different sizes', () => {
    const robots = Array(4).fill(Object.values(ROBOTS)).flat();
    const starts = spreadStarts(WALL, at(-4.8, 0), robots, () => false);
    starts.forEach((start, i) => {
      checkSpawn(WALL, start, robots[i]);
      starts.slice(0, i).forEach(({ x, y }, j) => {
        expect(Math.hypot(x - start.x, y - start.y)).toBeGreaterThan(
          robots[i].radius + robots[j].radius,
        );
      });
    });
  });

  it('keeps clear of solids, docks and other bodies', () => {
    const objects = [{ name: 'crate', ...moved(boxMesh(3, 3, 1), -2.5, 0, 0.5) }];
    const world = { ...WALL, objects, population: { docks: [{ pose: at(1, 1) }] } };
    const isTaken = (_, { x, y }) => Math.hypot(x, y) < 0.4;
    for (const { x, y } of spread(world, 20, { isTaken })) {
      expect(Math.max(Math.abs(x + 2.5), Math.abs(y))).toBeGreaterThan(1.7);
      expect(Math.hypot(x - 1, y - 1)).toBeGreaterThan(0.7);
      expect(Math.hypot(x, y)).toBeGreaterThan(0.6);
    }
  });

  it('passes only the doors that the robot passes', () => {
    const rooms = (door) =>
      worldOfPicture(
        Array.from(
          { length: 20 },
          (_, row) => `${' '.repeat(20)}${row >= 5 && row < 5 + door ? ' ' : '#'}${' '.repeat(60)}`,
        ),
        { resolution: 0.1 },
      );
    const from = at(1, 1);
    expect(spread(rooms(6), 30, { from }).some(({ x }) => x > 2)).toBe(true);
    expect(() => spread(rooms(3), 40, { from })).toThrow(/has room for/);
  });

  it.skipIf(!hasSamples).each(Object.keys(SAMPLE_MAPS))(
    'fills the free floor of %s',
    async (name) => {
      const world = await loadWorld(samplePath(SAMPLE_MAPS[name]));
      const starts = spread(world, { warehouse: 1000, depot: 100, testmap: 1 }[name] ?? 8, {
        from: chooseSpawn(world, 0.2),
      });
      expect(leastApart(starts)).toBeGreaterThan(0.4);
      for (const { x, y } of starts) {
        expect(cellAt(world.grid, x, y)).toBe(FREE);
        expect(distanceToWalls(world.walls, x, y)).toBeGreaterThan(0.2);
      }
    },
  );
});
