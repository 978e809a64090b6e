import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { NoiseStream } from '../../src/math/noise.js';
import { createCaster } from '../../src/raycast/create-caster.js';
import { createNativeCaster } from '../../src/raycast/native-caster.js';
import { fanPattern } from '../../src/raycast/pattern.js';
import { cellCorner, OCCUPIED } from '../../src/world/grid.js';
import { traceWalls } from '../../src/world/trace-walls.js';
import { hasSamples, samplePath } from '../support/files.js';
import { lacks } from './backends.js';
import { posesOf, ring, sceneOf, TURN, wrongBeams } from './geometry.js';

const SUBJECTS = [
  { name: 'planar', backend: 'planar', threads: 0 },
  { name: 'planar without AVX2', backend: 'planar', threads: 0, instructions: 'portable' },
  { name: 'planar in a worker', backend: 'planar', threads: 1 },
  { name: 'embree', backend: 'embree', threads: 0 },
  { name: 'embree without AVX2', backend: 'embree', threads: 0, instructions: 'portable' },
  { name: 'embree in a worker', backend: 'embree', threads: 1 },
  { name: 'js', backend: 'js', threads: 0 },
  { name: 'js in workers', backend: 'js', threads: 2 },
  { name: 'gpu', backend: 'gpu' },
];
const ROOM = sceneOf(
  ring([
    [-1, -2],
    [3, -2],
    [3, 4],
    [-1, 4],
  ]),
);
/** The origin, and a UTM position, where floats are half a metre apart. */
const ORIGINS = [
  { x: 0, y: 0, yaw: 0 },
  { x: 512_345.678, y: 5_412_345.678, yaw: 0.7 },
];

function fan(count, changes = {}) {
  const angles = { angleMin: 0, angleIncrement: TURN / count };
  return fanPattern({ ...angles, count, rangeMin: 0.1, rangeMax: 30, ...changes });
}

function scatter(noise, count, size) {
  return Array.from({ length: count }, () => {
    const [x, y, length] = [noise.symmetric(10), noise.symmetric(10), size * noise.uniform() ** 3];
    return [x, y, x + noise.symmetric(length), y + noise.symmetric(length)];
  });
}

function posesAround(noise, count, { x, y }, reach, more = () => ({})) {
  return Array.from({ length: count }, () => ({
    x: x + noise.symmetric(reach),
    y: y + noise.symmetric(reach),
    yaw: noise.symmetric(Math.PI),
    ...more(),
  }));
}

const near = (ranges) => ranges.map((range) => expect.closeTo(range, 4));

