import { mix } from './point-hash.js';

/** Metres. A body of a greater radius is in no cell, and every search looks at it. */
const CELL_SIZE = 4;
/** Cells further out are merged, which keeps their numbers small integers. */
const LAST_CELL = 2 ** 29;

interface Member {
  readonly x: number;
  readonly y: number;
  readonly shape: { readonly radius: number };
  readonly group: number;
}

/** A disc, and the members of one group that reach into it. */
export class Neighbourhood {
  x = 0;
  y = 0;
  range = 0;
  group = 0;
  /** The first `count` are the members' numbers, rising. */
  members = new Int32Array();
  count = 0;
  /** That of the grid when it filled this. */
  version = -1;
}

function cellIndex(metres: number): number {
  return Math.max(-LAST_CELL, Math.min(Math.floor(metres / CELL_SIZE), LAST_CELL)) | 0;
}

/** Hashed square cells without bounds, which hold where each member stood when it was filed. */
export class BodyGrid {
  version = 0;
  /** x, y and radius for each member. */
  discs = new Float64Array();

  #count = 0;
  /** Column, row and group for each member. */
  #cells = new Int32Array();
  /** Chains of members, which end at -1: one for each bucket, and one of the large. */
  #heads = new Int32Array(1);
  #next = new Int32Array();
  #firstLarge = -1;
  #largestInCells = 0;
  #found = new Int32Array();
  /** By length: sorting part of an array takes a view of it, and making one allocates. */
  #foundViews = new Map<number, Int32Array>();

  file(members: readonly Member[]): void {
    if (members.length > this.#next.length) this.#grow(members.length);
    const { discs } = this;
    this.version++;
    this.#count = members.length;
    this.#heads.fill(-1);
    this.#firstLarge = -1;
    this.#largestInCells = 0;
    for (let i = 0; i < members.length; i++) {
      const { x, y, shape, group } = members[i];
      this.#cells[3 * i + 2] = group;
      discs[3 * i] = x;
      discs[3 * i + 1] = y;
      discs[3 * i + 2] = shape.radius;
      if (shape.radius <= CELL_SIZE) {
        const column = (this.#cells[3 * i] = cellIndex(x));
        const bucket = this.#bucket(column, (this.#cells[3 * i + 1] = cellIndex(y)), group);
        this.#next[i] = this.#heads[bucket];
        this.#heads[bucket] = i;
        this.#largestInCells = Math.max(this.#largestInCells, shape.radius);
      } else {
        this.#next[i] = this.#firstLarge;
        this.#firstLarge = i;
      }
    }
  }

  fill(near: Neighbourhood): void {
    const { x, y, range } = near;
    const { discs } = this;
    const found = this.#found;
    const candidates = this.#findCandidates(near);
    let count = 0;
    for (let i = 0; i < candidates; i++) {
      const at = 3 * found[i];
      const square = (discs[at] - x) ** 2 + (discs[at + 1] - y) ** 2;
      if (this.#cells[at + 2] === near.group && square <= (range + discs[at + 2]) ** 2)
        found[count++] = found[i];
    }
    let view = this.#foundViews.get(count);
    if (!view) this.#foundViews.set(count, (view = found.subarray(0, count)));
    if (count > near.members.length) near.members = new Int32Array(2 * count);
    near.members.set(view.sort());
    near.count = count;
    near.version = this.version;
  }

  /** Lists the members in the cells around, and returns their count. */
  #findCandidates({ x, y, range, group }: Neighbourhood): number {
    const found = this.#found;
    const cells = this.#cells;
    const next = this.#next;
    const reach = range + this.#largestInCells;
    const left = cellIndex(x - reach);
    const right = cellIndex(x + reach);
    const bottom = cellIndex(y - reach);
    const top = cellIndex(y + reach);
    let count = 0;
    if ((right - left + 1) * (top - bottom + 1) > this.#count) {
      for (; count < this.#count; count++) found[count] = count;
      return count;
    }
    for (let i = this.#firstLarge; i >= 0; i = next[i]) found[count++] = i;
    for (let row = bottom; row <= top; row++) {
      for (let column = left; column <= right; column++) {
        for (let i = this.#heads[this.#bucket(column, row, group)]; i >= 0; i = next[i]) {
          if (cells[3 * i] === column && cells[3 * i + 1] === row) found[count++] = i;
        }
      }
    }
    return count;
  }

  #bucket(column: number, row: number, group: number): number {
    return mix(mix(column ^ mix(group)) ^ row) & (this.#heads.length - 1);
  }

  #grow(count: number): void {
    const size = 2 ** Math.ceil(Math.log2(count));
    this.discs = new Float64Array(3 * size);
    this.#cells = new Int32Array(3 * size);
    this.#heads = new Int32Array(2 * size);
    this.#next = new Int32Array(size);
    this.#found = new Int32Array(size);
    this.#foundViews = new Map();
  }
}
