import { GridWindow, WallGrid } from './wall-cells.js';
import type { Scene } from './scene.js';

export class Segment {
  x1 = 0;
  y1 = 0;
  x2 = 0;
  y2 = 0;

  copy({ x1, y1, x2, y2 }: Segment): void {
    this.x1 = x1;
    this.y1 = y1;
    this.x2 = x2;
    this.y2 = y2;
  }

  /** From four numbers in a row. */
  read(numbers: Float64Array, first: number): void {
    this.x1 = numbers[first];
    this.y1 = numbers[first + 1];
    this.x2 = numbers[first + 2];
    this.y2 = numbers[first + 3];
  }
}

/** Walls that are in no scene, since they move. The first `wallCount` are in use. */
export interface LooseWalls {
  readonly walls: readonly Segment[];
  readonly wallCount: number;
}

/** The walls around a body. */
export class NearbyWalls {
  /** The first `count` are in use, and a long wall may be there twice. */
  readonly items: Segment[] = [];
  count = 0;
  /** How far `collect` looks, metres. It is no argument, since V8 would allocate to pass it. */
  range = 0;

  readonly #walls: Float64Array;
  readonly #grid: WallGrid;
  readonly #window = new GridWindow();
  readonly #loose: LooseWalls | undefined;

  constructor(scene: Scene, loose?: LooseWalls) {
    this.#loose = loose;
    this.#walls = scene.walls;
    this.#grid = WallGrid.of(scene);
  }

  /** Lists every wall within `range` of a point, and a few beyond. */
  collect({ x, y }: { readonly x: number; readonly y: number }): void {
    const { items, range } = this;
    const walls = this.#walls;
    const { starts, entries, columns } = this.#grid;
    const window = this.#window;
    window.x = x;
    window.y = y;
    window.range = range;
    this.#grid.cover(window);
    const { firstColumn, lastColumn, firstRow, lastRow } = window;
    let count = 0;
    for (let row = firstRow; row <= lastRow; row++) {
      const end = starts[row * columns + lastColumn + 1];
      for (let entry = starts[row * columns + firstColumn]; entry < end; entry++) {
        const wall = entries[entry];
        const x1 = walls[wall];
        const y1 = walls[wall + 1];
        const x2 = walls[wall + 2];
        const y2 = walls[wall + 3];
        if ((x1 < x - range && x2 < x - range) || (x1 > x + range && x2 > x + range)) continue;
        if ((y1 < y - range && y2 < y - range) || (y1 > y + range && y2 > y + range)) continue;
        if (count === items.length) items.push(new Segment());
        const segment = items[count++];
        segment.x1 = x1;
        segment.y1 = y1;
        segment.x2 = x2;
        segment.y2 = y2;
      }
    }
    const loose = this.#loose;
    for (let i = 0; loose && i < loose.wallCount; i++) {
      if (count === items.length) items.push(new Segment());
      items[count++].copy(loose.walls[i]);
    }
    this.count = count;
  }
}

/** Where a segment is nearest to a point. */
export class NearestPoint {
  x = 0;
  y = 0;

  find({ x1, y1, x2, y2 }: Segment, { x, y }: { readonly x: number; readonly y: number }): void {
    const runX = x2 - x1;
    const runY = y2 - y1;
    const projection = (x - x1) * runX + (y - y1) * runY;
    const share = projection > 0 ? Math.min(projection / (runX * runX + runY * runY), 1) : 0;
    this.x = x1 + share * runX;
    this.y = y1 + share * runY;
  }
}
