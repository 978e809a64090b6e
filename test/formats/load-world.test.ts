import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodePng } from '../../src/formats/image/write-png.js';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { cellAt, countCells } from '../../src/world/grid.js';
import { hasSamples, samplePath } from '../support/files.js';
import { pgmOf, SAMPLE_MAPS, writeMap } from '../support/maps.js';

const DOT = pgmOf([[0]]);

async function cellsOf(image, keys) {
  return [...(await loadWorld(writeMap(image, keys))).grid.cells];
}

describe('built-in worlds', () => {
  test('take a room and extra walls', async () => {
    const room = { width: 4, height: 2, obstacle: null };
    const { walls, bounds } = await loadWorld('wall', { room, extraWalls: [1, 0, 1, 0.5] });
    expect(bounds).toEqual({ minX: -2, minY: -1, maxX: 2, maxY: 1 });
    expect([...walls.subarray(16)]).toEqual([1, 0, 1, 0.5]);
  });

  test.each([
    ['room', {}, 'Did you mean "rooms"?'],
    ['constructor', {}, /Use wall, rooms, .*, or the path of a map/],
    ['gone.yaml', { namedAt: { file: 'robot.yaml', line: 7 } }, /^robot.yaml:7: .*does not exist/],
    ['wall', { extraWalls: [1, 2, 3] }, 'four finite numbers'],
  ])('refuse %s with %o', async (name, options, message) => {
    await expect(loadWorld(name, options)).rejects.toThrow(message);
  });
});

