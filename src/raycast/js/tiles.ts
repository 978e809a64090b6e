import { rayCount, rayDirections, rayOrigins } from '../pattern.js';
import { type RayPattern } from '../../model/ray-pattern.js';
import { sharedArray } from './shared.js';

export const MAX_TILE_RAYS = 8192;
const MAX_TILE_ROWS = 128;
const MAX_TILE_COLUMNS = 256;
/** Radians. */
const MAX_TILE_SPAN = Math.PI / 4;
/** Each way across a tile, directions fall into this many buckets, and each knows its rays. */
export const BUCKETS = 1024;
/** Entries of `Tiles.lookups` for a tile. */
export const LOOKUP = 4 * BUCKETS;
/** Indices into a tile's part of `Tiles.views`. */
export const VIEW = {
  forwardX: 0,
  forwardY: 1,
  lowColumn: 2,
  columnScale: 3,
  lowRow: 4,
  rowScale: 5,
  size: 6,
} as const;

/**
 * A pattern cut into blocks, which are the units of work. They do not depend on the number of
 * threads, so neither do the results. In shared memory.
 *
 * A tile's rays sit in consecutive slots: column by column from the right, each from the bottom.
 */
export interface Tiles {
  /** For each tile: its first slot, its rows and its columns. */
  readonly layout: Int32Array;
  /** The ray in each slot. */
  readonly rays: Int32Array;
  /** x, y, z for each slot. */
  readonly directions: Float64Array;
  /** x, y, z: once for all, or for each ray. */
  readonly origins: Float64Array;
  /**
   * What all rays of a row have in common, if they form a grid. Those of a column then share an
   * azimuth. A `plane` is a pinhole's row.
   */
  readonly rowShape: 'cone' | 'plane' | undefined;
  /**
   * For each tile of a grid: where it faces, then the lowest key and the buckets per unit of key,
   * for its columns and for its rows. A column's key is side / (|side| + depth). A row's is
   * z / (|z| + reach), where the reach is the depth for a plane, and the distance from the z axis for
   * a cone.
   */
  readonly views: Float64Array;
  /** For each bucket, the first column in or after it and the last in or before it; then for rows. */
  readonly lookups: Int16Array;
}

function rowShapeOf(pattern: RayPattern): Tiles['rowShape'] {
  if (pattern.model !== 'spherical') return pattern.model === 'pinhole' ? 'plane' : undefined;
  const turns = Math.abs(pattern.columns * pattern.angleIncrement) / (2 * Math.PI);
  const upright = pattern.elevations.every((elevation) => Math.abs(elevation) <= Math.PI / 2);
  return upright && turns <= 4 ? 'cone' : undefined;
}

/** Cuts a list into the fewest runs of at most `limit`, evenly. */
function runsOf(list: number[], limit: number): number[][] {
  const count = Math.ceil(list.length / limit);
  const edge = (run: number): number => Math.floor((run * list.length) / count);
  return Array.from({ length: count }, (_, run) => list.slice(edge(run), edge(run + 1)));
}

function blocksOf(pattern: RayPattern, grid: boolean): { rows: number[]; columns: number[] }[] {
  const rows = Array.from({ length: pattern.rows }, (_, row) => row);
  const columns = Array.from({ length: pattern.columns }, (_, column) => column);
  let width = Math.min(MAX_TILE_COLUMNS, MAX_TILE_RAYS / Math.min(rows.length, MAX_TILE_ROWS));
  if (pattern.model === 'pinhole') {
    rows.reverse();
    columns.reverse();
  } else if (pattern.model === 'spherical' && grid) {
    rows.sort((a, b) => pattern.elevations[a] - pattern.elevations[b]);
    if (pattern.angleIncrement < 0) columns.reverse();
    width = Math.min(width, MAX_TILE_SPAN / Math.abs(pattern.angleIncrement) + 1);
  }
  const bands = runsOf(rows, MAX_TILE_ROWS);
  return runsOf(columns, Math.floor(width)).flatMap((run) =>
    bands.map((band) => ({ rows: band, columns: run })),
  );
}

/** Fills `lookup` for ascending keys, and returns the lowest key and the buckets per unit of key. */
function index(keys: number[], lookup: Int16Array): number[] {
  // The buckets at both ends stay empty, for all that lies beyond the tile.
  const scale = (BUCKETS - 4) / Math.max(keys[keys.length - 1] - keys[0], 1e-3);
  const low = keys[0] - 2 / scale;
  // Against rounding, a key on the line between two buckets belongs to both.
  for (let bucket = 0, first = 0, past = 0; bucket < BUCKETS; bucket++) {
    while (first < keys.length && (keys[first] - low) * scale + 1e-3 < bucket) first++;
    while (past < keys.length && (keys[past] - low) * scale - 1e-3 < bucket + 1) past++;
    lookup[2 * bucket] = first;
    lookup[2 * bucket + 1] = past - 1;
  }
  return [low, scale];
}

function viewOf(
  pattern: RayPattern,
  rows: number[],
  columns: number[],
  lookup: Int16Array,
): number[] {
  const keyOf = (off: number, reach: number): number => off / (Math.abs(off) + reach);
  const view = (heading: number, slopes: number[], rises: number[]): number[] => [
    Math.cos(heading),
    Math.sin(heading),
    ...index(
      slopes.map((slope) => keyOf(slope, 1)),
      lookup,
    ),
    ...index(rises, lookup.subarray(2 * BUCKETS)),
  ];
  if (pattern.model === 'table') return [];
  if (pattern.model === 'pinhole') {
    return view(
      0,
      columns.map((column) => (pattern.cx - column) / pattern.fx),
      rows.map((row) => keyOf((pattern.cy - row) / pattern.fy, 1)),
    );
  }
  const { angleMin, angleIncrement, elevations } = pattern;
  const middle = (columns[0] + columns[columns.length - 1]) / 2;
  return view(
    angleMin + middle * angleIncrement,
    columns.map((column) => Math.tan((column - middle) * angleIncrement)),
    rows.map((row) => keyOf(Math.sin(elevations[row]), Math.cos(elevations[row]))),
  );
}

export function tilesOf(pattern: RayPattern): Tiles {
  const rowShape = rowShapeOf(pattern);
  const blocks = blocksOf(pattern, rowShape !== undefined);
  const layout = sharedArray(Int32Array, 3 * blocks.length);
  const rays = sharedArray(Int32Array, rayCount(pattern));
  const views = sharedArray(Float64Array, rowShape ? VIEW.size * blocks.length : 0);
  const lookups = sharedArray(Int16Array, rowShape ? LOOKUP * blocks.length : 0);
  let slot = 0;
  for (const [tile, { rows, columns }] of blocks.entries()) {
    layout.set([slot, rows.length, columns.length], 3 * tile);
    for (const column of columns)
      for (const row of rows) rays[slot++] = row * pattern.columns + column;
    if (!rowShape) continue;
    views.set(viewOf(pattern, rows, columns, lookups.subarray(LOOKUP * tile)), VIEW.size * tile);
  }
  const byRay = rayDirections(pattern);
  const directions = sharedArray(Float64Array, byRay.length);
  for (let at = 0; at < byRay.length; at++)
    directions[at] = byRay[3 * rays[(at / 3) | 0] + (at % 3)];
  const origins = sharedArray(Float64Array, rayOrigins(pattern).length);
  origins.set(rayOrigins(pattern));
  return { layout, rays, directions, origins, rowShape, views, lookups };
}
