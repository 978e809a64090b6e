import { z } from 'zod';
import { offset } from './keys.js';
import { row } from '../../core/schema.js';

/** @limit Robots and sensors: Corners of a footprint. */
const MAX_CORNERS = 64;
const CORNERS = `a list of 3 to ${MAX_CORNERS} corners, each [x, y]`;

type Corner = readonly [x: number, y: number];
type Edge = readonly [from: Corner, to: Corner];

/** Positive if the point is to the left of the edge. */
function sideOfEdge([[ax, ay], [bx, by]]: Edge, [x, y]: Corner): number {
  return Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax));
}

function liesOn(edge: Edge, point: Corner): boolean {
  const [[ax, ay], [bx, by]] = edge;
  const [x, y] = point;
  return sideOfEdge(edge, point) === 0 && (x - ax) * (x - bx) + (y - ay) * (y - by) <= 0;
}

function listEdges(corners: readonly Corner[]): Edge[] {
  return corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);
}

function isSimple(corners: readonly Corner[]): boolean {
  const straddles = (edge: Edge, [from, to]: Edge): boolean =>
    sideOfEdge(edge, from) * sideOfEdge(edge, to) < 0;
  const edges = listEdges(corners);
  return edges.every(
    (edge) =>
      !corners.some((corner) => !edge.includes(corner) && liesOn(edge, corner)) &&
      !edges.some((other) => straddles(edge, other) && straddles(other, edge)),
  );
}

function surroundsOrigin(corners: readonly Corner[]): boolean {
  const edges = listEdges(corners);
  const crossings = edges.filter(
    ([[ax, ay], [bx, by]]) => ay > 0 !== by > 0 && ax - (ay * (bx - ax)) / (by - ay) > 0,
  );
  return crossings.length % 2 === 1 && !edges.some((edge) => liesOn(edge, [0, 0]));
}

/** Nav2 writes the list as text. People close the ring by repeating its first corner. */
function parseCorners(value: unknown): unknown {
  const list =
    typeof value === 'string' && /^\s*\[.*\]\s*$/s.test(value)
      ? value.match(/\[[^[\]]*\]/g)?.map((corner) => corner.slice(1, -1).split(','))
      : value;
  if (!Array.isArray(list) || list.length > MAX_CORNERS + 1) return null;
  const place = (corner: unknown): string => String([corner].flat().map(Number));
  return list.filter((corner, i) => place(corner) !== place(list[(i + 1) % list.length]));
}

/** A simple polygon round the origin. */
export const footprintSchema = z
  .preprocess(
    parseCorners,
    z
      .array(row('x, y', [offset, offset]), CORNERS)
      .min(3, { error: CORNERS, abort: true })
      .max(MAX_CORNERS, { error: CORNERS, abort: true })
      .refine(isSimple, 'a polygon whose edges neither cross nor touch')
      .refine(surroundsOrigin, 'a polygon round (0, 0), where base_link is'),
  )
  .meta({ type: ['array', 'string'], maxItems: MAX_CORNERS + 1 });
