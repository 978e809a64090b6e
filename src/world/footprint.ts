import { composePoses, type Pose2D } from '../math/pose.js';
import type { Layer } from '../model/shapes.js';
import { Segment } from './wall-grid.js';

/** Metres of overlap that count as touching, so that a start flush with a wall is accepted. */
export const TOUCHING = 1e-6;
/** Keeps the inset of a needle's point finite. */
const LEAST_MITRE = 1e-3;

/** The corners of a polygon whose own frame is at `pose`. */
export function placeCorners(
  footprint: readonly number[],
  pose: Readonly<Pose2D>,
): [x: number, y: number][] {
  return Array.from({ length: footprint.length / 2 }, (_, i) => {
    const { x, y } = composePoses(pose, { x: footprint[2 * i], y: footprint[2 * i + 1], yaw: 0 });
    return [x, y];
  });
}

/** What collides: a disc, or a polygon within that disc. */
export interface FloorShape {
  readonly radius: number;
  /** x, y for each corner, in either order of travel. */
  readonly footprint?: readonly number[] | undefined;
  readonly layers?: readonly Layer[];
}

/** A literal would share its layout with every other pose, and V8 would then box its numbers. */
export class Placement implements Pose2D {
  x = 0;
  y = 0;
  yaw = 0;
}

export type Corner = readonly [x: number, y: number];

/** The corners, without those that the next one repeats. */
export function distinctCorners(footprint: readonly number[]): Corner[] {
  return Array.from({ length: footprint.length / 2 }, (_, i): Corner => {
    return [footprint[2 * i], footprint[2 * i + 1]];
  }).filter(([x, y], i, all) => {
    const [nextX, nextY] = all[(i + 1) % all.length];
    return x !== nextX || y !== nextY;
  });
}

/** The corners, each moved so that its two edges come in by TOUCHING. */
function insetCorners(footprint: readonly number[]): Corner[] {
  const corners = distinctCorners(footprint);
  let area = 0;
  const leftNormals = corners.map(([x, y], i) => {
    const [nextX, nextY] = corners[(i + 1) % corners.length];
    const length = Math.hypot(nextX - x, nextY - y);
    area += x * nextY - y * nextX;
    return [(y - nextY) / length, (nextX - x) / length];
  });
  return corners.map(([x, y], i) => {
    const [beforeX, beforeY] = leftNormals[(i + corners.length - 1) % corners.length];
    const [afterX, afterY] = leftNormals[i];
    const mitre = Math.max(1 + beforeX * afterX + beforeY * afterY, LEAST_MITRE);
    const inset = (Math.sign(area) * TOUCHING) / mitre;
    return [x + (beforeX + afterX) * inset, y + (beforeY + afterY) * inset];
  });
}

/** A robot's polygon, convex or not, at one pose in the world. */
export class Footprint {
  readonly edges: readonly Segment[];
  /** Of the least disc about the robot's origin that holds it. */
  readonly radius: number;
  /** x, y for each corner, in the robot's frame. */
  readonly #corners: Float64Array;

  constructor(footprint: readonly number[]) {
    const corners = insetCorners(footprint);
    this.#corners = Float64Array.from(corners.flat());
    this.edges = corners.map(() => new Segment());
    this.radius = Math.max(...corners.map(([x, y]) => Math.hypot(x, y)));
    this.place(new Placement());
  }

  place({ x, y, yaw }: Placement): void {
    const { edges } = this;
    const corners = this.#corners;
    const cos = Math.cos(yaw);
    const sin = Math.sin(yaw);
    let before = edges[edges.length - 1];
    for (let i = 0; i < edges.length; i++) {
      before.x2 = edges[i].x1 = x + (cos * corners[2 * i] - sin * corners[2 * i + 1]);
      before.y2 = edges[i].y1 = y + (sin * corners[2 * i] + cos * corners[2 * i + 1]);
      before = edges[i];
    }
  }

  /** Whether any of a wall lies inside. */
  overlaps({ x1, y1, x2, y2 }: Segment): boolean {
    const { edges } = this;
    // A wall of no length still needs a direction.
    const runX = x1 === x2 && y1 === y2 ? 1e-12 : x2 - x1;
    const runY = y2 - y1;
    // The wall's line is inside after each odd crossing, so count those before the wall starts.
    let startsInside = false;
    for (let i = 0; i < edges.length; i++) {
      const edge = edges[i];
      const from = runX * (edge.y1 - y1) - runY * (edge.x1 - x1);
      const to = runX * (edge.y2 - y1) - runY * (edge.x2 - x1);
      if (from > 0 === to > 0) continue;
      // Found along the edge, the crossing stays on it even when the two are all but in line.
      const crossingX = edge.x1 - x1 + ((edge.x2 - edge.x1) * from) / (from - to);
      const crossingY = edge.y1 - y1 + ((edge.y2 - edge.y1) * from) / (from - to);
      const share = (crossingX * runX + crossingY * runY) / (runX * runX + runY * runY);
      if (share < 0) startsInside = !startsInside;
      else if (share <= 1) return true;
    }
    return startsInside;
  }
}
