import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { mapImage, mapYaml } from '../../src/formats/map/write-map.js';
import { distanceToWalls } from '../../src/world/clearance.js';
import { cellAt, FREE, OCCUPIED, UNKNOWN } from '../../src/world/grid.js';
import { chooseSpawn } from '../../src/world/spawn.js';
import { mapOfWorld } from '../../src/world/world-map.js';
import { rayrover } from '../support/cli.js';
import { hasSamples, samplePath, scratchFolder } from '../support/files.js';
import { SAMPLE_MAPS, worldOfPicture } from '../support/maps.js';
import { badInput, objBox, worldOf } from '../support/meshes.js';

const START = { x: 0, y: 0, yaw: 0 };
const ROBOT = { height: 0.3, lidarHeight: 0.2, start: START };
const HALL = [
  objBox('floor', [-50, -50, -0.1], [50, 50, 0]),
  objBox('crate', [1.02, -0.5, 0], [2, 0.53, 1]),
  objBox('kerb', [-2, -1, 0], [-1.8, 1, 0.1]),
  objBox('beam', [-1, 1.5, 1], [1, 2, 1.2]),
].join('');

const reloaded = (grid) => worldOf({ 'map.yaml': mapYaml(grid, 'm.pgm'), 'm.pgm': mapImage(grid) });

test('a room is free inside, walled and unknown outside', async () => {
  const { grid } = await reloaded(mapOfWorld(await loadWorld('wall'), ROBOT));
  const along = [1.96, 1.98, 2.02, 2.04, 4.96, 5, 5.1].map((x) => cellAt(grid, x, 0));
  expect(along).toEqual([FREE, OCCUPIED, OCCUPIED, FREE, FREE, OCCUPIED, UNKNOWN]);
  expect(cellAt(grid, 2, 1.6)).toBe(FREE);
});

test('it shows what is too low to see, and not what the robot passes beneath', async () => {
  const grid = mapOfWorld(await worldOf({ 'hall.obj': HALL }), ROBOT);
  expect([cellAt(grid, -1.8, 0), cellAt(grid, 0, 1.5), cellAt(grid, 1.5, 0)]).toEqual([
    OCCUPIED,
    FREE,
    UNKNOWN,
  ]);
  expect(grid.width * grid.resolution).toBeLessThan(10);
});

test('it shows what only the lidar sees', async () => {
  const world = { ...(await worldOf({ 'hall.obj': HALL })), solids: [] };
  const grid = mapOfWorld(world, ROBOT);
  expect([cellAt(grid, 1.02, 0), cellAt(grid, -1.8, 0)]).toEqual([OCCUPIED, FREE]);
});

