/** Metres: how far apart walls may be, across or along, and still join into one. */
const IN_LINE = 0.0005;
/** How many directions are told apart in half a turn. */
const DIRECTIONS = 2 ** 16;
/** So few walls are quick to search as they are. */
const FEW_WALLS = 5000;
/** Metres: the side of the cells by which a wall is found to add nothing. */
const CELL = 0.01;
/** Bounds the work in a vast world, where the cells grow instead. */
const MAX_CELLS = 50_000_000;
const TILE = 32;

type Wall = readonly [x1: number, y1: number, x2: number, y2: number];

const wallLength = ([x1, y1, x2, y2]: Wall): number => Math.sqrt((x2 - x1) ** 2 + (y2 - y1) ** 2);

function joinInLine(walls: readonly number[]): Wall[] {
  const lines = new Map<number, { from: number; to: number; wall: Wall }[]>();
  for (let i = 0; i < walls.length; i += 4) {
    const [x1, y1, x2, y2] = [walls[i], walls[i + 1], walls[i + 2], walls[i + 3]];
    const direction =
      Math.round((Math.atan2(y2 - y1, x2 - x1) / Math.PI) * DIRECTIONS) & (DIRECTIONS - 1);
    const cos = Math.cos((direction * Math.PI) / DIRECTIONS);
    const sin = Math.sin((direction * Math.PI) / DIRECTIONS);
    const offset = Math.round((cos * (y1 + y2) - sin * (x1 + x2)) / 2 / IN_LINE);
    const [from, to] = [cos * x1 + sin * y1, cos * x2 + sin * y2];
    const key = offset * DIRECTIONS + direction;
    const pieces = lines.get(key) ?? [];
    if (pieces.length === 0) lines.set(key, pieces);
    pieces.push(
      from < to
        ? { from, to, wall: [x1, y1, x2, y2] }
        : { from: to, to: from, wall: [x2, y2, x1, y1] },
    );
  }
  const joined: Wall[] = [];
  for (const pieces of lines.values()) {
    let reach = -Infinity;
    for (const { from, to, wall } of pieces.sort((a, b) => a.from - b.from)) {
      const last = joined.length - 1;
      if (from > reach + IN_LINE) joined.push(wall);
      else if (to > reach) joined[last] = [joined[last][0], joined[last][1], wall[2], wall[3]];
      reach = Math.max(reach, to);
    }
  }
  return joined;
}

/** Keeps the walls, longest first, that pass through a cell which no longer one has reached. */
function dropCovered(walls: readonly Wall[]): Wall[] {
  const lengths = walls.map(wallLength);
  const size = Math.max(CELL, lengths.reduce((sum, length) => sum + length) / MAX_CELLS);
  /** A bit for each cell, in square tiles of a word to a row. */
  const tiles = new Map<number, Int32Array>();
  const claim = (column: number, row: number): boolean => {
    const key = Math.floor(column / TILE) * 2 ** 26 + Math.floor(row / TILE);
    let tile = tiles.get(key);
    if (!tile) tiles.set(key, (tile = new Int32Array(TILE)));
    const before = tile[row & (TILE - 1)];
    return (tile[row & (TILE - 1)] |= 1 << column) !== before;
  };
  const addsCells = (i: number): boolean => {
    const [x1, y1, x2, y2] = walls[i];
    const steps = Math.ceil(lengths[i] / size) || 1;
    let adds = false;
    for (let step = 0; step <= steps; step++) {
      const x = x1 + ((x2 - x1) * step) / steps;
      const y = y1 + ((y2 - y1) * step) / steps;
      if (claim(Math.floor(x / size), Math.floor(y / size))) adds = true;
    }
    return adds;
  };
  return [...walls.keys()]
    .sort((a, b) => lengths[b] - lengths[a])
    .filter(addsCells)
    .map((i) => walls[i]);
}

/** Fewer walls with the same outline: to a millimetre, or to two cells where very many remain. */
export function thinWalls(walls: readonly number[]): number[] {
  const joined = joinInLine(walls);
  return (joined.length > FEW_WALLS ? dropCovered(joined) : joined).flat();
}
