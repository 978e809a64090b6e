import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadWorld } from '../../../src/formats/world/load-world.js';
import { NoiseStream } from '../../../src/math/noise.js';
import { SlidingDisc } from '../../../src/physics/planar/sliding-disc.js';
import { distanceToWalls } from '../../../src/world/clearance.js';
import { chooseSpawn } from '../../../src/world/spawn.js';
import { WallGrid } from '../../../src/world/wall-cells.js';
import { hasSamples, samplePath } from '../../support/files.js';

const EVERYWHERE = { minX: -Infinity, minY: -Infinity, maxX: Infinity, maxY: Infinity };
const worldOf = (walls) => ({ walls: Float64Array.from(walls.flat()), bounds: EVERYWHERE });

function discAt(world, radius, x = 0, y = 0) {
  const disc = new SlidingDisc(world, radius);
  const centre = { x, y, dx: 0, dy: 0 };
  /** Repeats a move of one second, and returns the state after each. */
  return (dx, dy, times = 1) =>
    Array.from({ length: times }, () => {
      disc.move(Object.assign(centre, { dx, dy }), 1);
      return { ...centre, contact: { ...disc.contact } };
    });
}

describe('SlidingDisc', () => {
  it('keeps the part of a move that runs along the wall', () => {
    const [end] = discAt(worldOf([[1, -9, 1, 9]]), 0.25)(2, 3);
    expect(end.x).toBeCloseTo(0.75, 9);
    expect(end.y).toBeCloseTo(3, 9);
    expect(end.contact).toMatchObject({ touching: true, x: 1, speed: expect.closeTo(2, 9) });
    expect(end.contact.y).toBeCloseTo(3, 9);
  });

  it('stays in touch at rest, and lets go on leaving', () => {
    const move = discAt(worldOf([[1, -9, 1, 9]]), 0.25);
    move(1, 0);
    expect(move(0, 0)[0].contact).toMatchObject({ touching: true, speed: 0 });
    expect(move(-0.01, 0)[0].contact.touching).toBe(false);
  });

  it('passes a corner that it clears by a millimetre untouched', () => {
    const states = discAt(worldOf([[1, 0.301, 1, 5]]), 0.3)(0.37, 0, 6);
    expect(states.some(({ contact }) => contact.touching)).toBe(false);
    expect(states.at(-1).y).toBe(0);
  });

  it.each([1, 10, 45, 89])('rests without jitter in a wedge of half-angle %d°', (degrees) => {
    const angle = (degrees * Math.PI) / 180;
    const arms = [1, -1].map((side) => [
      20,
      0,
      20 - 30 * Math.cos(angle),
      side * 30 * Math.sin(angle),
    ]);
    const move = discAt(worldOf(arms), 0.3, 0, 0.01);
    move(0.1, 0.001, 2000);
    for (const { x, y, contact } of move(0.1, 0.001, 500)) {
      expect(Math.hypot(x - (20 - 0.3 / Math.sin(angle)), y)).toBeLessThan(1e-9);
      expect(contact.touching).toBe(true);
    }
  });

  it.each([0.002, 0.05, 1000])('fits only gaps wider than itself, at %d m a move', (length) => {
    const passes = (width) => {
      const posts = [1, -1].map((side) => [1, (side * width) / 2, 1, side * 1e5]);
      const moves = length > 1 ? 5 : 3 / length;
      return discAt(worldOf(posts), 0.3, 0, 0.05)(length, 0, moves).at(-1).x > 1;
    };
    expect([0.5, 0.5999, 0.6001, 0.7].map(passes)).toEqual([false, false, true, true]);
  });

  it('can only leave a wall that it starts too near', () => {
    const move = discAt(worldOf([[0.1, -9, 0.1, 9]]), 0.3);
    expect(move(1, 0)[0].x).toBeCloseTo(0, 9);
    expect(move(-1, 0)[0].x).toBeCloseTo(-1, 9);
  });

  it.each([1, 2, 5, 20])('slides up stairs of 5 cm cells that rise 1 in %d', (run) => {
    const stairs = Array.from({ length: 200 }, (_, i) => {
      const [x, y] = [(i - 20) * run * 0.05, (i - 20) * 0.05];
      return [x, y, x + run * 0.05, y, x + run * 0.05, y, x + run * 0.05, y + 0.05];
    });
    const slope = Math.atan2(1, run);
    const heading = slope - Math.PI / 6;
    const move = discAt(worldOf(stairs), 0.31, 0, 0.5);
    const push = [0.005 * Math.cos(heading), 0.005 * Math.sin(heading)];
    move(...push, 200);
    const progress = move(...push, 1000).map(
      ({ dx, dy }) => dx * Math.cos(slope) + dy * Math.sin(slope),
    );
    const onSmoothWall = 0.005 * Math.cos(Math.PI / 6);
    expect(Math.min(...progress)).toBeGreaterThan(0.4 * onSmoothWall);
    expect(progress.reduce((sum, part) => sum + part)).toBeGreaterThan(900 * onSmoothWall);
  });

  it('never nears or crosses random walls, and is never sped up or turned back', () => {
    const coordinate = fc.integer({ min: -4000, max: 4000 }).map((value) => value / 1000);
    const wall = fc.tuple(coordinate, coordinate, coordinate, coordinate);
    const push = fc.tuple(coordinate, coordinate, fc.constantFrom(0.001, 0.02, 1, 1000));
    const radius = fc.constantFrom(0.01, 0.1, 0.31, 1);
    const fence = [-5, 5].flatMap((at) => [
      [at, -5, at, 5],
      [-5, at, 5, at],
    ]);
    const lists = [wall, push].map((item) => fc.array(item, { minLength: 5, maxLength: 20 }));
    const property = fc.property(...lists, radius, (walls, pushes, r) => {
      // Walls from edge to edge have no way round, so the disc must keep to its side.
      const barriers = walls.slice(0, 2).map(([a, b]) => [-5, a, 5, b]);
      const sides = (x, y) => barriers.map(([, a, , b]) => y > a + ((b - a) * (x + 5)) / 10);
      const world = worldOf([...walls, ...barriers, ...fence]);
      fc.pre(distanceToWalls(world.walls, 0, 0) > r);
      const move = discAt(world, r);
      for (const [px, py, scale] of pushes) {
        const states = move(px * scale, py * scale, 4);
        for (const { x, y, dx, dy, contact } of states) {
          const gap = distanceToWalls(world.walls, x, y) - r;
          expect(gap).toBeGreaterThan(-1e-6);
          expect(Math.hypot(dx, dy)).toBeLessThanOrEqual(Math.hypot(px, py) * scale + 1e-9);
          expect(dx * px + dy * py).toBeGreaterThan(-1e-9);
          if (Math.hypot(dx - px * scale, dy - py * scale) > 0) expect(contact.touching).toBe(true);
        }
        const { x, y } = states.at(-1);
        expect(Math.max(Math.abs(x), Math.abs(y))).toBeLessThan(5);
        expect(sides(x, y)).toEqual(sides(0, 0));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it.skipIf(!hasSamples).each(['depot/depot', 'tb3_sandbox/tb3_sandbox', 'ipa_apartment/map'])(
    'keeps clear of every wall of the map %s',
    async (name) => {
      const world = await loadWorld(samplePath('maps', `${name}.yaml`), { unknownIsSolid: true });
      const start = chooseSpawn(world, 0.2);
      const move = discAt(world, 0.2, start.x, start.y);
      const noise = new NoiseStream(1, name);
      const states = Array.from({ length: 100 }, (_, leg) => {
        const reach = [0.02, 0.2, 50][leg % 3];
        return move(noise.symmetric(reach), noise.symmetric(reach), 20);
      }).flat();
      const clearances = states.map(({ x, y }) => distanceToWalls(world.walls, x, y));
      expect(Math.min(...clearances)).toBeCloseTo(0.2, 6);
      expect(states.filter(({ contact }) => contact.touching).length).toBeGreaterThan(500);
    },
  );
});

it('shares one wall grid among the robots of a scene', () => {
  const world = worldOf([[0, 0, 1, 1]]);
  expect(WallGrid.of(world)).toBe(WallGrid.of(world));
});
