// The line that best parts two convex shapes. Two robots find the same one, each by itself.
import { distinctCorners, type Placement } from '../../world/footprint.js';
import { Touch } from '../../world/edge-wall-pair.js';
import { NearestPoint, Segment } from '../../world/wall-grid.js';

/** A polygon or a disc, as convex pieces: the whole of it, or else each edge. */
export class Figure {
  /** x, y for each corner, then the first again, and last the origin. A disc's one corner is its centre. */
  readonly local: Float64Array;
  /** The same in the world, as `place` left them. */
  readonly points: Float64Array;
  readonly corners: number;
  readonly pieces: number;
  /** Metres around the corners: a disc's radius. */
  padding = 0;
  /** The chosen piece, as a run of points. */
  first = 0;
  last = 0;

  /** @param footprint Empty for a disc. */
  constructor(footprint: readonly number[]) {
    const corners = footprint.length > 0 ? distinctCorners(footprint) : [[0, 0]];
    const turns = corners.map(([x, y], i) => {
      const [b, c] = [1, 2].map((step) => corners[(i + step) % corners.length]);
      return (b[0] - x) * (c[1] - b[1]) - (b[1] - y) * (c[0] - b[0]);
    });
    const isConvex = turns.every((turn) => turn > -1e-12) || turns.every((turn) => turn < 1e-12);
    this.local = Float64Array.from([...corners, corners[0], [0, 0]].flat());
    this.points = this.local.slice();
    this.corners = corners.length;
    this.pieces = isConvex ? 1 : corners.length;
  }

  place({ x, y, yaw }: Placement): void {
    const { local, points } = this;
    const cos = this.corners > 1 ? Math.cos(yaw) : 1;
    const sin = this.corners > 1 ? Math.sin(yaw) : 0;
    for (let i = 0; i < local.length; i += 2) {
      points[i] = x + (cos * local[i] - sin * local[i + 1]);
      points[i + 1] = y + (sin * local[i] + cos * local[i + 1]);
    }
  }

  choose(piece: number): void {
    this.first = piece;
    this.last = this.pieces > 1 ? piece + 1 : this.corners;
  }

  chooseAll(): void {
    this.first = 0;
    this.last = this.corners;
  }

  chooseOrigin(): void {
    this.first = this.last = this.corners + 1;
  }

  /** Whether the other's first corner is inside this one. */
  holds(other: Figure): boolean {
    const { points } = this;
    const x = other.points[0];
    const y = other.points[1];
    let isInside = false;
    for (let i = 0; i < 2 * this.corners; i += 2) {
      if (points[i + 1] > y === points[i + 3] > y) continue;
      const share = (y - points[i + 1]) / (points[i + 3] - points[i + 1]);
      if (x < points[i] + share * (points[i + 2] - points[i])) isInside = !isInside;
    }
    return isInside;
  }
}

/** Between the chosen pieces of two figures. The point is on the other, and the normal leaves it. */
export class Parting extends Touch {
  /** Metres. If they overlap, it is negative: the shortest way out. */
  gap = 0;
  /** Whether they overlap even without their padding. */
  crossed = false;

  readonly #edge = new Segment();
  readonly #corner = new NearestPoint();
  readonly #nearest = new NearestPoint();
  #leastSquare = 0;
  #axisX = 0;
  #axisY = 0;

  find(own: Figure, other: Figure): void {
    this.#leastSquare = Infinity;
    this.#findNearest(own, other, 1);
    this.#findNearest(other, own, -1);
    this.gap = -Infinity;
    this.#tryAxis(own, other);
    this.crossed = !(this.gap > 0);
    if (this.crossed) {
      this.#tryEdges(own, own, other);
      this.#tryEdges(other, own, other);
    }
    this.gap -= own.padding + other.padding;
    this.x += this.nx * other.padding;
    this.y += this.ny * other.padding;
  }

  /** @param sense 1 if the corners are the robot's own, and -1 if the edges are. */
  #findNearest(ofCorners: Figure, ofEdges: Figure, sense: number): void {
    const edge = this.#edge;
    const corner = this.#corner;
    const nearest = this.#nearest;
    for (let i = 2 * ofEdges.first; i < 2 * ofEdges.last; i += 2) {
      edge.read(ofEdges.points, i);
      for (let j = 2 * ofCorners.first; j <= 2 * ofCorners.last; j += 2) {
        corner.x = ofCorners.points[j];
        corner.y = ofCorners.points[j + 1];
        nearest.find(edge, corner);
        const awayX = (corner.x - nearest.x) * sense;
        const awayY = (corner.y - nearest.y) * sense;
        if (awayX * awayX + awayY * awayY >= this.#leastSquare) continue;
        this.#leastSquare = awayX * awayX + awayY * awayY;
        this.#axisX = awayX;
        this.#axisY = awayY;
        this.x = sense > 0 ? nearest.x : corner.x;
        this.y = sense > 0 ? nearest.y : corner.y;
      }
    }
  }

  #tryEdges({ points, first, last }: Figure, own: Figure, other: Figure): void {
    for (let i = 2 * first; i < 2 * last; i += 2) {
      for (let side = -1; side <= 1; side += 2) {
        this.#axisX = side * (points[i + 1] - points[i + 3]);
        this.#axisY = side * (points[i + 2] - points[i]);
        this.#tryAxis(own, other);
      }
    }
  }

  #tryAxis(own: Figure, other: Figure): void {
    const length = Math.sqrt(this.#axisX * this.#axisX + this.#axisY * this.#axisY);
    const nx = this.#axisX / length;
    const ny = this.#axisY / length;
    let least = Infinity;
    let most = -Infinity;
    for (let i = 2 * own.first; i <= 2 * own.last; i += 2) {
      least = Math.min(least, nx * own.points[i] + ny * own.points[i + 1]);
    }
    for (let i = 2 * other.first; i <= 2 * other.last; i += 2) {
      most = Math.max(most, nx * other.points[i] + ny * other.points[i + 1]);
    }
    if (!(least - most > this.gap)) return;
    this.gap = least - most;
    this.nx = nx;
    this.ny = ny;
  }
}
