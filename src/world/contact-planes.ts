/** Rounding may carry a step this share of its length past a plane. */
const TOLERANCE = 1e-9;

/** The side of a wall that a body must stay on. */
export class ContactPlane {
  /** The wall's index among the nearby ones. Fences follow on from the walls. */
  wall = 0;
  /** The unit normal, from the wall's nearest point towards the body. */
  nx = 0;
  ny = 0;
  /** How far the body may move against the normal. Negative if a turn needs it to move away. */
  gap = 0;
}

/** A displacement, in metres. */
export interface Step {
  dx: number;
  dy: number;
}

/** The half-planes that a body's next step must end in. */
export class ContactPlanes {
  /** The first `count` are in use. The rest are kept, so that stepping allocates nothing. */
  readonly items: ContactPlane[] = [];
  count = 0;

  readonly #slack: number;

  /** @param slack Metres that rounding may carry even the shortest step past a plane. */
  constructor(slack = 0) {
    this.#slack = slack;
  }

  add(): ContactPlane {
    if (this.count === this.items.length) this.items.push(new ContactPlane());
    return this.items[this.count++];
  }

  allow({ dx, dy }: Step): boolean {
    for (let i = 0; i < this.count; i++) {
      const { nx, ny, gap } = this.items[i];
      if (!(nx * dx + ny * dy + gap >= -2 * this.#slack)) return false;
    }
    return true;
  }

  /**
   * Replaces a step by the nearest one that crosses no plane. Returns whether it differs. With a
   * negative gap there may be no such step, which `allow` then tells.
   */
  constrain(step: Step): boolean {
    const { items, count } = this;
    const { dx: wantedX, dy: wantedY } = step;
    const tolerance = TOLERANCE * (Math.abs(wantedX) + Math.abs(wantedY)) + this.#slack;
    let blocked = false;

    // If the best step so far crosses a further plane, the new best lies on that plane's edge.
    for (let i = 0; i < count; i++) {
      const { nx, ny, gap } = items[i];
      if (nx * step.dx + ny * step.dy + gap >= -tolerance) continue;
      let along = nx * wantedY - ny * wantedX;
      for (let j = 0; j < i; j++) {
        const other = items[j];
        const slope = nx * other.ny - ny * other.nx;
        const room = other.gap - gap * (nx * other.nx + ny * other.ny);
        if (Math.abs(slope) > TOLERANCE && room + slope * along < 0) along = -room / slope;
      }
      step.dx = -gap * nx - along * ny;
      step.dy = -gap * ny + along * nx;
      blocked = true;
    }

    // Nearly parallel planes amplify rounding, so check the answer, and stop short if need be.
    for (let i = 0; blocked && i < count; i++) {
      const { nx, ny, gap } = items[i];
      const approach = -(nx * step.dx + ny * step.dy);
      if (approach <= gap + 2 * tolerance) continue;
      step.dx *= gap / approach;
      step.dy *= gap / approach;
    }
    return blocked;
  }
}