for (const { name, backend, threads, instructions } of SUBJECTS) {
  describe.skipIf(lacks(backend))(name, () => {
    const level = backend === 'planar';
    const open = async (scene, pattern) =>
      instructions
        ? createNativeCaster(backend, scene, pattern, { instructions })
        : createCaster(scene, pattern, { backend, threads, level });

    async function scan(scene, pattern, poses) {
      const caster = await open(scene, pattern);
      const ranges = new Float32Array(poses.length * pattern.columns);
      await caster.cast(posesOf(poses), ranges);
      await caster.dispose();
      return [...ranges];
    }

    async function expectExact(scene, pattern, poses) {
      const ranges = await scan(scene, pattern, poses);
      expect(wrongBeams(scene, pattern, poses, ranges)).toEqual([]);
      return ranges;
    }

    /** Aims one beam after another at each corner, from each place. Returns those that miss it. */
    async function leaks(scene, places, corners) {
      const pattern = fan(24);
      const aims = places.flatMap(([x, y]) =>
        corners.map(([toX, toY], i) => {
          const yaw = Math.atan2(toY - y, toX - x) - (i % 24) * pattern.angleIncrement;
          return { x, y, yaw, beam: i % 24, distance: Math.hypot(toX - x, toY - y) };
        }),
      );
      const ranges = await scan(scene, pattern, aims);
      return aims.filter(({ beam, distance }, i) => !(ranges[24 * i + beam] < distance + 1e-3));
    }

    it('measures a room, scan after scan, from floor to wall top, either way up', async () => {
      const poses = [{ z: 0 }, { z: 2, yaw: TURN / 4 }, { roll: Math.PI }, { x: 2.99 }];
      expect(await scan(ROOM, fan(4), [...poses, { z: 2.1 }, { z: -0.1 }])).toEqual([
        ...near([3, 4, 1, 2, 4, 1, 2, 3, 3, 2, 1, 4, 0.01, 4, 3.99, 2]),
        ...Array(8).fill(Infinity),
      ]);
    });

    it('sees up to the maximum range, which may be endless, and no further', async () => {
      const ranges = await scan(ROOM, fan(4, { rangeMax: 3.0001 }), [{}, { x: -0.001 }]);
      expect([ranges[0], ranges[1], ranges[4]]).toEqual([...near([3]), Infinity, Infinity]);
      const endless = await scan(ROOM, fan(2, { rangeMax: Infinity }), [{ x: -101 }]);
      expect(endless).toEqual([...near([100]), Infinity]);
    });

    it('is exact for fans of any size, span and direction', async () => {
      const fans = fc.record({
        seed: fc.nat(),
        walls: fc.constantFrom(1, 9, 33, 300, 2000),
        count: fc.integer({ min: 1, max: 300 }),
        angleMin: fc.double({ min: -20, max: 20, noNaN: true }),
        angleIncrement: fc.oneof(
          fc.constantFrom(0, 1e-9, TURN / 4, -TURN / 8, TURN / 360, Math.PI, 7, 100),
          fc.integer({ min: -1000, max: 1000 }).map((steps) => steps / 20_000),
        ),
      });
      const property = fc.asyncProperty(fans, async ({ seed, walls, count, ...angles }) => {
        const noise = new NoiseStream(seed, 'scene');
        const scene = sceneOf(scatter(noise, walls, 200 / walls + 0.5));
        const flips = () => ({ roll: noise.uniform() < 0.3 ? Math.PI : 0 });
        const poses = posesAround(noise, 3, ORIGINS[0], 12, flips);
        await expectExact(scene, fan(count, { ...angles, rangeMax: 15 }), poses);
      });
      await fc.assert(property, { seed: 1, numRuns: threads > 0 ? 2 : 120 });
    });

    it('is exact upside down, where rounding leaves beams all but level', async () => {
      const noise = new NoiseStream(6, 'upside down');
      const poses = posesAround(noise, 40, ORIGINS[0], 10, () => ({ roll: Math.PI }));
      await expectExact(sceneOf(scatter(noise, 300, 3)), fan(456), poses);
    });

    it.each(ORIGINS)('is exact in a speckled map at x = $x', async (origin) => {
      const noise = new NoiseStream(2, 'speckle');
      const cells = new Int8Array(300 * 300).map(() => (noise.uniform() < 0.006 ? OCCUPIED : 0));
      const grid = { width: 300, height: 300, resolution: 0.05, origin, cells };
      const [x, y] = cellCorner(grid, 150, 150);
      const scene = { walls: traceWalls(grid), wallHeight: 2 };
      const ranges = await expectExact(scene, fan(1080), posesAround(noise, 6, { x, y }, 5));
      expect(ranges.filter(Number.isFinite).length).toBeGreaterThan(2000);
    });

    it.skipIf(!hasSamples || threads > 0).each(['depot', 'warehouse'])(
      'is exact in the %s sample',
      async (map) => {
        const world = await loadWorld(samplePath('maps', map, `${map}.yaml`));
        const { minX, minY, maxX, maxY } = world.bounds;
        const middle = { x: (minX + maxX) / 2, y: (minY + maxY) / 2 };
        await expectExact(world, fan(456), posesAround(new NoiseStream(3, map), 8, middle, 7));
      },
    );

    it.each(ORIGINS)('lets no beam through shared ends or T-junctions at x = $x', async (at) => {
      const noise = new NoiseStream(4, 'corners');
      const point = (angle, radius) => [
        at.x + radius * Math.cos(angle),
        at.y + radius * Math.sin(angle),
      ];
      const corners = Array.from({ length: 150 }, (_, i) =>
        point((i * TURN) / 150, 8 + noise.uniform()),
      );
      const outline = ring(corners);
      const stems = outline.map(([x1, y1, x2, y2]) => {
        const [x, y] = [x1 + 0.3 * (x2 - x1), y1 + 0.3 * (y2 - y1)];
        return [x, y, x + noise.symmetric(0.2), y + noise.symmetric(0.2)];
      });
      const places = [[at.x, at.y], ...Array.from({ length: 15 }, (_, i) => point(i, 0.02))];
      const targets = [...corners, ...stems.map((stem) => stem.slice(0, 2))];
      expect(await leaks(sceneOf([...outline, ...stems]), places, targets)).toEqual([]);
    });

    it.each(ORIGINS)(
      'lets no beam between cells that touch diagonally at x = $x',
      async (origin) => {
        const grid = {
          width: 81,
          height: 81,
          resolution: 0.05,
          origin,
          cells: new Int8Array(81 * 81),
        };
        const corners = [];
        for (let i = 0; i <= 40; i++) {
          for (const row of [i, 80 - i]) {
            grid.cells[row * 81 + 40 - i] = grid.cells[row * 81 + 40 + i] = OCCUPIED;
          }
          for (const row of i < 40 ? [i + 1, 80 - i] : []) {
            corners.push(cellCorner(grid, 40 - i, row), cellCorner(grid, 41 + i, row));
          }
        }
        // Places on grid lines look along walls, and those on diagonals through rows of corners.
        const steps = [32, 40, 40.5, 41, 47.3];
        const places = steps.flatMap((column) => steps.map((row) => cellCorner(grid, column, row)));
        expect(await leaks({ walls: traceWalls(grid), wallHeight: 2 }, places, corners)).toEqual(
          [],
        );
      },
    );

    it.skipIf(level)('is exact for a tilted sensor, over and under the walls too', async () => {
      const noise = new NoiseStream(5, 'tilt');
      const tilt = () => ({
        z: 1 + noise.symmetric(2),
        roll: noise.symmetric(3),
        pitch: noise.symmetric(0.5),
      });
      const poses = [...posesAround(noise, 30, ORIGINS[0], 8, tilt), { roll: TURN / 4 }];
      const ranges = await expectExact(sceneOf(scatter(noise, 300, 4)), fan(90), poses);
      expect(ranges.filter(Number.isFinite).length).toBeGreaterThan(300);
    });

    it('finds nothing in an empty scene, or in walls of no length', async () => {
      for (const walls of [[], Array(100).fill([1, 0.5, 1, 0.5])]) {
        expect(await scan(sceneOf(walls), fan(9), [{}])).toEqual(Array(9).fill(Infinity));
      }
    });

    it('copes with piled-up walls, and a sensor on a wall or far away', async () => {
      const halving = Array.from({ length: 900 }, (_, i) => [1 + 0.9 ** i, -1, 1 + 0.9 ** i, 1]);
      const scene = sceneOf([...halving, ...Array(500).fill([-2, -1, -2, 1])]);
      const ranges = await scan(scene, fan(2), [{}, { x: 1e9 }, { x: -2 }]);
      expect(ranges.slice(0, 4)).toEqual([...near([1, 2]), Infinity, Infinity]);
      expect(ranges.slice(4).every((range) => range >= 0)).toBe(true);
    });

    it('refuses bad poses and short buffers, writes only its scans, and ends once', async () => {
      const caster = await open(ROOM, fan(4));
      onTestFinished(() => instructions || caster.dispose());
      const ranges = new Float32Array(6).fill(-1);
      const cast =
        (poses, out = ranges.subarray(1)) =>
        () =>
          caster.cast(poses, out);
      for (const bad of [{ x: NaN }, { y: Infinity }, { z: 1e300 }, { yaw: NaN }]) {
        expect(cast(posesOf([bad]))).toThrow(/position/);
      }
      expect(cast(new Float64Array(7))).toThrow(/quaternion/);
      expect(cast(new Float64Array(6))).toThrow(RangeError);
      expect(cast(posesOf([{}, {}]))).toThrow(RangeError);
      expect(cast(posesOf([{}]), new Float64Array(4))).toThrow(TypeError);
      await cast(new Float64Array())();
      await cast(Float64Array.of(0, 0, 1, 0, 0, 5, 5))();
      expect([...ranges]).toEqual(near([-1, 4, 1, 2, 3, -1]));
      await caster.dispose();
      expect(cast(posesOf([{}]))).toThrow(/disposed/);
    });
  });
}
