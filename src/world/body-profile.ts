// What a robot can bump into of a body: the part that lies at the robot's own heights.
import type { BodyShape } from './bodies.js';
import { boundsOfWalls } from './bounds.js';
import { NearestPoint, Segment } from './wall-grid.js';
import { CURVE_TOLERANCE } from './primitives.js';
import { shadowEdges } from './shadow-edges.js';
import { thinWalls } from './thin-walls.js';
import type { Mesh } from '../model/shapes.js';
import type { Bounds } from './scene.js';
import { STEP_OVER } from './obstacles.js';

/** Metres by which a mesh may differ from the disc that stands for it. */
export const ROUND_WITHIN = 0.005;
/** For a small mesh, the same as a share of its radius. */
const ROUND_SHARE = 0.02;
const BEARINGS = 720;
/** Heights are taken to the millimetre, so that a body that rises has few profiles. */
const LEVELS_PER_METRE = 1000;
const MAX_LEVELS_KEPT = 1024;
/** Metres. An odd shift keeps a point off the edges where two triangles meet. */
const NUDGE = { x: 1.2345e-8, y: 0.7071e-8 };

type Point = Readonly<{ x: number; y: number }>;

/** Two heights in a body's own frame, metres. */
export class Band {
  low = 0;
  high = 0;
}

/** Whether the outline runs all the way round the rim of its disc. */
function followsRim(outline: Float64Array, radius: number): boolean {
  const inner =
    radius - Math.max(CURVE_TOLERANCE * radius, Math.min(ROUND_WITHIN, ROUND_SHARE * radius));
  const covered = new Uint8Array(BEARINGS);
  const [segment, nearest] = [new Segment(), new NearestPoint()];
  const bearingTo = (x: number, y: number): number =>
    Math.floor((Math.atan2(y, x) / (2 * Math.PI) + 1) * BEARINGS) % BEARINGS;
  for (let i = 0; i < outline.length; i += 4) {
    const [x1, y1, x2, y2] = outline.subarray(i, i + 4);
    nearest.find(Object.assign(segment, { x1, y1, x2, y2 }), { x: 0, y: 0 });
    if (Math.hypot(nearest.x, nearest.y) < inner) continue;
    const ends = [bearingTo(x1, y1), bearingTo(x2, y2)];
    const [first, last] = x1 * y2 >= x2 * y1 ? ends : ends.reverse();
    for (let at = first; at !== last; at = (at + 1) % BEARINGS) covered[at] = 1;
    covered[last] = 1;
  }
  return !covered.includes(0);
}

/** The part of a mesh within a band, seen from above. Metres, in the body's frame. */
export class Profile {
  readonly #mesh: Mesh;
  readonly #band: Readonly<Band>;
  readonly #bounds: Bounds;
  /** The middle of its box. */
  readonly middleX: number;
  readonly middleY: number;

  /** @param outline Empty for a disc. With no `radius` either, nothing is there. */
  constructor(
    mesh: Mesh,
    band: Readonly<Band>,
    readonly outline: Float64Array,
    readonly radius: number,
  ) {
    this.#mesh = mesh;
    this.#band = band;
    this.#bounds = boundsOfWalls(outline);
    this.middleX = (this.#bounds.minX + this.#bounds.maxX) / 2;
    this.middleY = (this.#bounds.minY + this.#bounds.maxY) / 2;
  }

  static cut(mesh: Mesh, band: Readonly<Band>): Profile {
    const outline = Float64Array.from(thinWalls(shadowEdges([mesh], band.low, band.high)));
    let radius = 0;
    for (let i = 0; i < outline.length; i += 2) {
      radius = Math.max(radius, Math.hypot(outline[i], outline[i + 1]));
    }
    const profile = new Profile(mesh, band, outline, radius);
    const isDisc = followsRim(outline, radius) && profile.covers({ x: 0, y: 0 });
    return isDisc ? new Profile(mesh, band, new Float64Array(), radius) : profile;
  }

  /** For an outline: whether an upright line meets a face in the band, or is within a solid there. */
  covers(point: Point): boolean {
    const { minX, minY, maxX, maxY } = this.#bounds;
    const x = point.x + NUDGE.x;
    const y = point.y + NUDGE.y;
    if (!(x > minX && x < maxX && y > minY && y < maxY)) return false;
    const { vertices, triangles } = this.#mesh;
    // Faces that look up count 1 and the others -1, so a solid that is passed right through counts 0.
    let above = 0;
    let below = 0;
    for (let first = 0; first < triangles.length; first += 3) {
      const a = 3 * triangles[first];
      const b = 3 * triangles[first + 1];
      const c = 3 * triangles[first + 2];
      const ofA =
        (vertices[b] - x) * (vertices[c + 1] - y) - (vertices[c] - x) * (vertices[b + 1] - y);
      const ofB =
        (vertices[c] - x) * (vertices[a + 1] - y) - (vertices[a] - x) * (vertices[c + 1] - y);
      const ofC =
        (vertices[a] - x) * (vertices[b + 1] - y) - (vertices[b] - x) * (vertices[a + 1] - y);
      if (!(ofA * ofB > 0 && ofA * ofC > 0)) continue;
      const z =
        (ofA * vertices[a + 2] + ofB * vertices[b + 2] + ofC * vertices[c + 2]) / (ofA + ofB + ofC);
      if (z > this.#band.high) above += ofA > 0 ? 1 : -1;
      else if (z < this.#band.low) below += ofA > 0 ? 1 : -1;
      else return true;
    }
    return above !== 0 && below !== 0;
  }
}

export const ALL_HEIGHTS: Readonly<Band> = Object.assign(new Band(), {
  low: -Infinity,
  high: Infinity,
});

/** The profiles of one shape, by the lowest and then the highest level. -1 is beyond that end. */
type Profiles = Map<number, Map<number, Profile>>;
const known = new WeakMap<Mesh, Profiles>();

function cutAt({ mesh, outline, radius, bottom }: BodyShape, low: number, high: number): Profile {
  if (low < 0 && high < 0) return new Profile(mesh, ALL_HEIGHTS, outline, radius);
  const band = new Band();
  band.low = low < 0 ? -Infinity : bottom + low / LEVELS_PER_METRE;
  band.high = high < 0 ? Infinity : bottom + high / LEVELS_PER_METRE;
  return Profile.cut(mesh, band);
}

/** Undefined if none of the shape is in the band. One robot meets all of another. */
export function cutProfile(shape: BodyShape, band: Readonly<Band>): Profile | undefined {
  const { mesh, bottom, top, drives } = shape;
  if (!(band.low <= top + (drives ? STEP_OVER : 0) && band.high >= bottom)) return undefined;
  const low =
    drives || band.low <= bottom ? -1 : Math.floor((band.low - bottom) * LEVELS_PER_METRE) | 0;
  const high =
    drives || band.high >= top ? -1 : Math.ceil((band.high - bottom) * LEVELS_PER_METRE) | 0;
  let byLow = known.get(mesh);
  if (!byLow || byLow.size > MAX_LEVELS_KEPT) known.set(mesh, (byLow = new Map() as Profiles));
  let byHigh = byLow.get(low);
  if (!byHigh) byLow.set(low, (byHigh = new Map<number, Profile>()));
  let profile = byHigh.get(high);
  if (!profile) byHigh.set(high, (profile = cutAt(shape, low, high)));
  return profile.radius > 0 ? profile : undefined;
}
