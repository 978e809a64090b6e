import type { Bounds } from './scene.js';

/** How many directions `enclosures` looks in. */
export const DIRECTIONS = 8;

/** A coarse raster of a world, with a spare cell all round. Arrays run row by row from -y. */
export class FloorPlan {
  readonly columns: number;
  readonly rows: number;
  /** 1 where a wall passes through the cell. */
  readonly walled: Uint8Array;
  readonly #firstColumn: number;
  readonly #firstRow: number;

  /** @param step The side of a cell, in metres. Cell centres lie on its multiples. */
  constructor(
    walls: Float64Array,
    bounds: Bounds,
    readonly step: number,
  ) {
    this.#firstColumn = Math.round(bounds.minX / step) - 1;
    this.#firstRow = Math.round(bounds.minY / step) - 1;
    this.columns = Math.round(bounds.maxX / step) + 2 - this.#firstColumn;
    this.rows = Math.round(bounds.maxY / step) + 2 - this.#firstRow;
    this.walled = new Uint8Array(this.columns * this.rows);
    for (let i = 0; i < walls.length; i += 4) {
      this.#drawWall(walls[i], walls[i + 1], walls[i + 2], walls[i + 3], bounds);
    }
  }

  cellX(cell: number): number {
    return ((cell % this.columns) + this.#firstColumn) * this.step;
  }

  cellY(cell: number): number {
    return (Math.floor(cell / this.columns) + this.#firstRow) * this.step;
  }

  /** The cell under a point, or -1 for the spare cells and beyond. */
  cellAt(x: number, y: number): number {
    const column = Math.round(x / this.step) - this.#firstColumn;
    const row = Math.round(y / this.step) - this.#firstRow;
    const isInner = column > 0 && column < this.columns - 1 && row > 0 && row < this.rows - 1;
    return isInner ? row * this.columns + column : -1;
  }

  /** Roughly, the metres from each cell to the nearest one that is marked in `blocked`. */
  distancesTo(blocked: Uint8Array): Float32Array {
    const { columns, step } = this;
    const diagonal = step * Math.SQRT2;
    const distances = new Float32Array(blocked.length);
    for (let cell = 0; cell < blocked.length; cell++) distances[cell] = blocked[cell] ? 0 : 1e9;
    for (const sense of [1, -1]) {
      this.#sweep(sense, (first, end) => {
        for (let cell = first; cell !== end; cell += sense) {
          const behind = cell - sense * columns;
          distances[cell] = Math.min(
            distances[cell],
            Math.min(distances[cell - sense], distances[behind]) + step,
            Math.min(distances[behind - 1], distances[behind + 1]) + diagonal,
          );
        }
      });
    }
    return distances;
  }

  /** For each cell, in how many of the compass DIRECTIONS a wall lies, however far. */
  enclosures(): Uint8Array {
    const { columns, walled } = this;
    const counts = new Uint8Array(walled.length);
    for (const sense of [1, -1]) {
      /** One bit for each of the four directions that this sweep has behind it. */
      const seen = new Uint8Array(walled.length);
      this.#sweep(sense, (first, end) => {
        for (let cell = first; cell !== end; cell += sense) {
          const behind = cell - sense * columns;
          const straight = (seen[cell - sense] & 1) | (seen[behind] & 2);
          const slanted = (seen[behind - 1] & 4) | (seen[behind + 1] & 8);
          // A slanted look must not slip between two cells that touch at a corner.
          const bits = walled[cell] ? 15 : straight | (walled[behind] ? 12 : slanted);
          seen[cell] = bits;
          counts[cell] += (bits & 1) + ((bits >> 1) & 1) + ((bits >> 2) & 1) + (bits >> 3);
        }
      });
    }
    return counts;
  }

  /** Of the connected regions of cells with a weight above 0, the cells of the heaviest. */
  heaviestRegion(weights: Float32Array): Int32Array {
    const queue = new Int32Array(weights.length);
    const queued = new Uint8Array(weights.length);
    let end = 0;
    const visit = (cell: number): void => {
      if (weights[cell] > 0 && !queued[cell]) {
        queued[cell] = 1;
        queue[end++] = cell;
      }
    };
    let heaviest = { start: 0, end: 0, weight: 0 };
    for (let seed = 0; seed < weights.length; seed++) {
      const start = end;
      let weight = 0;
      visit(seed);
      for (let next = start; next < end; next++) {
        const cell = queue[next];
        weight += weights[cell];
        visit(cell - 1);
        visit(cell + 1);
        visit(cell - this.columns);
        visit(cell + this.columns);
      }
      if (weight > heaviest.weight) heaviest = { start, end, weight };
    }
    return queue.subarray(heaviest.start, heaviest.end);
  }

  /** Hands over each row but the spare cells: upwards for a `sense` of 1, and in reverse for -1. */
  #sweep(sense: number, visitRow: (first: number, end: number) => void): void {
    for (let row = 1; row < this.rows - 1; row++) {
      const offset = row * this.columns + 1;
      const first = sense > 0 ? offset : this.walled.length - 1 - offset;
      visitRow(first, first + sense * (this.columns - 2));
    }
  }

  #drawWall(x1: number, y1: number, x2: number, y2: number, bounds: Bounds): void {
    const [fromX, toX] = sharesWithin(x1, x2, bounds.minX - this.step, bounds.maxX + this.step);
    const [fromY, toY] = sharesWithin(y1, y2, bounds.minY - this.step, bounds.maxY + this.step);
    const from = Math.max(fromX, fromY);
    const span = Math.min(toX, toY) - from;
    const samples = Math.ceil((2 * span * Math.hypot(x2 - x1, y2 - y1)) / this.step) || 1;
    for (let i = 0; span >= 0 && i <= samples; i++) {
      const share = from + (span * i) / samples;
      const cell = this.cellAt(x1 + share * (x2 - x1), y1 + share * (y2 - y1));
      if (cell >= 0) this.walled[cell] = 1;
    }
  }
}

/** The part of the way from `start` to `end`, within 0 to 1, that lies from `low` to `high`. */
function sharesWithin(start: number, end: number, low: number, high: number): [number, number] {
  if (start === end) return [0, 1];
  const atLow = (low - start) / (end - start);
  const atHigh = (high - start) / (end - start);
  return [Math.max(0, Math.min(atLow, atHigh)), Math.min(1, Math.max(atLow, atHigh))];
}