describe('maps', () => {
  test.each([
    [{}, [0, 89, 90, 205, 206, 255], [100, 100, -1, -1, 0, 0]],
    [{ negate: 1 }, [0, 49, 50, 165, 166], [0, 0, -1, -1, 100]],
    [{ negate: 2 }, [0], [0]],
    [{ negate: 'Yes' }, [0], [0]],
    [{ negate: 'false' }, [0], [100]],
    [{ occupied_thresh: 1, free_thresh: 0 }, [0, 1, 254, 255], [100, -1, -1, 0]],
    [{ occupied_thresh: 0.3, free_thresh: 0.7 }, [0, 128], [100, 0]],
    // In single precision 1 - 102/255 reaches 0.6, and 1 - 153/255 falls short of 0.4.
    [{ occupied_thresh: 0.6 }, [102, 103], [100, -1]],
    [{ occupied_thresh: 0.4 }, [152, 153], [100, -1]],
    [{ mode: 'Scale' }, [0, 128, 191, 255], [100, 67, 12, 0]],
    [{ mode: 'RAW', negate: 1 }, [0, 42, 100, 101, 255], [0, 42, 100, -1, -1]],
  ])('with %o, greys %j give %j', async (keys, greys, cells) => {
    expect(await cellsOf(pgmOf([greys]), keys)).toEqual(cells);
  });

  test.each([
    ['trinary', [100, -1]],
    ['scale', [100, -1]],
    ['raw', [7, 7]],
  ])('alpha in %s mode gives %j', async (mode, cells) => {
    const png = encodePng(2, 1, Uint8Array.of(7, 255, 7, 254));
    expect(await cellsOf(png, { mode })).toEqual(cells);
  });

  test("the image's top row is the farthest along y", async () => {
    const file = writeMap(pgmOf([[0], [254]]), { origin: '["-1", 2, 0]', resolution: '5e-1' });
    const { grid, bounds } = await loadWorld(file);
    expect([cellAt(grid, -0.75, 2.25), cellAt(grid, -0.75, 2.75)]).toEqual([0, 100]);
    expect(bounds).toEqual({ minX: -1, minY: 2, maxX: -0.5, maxY: 3 });
  });

  test.each([
    [{}, []],
    [{ free_thresh: 0.25 }, [/map.yaml:6: 2 cells of grey 205.*0\.196/]],
    [{ origin: '[0, 0, 0.5]' }, [/map.yaml:3: .*yaw of 0.5 rad.*AMCL/]],
    [{ occupied_thresh: 65 }, [/no walls/]],
  ])('warns about %o: %s', async (keys, warnings) => {
    const world = await loadWorld(writeMap(pgmOf([[0, 205, 205]]), keys));
    expect(world.warnings).toEqual(warnings.map((pattern) => expect.stringMatching(pattern)));
  });

  test.each([
    [{ image: 'gone.pgm' }, /map.yaml:1: .*gone.pgm does not exist/],
    [{ image: '""' }, /map.yaml:1: "image" must be/],
    [{ resolution: -0.05 }, /map.yaml:2: "resolution" must be a number from/],
    [{ resolution: '0,05' }, /map.yaml:2: "resolution" must be a number/],
    [{ origin: '[0, 0]' }, /map.yaml:3: "origin.*\[x, y, yaw\]/],
    [{ origin: '[0, .nan, 0]' }, /map.yaml:3: "origin\[1\]" must be a number/],
    [{ origin: '[0, 0, 0' }, /map.yaml:\d: This is not valid YAML/],
    [{ negate: undefined }, /"negate" is missing/],
    [{ mode: 'binary' }, /map.yaml:7: "mode" must be one of trinary, scale, raw/],
  ])('refuses %o', async (keys, message) => {
    const error = await loadWorld(writeMap(DOT, keys)).catch((thrown) => thrown);
    expect(error).toMatchObject({ exitStatus: 2, message: expect.stringMatching(message) });
  });

  test('points from an image to its YAML file', async () => {
    const file = writeMap(DOT);
    await expect(loadWorld(join(dirname(file), 'map.pgm'))).rejects.toThrow(`instead: ${file}`);
  });

  test('refuses an image of nothing but speckle', async () => {
    const rows = Array.from({ length: 1500 }, (_, y) =>
      Array.from({ length: 1500 }, (_, x) => (x % 2 || y % 2 ? 254 : 0)),
    );
    await expect(loadWorld(writeMap(pgmOf(rows)))).rejects.toThrow('more than 2000000 walls');
  });
});

describe.skipIf(!hasSamples)('sample maps', () => {
  function figuresOf({ grid }) {
    const { occupied, free, unknown } = countCells(grid);
    let [columns, rows] = [0, 0];
    grid.cells.forEach((cell, i) => {
      if (cell !== 100) return;
      columns += i % grid.width;
      rows += Math.floor(i / grid.width);
    });
    const mean = [columns, rows].map((sum) => +(sum / occupied).toFixed(2));
    return [grid.width, grid.height, grid.resolution, occupied, free, unknown, ...mean];
  }
  const TESTMAP = [10, 10, 0.1, 29, 71, 0, 3.66, 3.97];

  test.each([
    ['depot', [604, 307, 0.05, 5947, 179481, 0, 332.42, 142.73], 0, /8894 cells/],
    ['tb3_sandbox', [384, 384, 0.05, 870, 7903, 138683, 198.97, 198.6], -1, /^$/],
    ['testmap', TESTMAP, -1, /yaw of 1 rad/],
    ['warehouse', [1006, 1674, 0.03, 30951, 1422292, 230801, 475.47, 874.73], 0, /^$/],
    ['playground', [575, 490, 0.05, 2403, 279347, 0, 215.76, 229.35], 0, /127283 cells/],
    ['aws', [286, 423, 0.05, 3673, 93698, 23607, 128.29, 206.77], 0, /^$/],
    ['apartment', [544, 768, 0.05, 5579, 123837, 288376, 235.76, 443.16], 0, /^$/],
  ])('%s has the known figures', async (name, figures, cellAtOrigin, warnings) => {
    const world = await loadWorld(samplePath(SAMPLE_MAPS[name]));
    expect(figuresOf(world)).toEqual(figures);
    expect(cellAt(world.grid, 0, 0)).toBe(cellAtOrigin);
    expect(world.warnings.join()).toMatch(warnings);
  });

  test.each(['bmp', 'pgm'])('testmap reads the same as a %s', async (format) => {
    const image = readFileSync(samplePath('maps', 'testmap', `testmap.${format}`));
    expect(figuresOf(await loadWorld(writeMap(image, { resolution: 0.1 })))).toEqual(TESTMAP);
  });
});
