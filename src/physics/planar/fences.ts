import type { Placement } from '../../world/footprint.js';
import { type RigidStep, Touch } from '../../world/edge-wall-pair.js';
import type { Figure } from './parting.js';

/** A line that some of a robot's corners must not cross, during one move. */
export class Fence extends Touch {
  /** The least that the normal times a corner may be. */
  limit = 0;
  /** The run of corners that it holds. */
  first = 0;
  last = 0;
  /** Metres that those have left, as last measured. */
  room = 0;
  /** The same after a turn, and negative if the turn needs a push. */
  roomAfterTurn = 0;
}

/** The fences around one robot. */
export class Fences {
  /** The first `count` are in use. The rest are kept, so that stepping allocates nothing. */
  readonly items: Fence[] = [];
  count = 0;
  /** Metres ahead at which `add` puts a fence. It is no argument, since V8 would allocate. */
  allowance = 0;

  readonly #figure: Figure;

  constructor(figure: Figure) {
    this.#figure = figure;
  }

  /** For the figure's chosen piece, where it now stands. */
  add({ x, y, nx, ny }: Touch): void {
    const { points, first, last } = this.#figure;
    if (this.count === this.items.length) this.items.push(new Fence());
    const fence = this.items[this.count++];
    let least = Infinity;
    for (let i = 2 * first; i <= 2 * last; i += 2) {
      least = Math.min(least, nx * points[i] + ny * points[i + 1]);
    }
    fence.x = x;
    fence.y = y;
    fence.nx = nx;
    fence.ny = ny;
    fence.first = first;
    fence.last = last;
    fence.limit = least - this.allowance;
  }

  /** Moves a polygon, for `measure`. */
  place(pose: Placement): void {
    if (this.count > 0) this.#figure.place(pose);
  }

  /** Finds each fence's room, before the step's turn and after it. */
  measure({ x, y, cos, sin }: RigidStep): void {
    const { points } = this.#figure;
    for (let at = 0; at < this.count; at++) {
      const fence = this.items[at];
      const { nx, ny } = fence;
      // The normal as the unturned corners see it.
      const ownX = cos * nx + sin * ny;
      const ownY = cos * ny - sin * nx;
      let before = Infinity;
      let after = Infinity;
      for (let i = 2 * fence.first; i <= 2 * fence.last; i += 2) {
        before = Math.min(before, nx * (points[i] - x) + ny * (points[i + 1] - y));
        after = Math.min(after, ownX * (points[i] - x) + ownY * (points[i + 1] - y));
      }
      fence.room = Math.max(before + nx * x + ny * y - fence.limit, 0);
      fence.roomAfterTurn = fence.room + (after - before);
    }
  }
}
