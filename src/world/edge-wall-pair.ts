import { ContactPlane, type Step } from './contact-planes.js';
import { NearestPoint, Segment } from './wall-grid.js';

/** A polygon stops this many metres short of a wall, so that rounding never puts it across. */
export const SKIN = 1e-4;

/** A turn about the point (x, y), and then a displacement. */
export class RigidStep implements Step {
  x = 0;
  y = 0;
  cos = 1;
  sin = 0;
  dx = 0;
  dy = 0;
}

/** The point of a wall that is nearest to a body, and the unit normal from there to the body. */
export class Touch {
  x = 0;
  y = 0;
  nx = 0;
  ny = 0;
}

/**
 * An edge of a polygon, and a wall that is near it but does not cross it.
 *
 * They stay apart if one line parts them both before a step and after it. Four lines are tried:
 * the one square to the gap, the wall's own, the edge's own, which turns with the polygon, and one
 * along the displacement, which lets a corner pass close by a wall's end.
 */
export class EdgeWallPair extends Touch {
  distance = 0;
  /** Whether the present step is already held to one of this pair's planes. */
  holding = false;
  /** Set by `choosePlane`: a limit on the displacement, and how far inside it the step ends. */
  readonly plane = new ContactPlane();
  room = 0;

  #edge = new Segment();
  /** The part of the wall that the edge can reach. */
  readonly #wall = new Segment();
  readonly #end = new NearestPoint();
  readonly #nearest = new NearestPoint();
  readonly #path = new Segment();
  /** The normal of the line being tried. */
  #axisX = 0;
  #axisY = 0;

  measure(edge: Segment, wall: Segment): void {
    this.#edge = edge;
    this.#wall.copy(wall);
    this.distance = Infinity;
    this.#measureEnds(edge, wall, 1);
    this.#measureEnds(wall, edge, -1);
  }

  /** @param towardsEdge 1 if `owner` is the edge, and -1 if it is the wall. */
  #measureEnds(owner: Segment, other: Segment, towardsEdge: number): void {
    const end = this.#end;
    const nearest = this.#nearest;
    for (let i = 0; i < 2; i++) {
      end.x = i === 0 ? owner.x1 : owner.x2;
      end.y = i === 0 ? owner.y1 : owner.y2;
      nearest.find(other, end);
      const awayX = (end.x - nearest.x) * towardsEdge;
      const awayY = (end.y - nearest.y) * towardsEdge;
      const distance = Math.sqrt(awayX * awayX + awayY * awayY);
      if (distance >= this.distance) continue;
      this.distance = distance;
      this.x = towardsEdge > 0 ? nearest.x : end.x;
      this.y = towardsEdge > 0 ? nearest.y : end.y;
      this.nx = awayX / distance;
      this.ny = awayY / distance;
    }
  }

  /** Drops the far parts of the wall, which would otherwise stop the edge's line from turning. */
  trimWall({ reach }: { readonly reach: number }): void {
    const { x, y } = this;
    const edge = this.#edge;
    const wall = this.#wall;
    const length = Math.abs(edge.x2 - edge.x1) + Math.abs(edge.y2 - edge.y1);
    const kept = length + this.distance + reach;
    const first = Math.min(kept / Math.sqrt((wall.x1 - x) ** 2 + (wall.y1 - y) ** 2), 1);
    const second = Math.min(kept / Math.sqrt((wall.x2 - x) ** 2 + (wall.y2 - y) ** 2), 1);
    wall.x1 = x + (wall.x1 - x) * first;
    wall.y1 = y + (wall.y1 - y) * first;
    wall.x2 = x + (wall.x2 - x) * second;
    wall.y2 = y + (wall.y2 - y) * second;
  }

  /** Finds the parting line that hinders a step least. */
  choosePlane(step: RigidStep): void {
    this.room = -Infinity;
    this.#axisX = this.nx;
    this.#axisY = this.ny;
    this.#tryAxis(step, undefined);
    this.#tryAxis(step, this.#wall);
    this.#tryAxis(step, this.#edge);
    if (this.room >= 0) return;
    this.#path.x2 = step.dx;
    this.#path.y2 = step.dy;
    this.#tryAxis(step, this.#path);
  }

  #setAxisAcross({ x1, y1, x2, y2 }: Segment): void {
    const side = Math.sign((y1 - y2) * this.nx + (x2 - x1) * this.ny);
    const length = Math.sqrt((x2 - x1) ** 2 + (y2 - y1) ** 2);
    this.#axisX = (side * (y1 - y2)) / length;
    this.#axisY = (side * (x2 - x1)) / length;
  }

  #tryAxis({ x, y, cos, sin, dx, dy }: RigidStep, along: Segment | undefined): void {
    const edge = this.#edge;
    const wall = this.#wall;
    if (along) this.#setAxisAcross(along);
    const axisX = this.#axisX;
    const axisY = this.#axisY;
    const before =
      Math.min(
        axisX * (edge.x1 - x) + axisY * (edge.y1 - y),
        axisX * (edge.x2 - x) + axisY * (edge.y2 - y),
      ) -
      Math.max(
        axisX * (wall.x1 - x) + axisY * (wall.y1 - y),
        axisX * (wall.x2 - x) + axisY * (wall.y2 - y),
      );
    if (along && !(before >= SKIN / 2)) return;

    // The normal after the turn: as the world sees it, and as the unturned edge does.
    const turns = along === edge;
    const nx = turns ? cos * axisX - sin * axisY : axisX;
    const ny = turns ? sin * axisX + cos * axisY : axisY;
    const ownX = turns ? axisX : cos * axisX + sin * axisY;
    const ownY = turns ? axisY : cos * axisY - sin * axisX;
    const after =
      Math.min(
        ownX * (edge.x1 - x) + ownY * (edge.y1 - y),
        ownX * (edge.x2 - x) + ownY * (edge.y2 - y),
      ) -
      Math.max(nx * (wall.x1 - x) + ny * (wall.y1 - y), nx * (wall.x2 - x) + ny * (wall.y2 - y));
    const gap = after - Math.min(before, SKIN);
    const room = gap + nx * dx + ny * dy;
    if (room <= this.room) return;
    this.room = room;
    this.plane.nx = nx;
    this.plane.ny = ny;
    this.plane.gap = gap;
  }
}
