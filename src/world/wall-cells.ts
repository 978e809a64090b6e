import type { Scene } from './scene.js';

/** Metres: about one robot across, so that a query reads a handful of cells. */
const MIN_CELL_SIZE = 0.5;
const MAX_CELLS_ACROSS = 1024;

const grids = new WeakMap<Scene, WallGrid>();

/** A square, as its centre and half its side, and the cells that `WallGrid.cover` finds under it. */
export class GridWindow {
  x = 0;
  y = 0;
  range = 0;
  firstColumn = 0;
  lastColumn = 0;
  firstRow = 0;
  lastRow = 0;
}

/** Square cells over a scene, each listing the walls that cross it. */
export class WallGrid {
  /** Cells are numbered row by row. Cell i lists `entries[starts[i]]` up to `starts[i + 1]`. */
  readonly starts: Uint32Array;
  /** Offsets into `scene.walls`. */
  readonly entries: Uint32Array;
  readonly columns: number;
  readonly #rows: number;
  readonly #left: number;
  readonly #bottom: number;
  readonly #cellSize: number;

  /** Builds a scene's grid once, however many robots ask for it. */
  static of(scene: Scene): WallGrid {
    const grid = grids.get(scene) ?? new WallGrid(scene.walls);
    grids.set(scene, grid);
    return grid;
  }

  private constructor(walls: Float64Array) {
    let [left, bottom] = walls.length > 0 ? walls : [0, 0];
    let [right, top] = [left, bottom];
    for (let i = 0; i < walls.length; i += 2) {
      left = Math.min(left, walls[i]);
      right = Math.max(right, walls[i]);
      bottom = Math.min(bottom, walls[i + 1]);
      top = Math.max(top, walls[i + 1]);
    }
    const extent = Math.max(right - left, top - bottom);
    this.#left = left;
    this.#bottom = bottom;
    this.#cellSize = Math.max(MIN_CELL_SIZE, extent / MAX_CELLS_ACROSS);
    this.columns = Math.floor((right - left) / this.#cellSize) + 1;
    this.#rows = Math.floor((top - bottom) / this.#cellSize) + 1;

    // A counting sort: the counts become each cell's end, and filling moves them to its start.
    const starts = new Uint32Array(this.columns * this.#rows + 1);
    this.#forEachCrossing(walls, (cell) => starts[cell]++);
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    const entries = new Uint32Array(starts[starts.length - 1]);
    this.#forEachCrossing(walls, (cell, wall) => (entries[--starts[cell]] = wall));
    this.starts = starts;
    this.entries = entries;
  }

  /** This runs every tick, so it passes no number to a call, for which V8 might allocate. */
  cover(window: GridWindow): void {
    const { x, y, range } = window;
    const size = this.#cellSize;
    const maxColumn = this.columns - 1;
    const maxRow = this.#rows - 1;
    window.firstColumn = Math.max(0, Math.min((x - range - this.#left) / size, maxColumn)) | 0;
    window.lastColumn = Math.max(0, Math.min((x + range - this.#left) / size, maxColumn)) | 0;
    window.firstRow = Math.max(0, Math.min((y - range - this.#bottom) / size, maxRow)) | 0;
    window.lastRow = Math.max(0, Math.min((y + range - this.#bottom) / size, maxRow)) | 0;
  }

  /** The nearest column to x. */
  #columnAt(x: number): number {
    return Math.max(0, Math.min((x - this.#left) / this.#cellSize, this.columns - 1)) | 0;
  }

  /** The nearest row to y. */
  #rowAt(y: number): number {
    return Math.max(0, Math.min((y - this.#bottom) / this.#cellSize, this.#rows - 1)) | 0;
  }

  #forEachCrossing(walls: Float64Array, visit: (cell: number, wall: number) => void): void {
    for (let wall = 0; wall < walls.length; wall += 4) {
      const low = walls[wall + 1] <= walls[wall + 3] ? wall : wall + 2;
      const high = low === wall ? wall + 2 : wall;
      const slope = (walls[high] - walls[low]) / (walls[high + 1] - walls[low + 1]);
      const lastRow = this.#rowAt(walls[high + 1]);
      let entered = this.#columnAt(walls[low]);
      for (let row = this.#rowAt(walls[low + 1]); row <= lastRow; row++) {
        const rise = this.#bottom + (row + 1) * this.#cellSize - walls[low + 1];
        const exited = this.#columnAt(row === lastRow ? walls[high] : walls[low] + rise * slope);
        const last = Math.max(entered, exited);
        for (let column = Math.min(entered, exited); column <= last; column++) {
          visit(row * this.columns + column, wall);
        }
        entered = exited;
      }
    }
  }
}
