import { join } from 'node:path';
import { gridBounds } from '../../src/world/grid.js';
import { traceWalls } from '../../src/world/trace-walls.js';
import { scratchFolder } from './files.js';

export const SAMPLE_MAPS = {
  depot: 'maps/depot/depot.yaml',
  tb3_sandbox: 'maps/tb3_sandbox/tb3_sandbox.yaml',
  testmap: 'maps/testmap/testmap.yaml',
  warehouse: 'maps/warehouse/warehouse.yaml',
  playground: 'maps/linorobot_playground/playground.yaml',
  aws: 'maps/aws_small_warehouse/map.yaml',
  apartment: 'maps/ipa_apartment/map.yaml',
};

/** A world drawn from the top down: `#` is occupied, `?` is unknown and the rest is free. */
export function worldOfPicture(lines, settings = {}) {
  const grid = {
    width: lines[0].length,
    height: lines.length,
    resolution: 1,
    origin: { x: 0, y: 0, yaw: 0 },
    cells: Int8Array.from(
      lines.toReversed().join(''),
      (mark) => ({ '#': 100, '?': -1 })[mark] ?? 0,
    ),
    ...settings,
  };
  const walls = traceWalls(grid);
  return { name: 'drawn', grid, walls, wallHeight: 2, bounds: gridBounds(grid), warnings: [] };
}

/** An 8-bit binary PGM of rows of greys. */
export function pgmOf(rows) {
  const header = `P5\n${rows[0].length} ${rows.length}\n255\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(rows.flat())]);
}

/** Writes a map and returns its YAML file's path. A key set to undefined is left out. */
export function writeMap(image, keys = {}) {
  const text = Object.entries({
    image: 'map.pgm',
    resolution: 1,
    origin: '[0, 0, 0]',
    negate: 0,
    occupied_thresh: 0.65,
    free_thresh: 0.196,
    ...keys,
  })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${value}\n`)
    .join('');
  return join(scratchFolder({ 'map.yaml': text, 'map.pgm': image }), 'map.yaml');
}