const pictures = fc.array(fc.stringMatching(/^[ #?]{7}$/), { minLength: 1, maxLength: 7 });

test('a map comes back cell for cell', () => {
  fc.assert(
    fc.property(pictures, fc.integer({ min: -9999, max: 9999 }), (lines, millimetres) => {
      const origin = { x: millimetres / 1000, y: -0.123, yaw: 0 };
      const world = worldOfPicture(lines, { origin, resolution: 0.03 });
      const grid = mapOfWorld(world, {
        ...ROBOT,
        start: { ...origin, x: origin.x + 0.01, y: -0.11 },
      });
      expect(grid).toEqual({
        ...world.grid,
        origin: { x: expect.closeTo(origin.x, 9), y: expect.closeTo(origin.y, 9), yaw: 0 },
      });
    }),
    { seed: 1 },
  );
});

test('a turned map is redrawn along the axes, and keeps every wall at any resolution', () => {
  fc.assert(
    fc.property(
      pictures,
      fc.integer({ min: 1, max: 60 }),
      fc.constantFrom(0.3, 1, 2.5),
      (lines, tenths, resolution) => {
        const world = worldOfPicture(['#######', ...lines], {
          origin: { ...START, yaw: tenths / 10 },
        });
        const grid = mapOfWorld(world, { ...ROBOT, resolution });
        const offsets = [-0.5, 0, 0.5].map((share) => share * resolution);
        for (let i = 0; i < world.walls.length; i += 4) {
          const [x1, y1, x2, y2] = world.walls.subarray(i, i + 4);
          const near = offsets.flatMap((dx) =>
            offsets.map((dy) => cellAt(grid, (x1 + x2) / 2 + dx, (y1 + y2) / 2 + dy)),
          );
          expect(near).toContain(OCCUPIED);
        }
        expect(grid.origin.yaw).toBe(0);
      },
    ),
    { seed: 1 },
  );
});

test('unknown cells that are solid get a wall that AMCL can match', () => {
  const world = worldOfPicture(['????', '?? ?', '????'], { unknownIsSolid: true });
  const grid = mapOfWorld(world, { ...ROBOT, start: { x: 2.5, y: 1.5, yaw: 0 } });
  expect([0.5, 1.5, 2.5].map((x) => cellAt(grid, x, 1.5))).toEqual([UNKNOWN, OCCUPIED, FREE]);
});

test.skipIf(!hasSamples)("Nav2's depot map comes back cell for cell", async () => {
  const world = await loadWorld(samplePath(SAMPLE_MAPS.depot));
  const { grid } = await reloaded(mapOfWorld(world, { ...ROBOT, start: chooseSpawn(world, 0.2) }));
  expect(Buffer.from(grid.cells).equals(Buffer.from(world.grid.cells))).toBe(true);
});

test('a map that is too large is refused, with a resolution that fits', async () => {
  const world = await loadWorld('wall');
  expect(() => mapOfWorld(world, { ...ROBOT, resolution: 1e-4 })).toThrow(
    expect.objectContaining(badInput(/limit is 50 million.*--resolution of 0.0013/s)),
  );
});

describe('rayrover world --export', () => {
  async function hitsOf(world, cwd) {
    const args = ['scan', world, '--pose=0,0,0,0.115', '--no-noise', '--backend', 'js', '--json'];
    const scan = JSON.parse((await rayrover(args, { cwd })).stdout);
    return scan.ranges.map((range, i) => {
      const angle = scan.angle_min + i * scan.angle_increment;
      return range && { range, x: range * Math.cos(angle), y: range * Math.sin(angle) };
    });
  }

  test.for(['rooms', 'storeroom'])(
    'the map of %s gives the same scan, to within a cell',
    async (name) => {
      const cwd = scratchFolder();
      const args = [
        'world',
        name,
        '--export',
        'my: map.yaml',
        '--resolution',
        '0.02',
        '--robot',
        '2wd',
      ];
      expect((await rayrover(args, { cwd })).status).toBe(0);
      const [source, copy] = await Promise.all(
        [name, './my: map.yaml'].map((one) => hitsOf(one, cwd)),
      );
      const { walls } = await loadWorld(join(cwd, 'my: map.yaml'));
      for (const { x, y } of source.filter(Boolean))
        expect(distanceToWalls(walls, x, y)).toBeLessThan(0.03);
      // The rest graze a corner, or pass over something that the robot would bump into.
      const alike = source.filter(
        (hit, i) => Math.abs((hit?.range ?? 0) - (copy[i]?.range ?? 0)) < 0.06,
      );
      expect(alike.length / source.length).toBeGreaterThan(0.9);
    },
  );

  test('it replaces a file only when forced, and leaves nothing if it fails', async () => {
    const cwd = scratchFolder({ 'map.pgm': 'mine', 'other.pgm/file': '' });
    const run = (...args) => rayrover(['world', 'wall', ...args], { cwd });
    const refusals = await Promise.all([
      run('--export', 'map.yaml'),
      run('--export', 'other.yaml', '--force'),
      run('--export', 'map.png'),
      run('--resolution', '1'),
    ]);
    expect(refusals).toMatchObject(
      [/map.pgm: This file exists.*--force/s, /no ordinary file/, /YAML file/, /Add --export/].map(
        (pattern) => ({ status: 2, stderr: expect.stringMatching(pattern) }),
      ),
    );
    expect(readdirSync(cwd).sort()).toEqual(['map.pgm', 'other.pgm']);
    expect(readFileSync(join(cwd, 'map.pgm'), 'utf8')).toBe('mine');

    const { stdout } = await run('--export', 'map.yaml', '--force', '--json');
    expect(JSON.parse(stdout).exported).toMatchObject({
      width: 211,
      height: 131,
      resolution: 0.05,
    });
    expect(readFileSync(join(cwd, 'map.pgm'), 'latin1')).toMatch(/^P5\n211 131\n/);
  });
});
