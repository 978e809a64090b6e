import { WALLS_ID } from '../../world/scene.js';
import { type CastExtras, NO_HIT, POSE_STRIDE, scanCount } from '../caster.js';
import { isLevel } from '../checks.js';
import { Canvas } from './canvas.js';
import { type Body, FIXED, FRAME, setBetween, setFrame } from './frame.js';
import { hitBodies, hitTriangles, nearness, OVERSHOOT } from './hits.js';
import { type FanSetup, LevelFan } from './level-fan.js';
import { draw } from './raster.js';
import { meshOf } from './shape.js';
import type { Tiles } from './tiles.js';
import { trace } from './tracer.js';

/** What stays the same from cast to cast. All that is large in it is in shared memory. */
export interface KernelSetup {
  readonly tiles: Tiles;
  readonly columns: number;
  readonly rangeMax: number;
  /** No ray ends further than this from the sensor. */
  readonly reach: number;
  readonly ignore: number | undefined;
  /** If the pattern is a fan. */
  readonly fan?: FanSetup;
}

export interface Cast {
  bodies: readonly Body[];
  poses: Float64Array;
  ranges: Float32Array;
  extras: CastExtras;
}

function unitsPerScan({ tiles, fan }: KernelSetup, { extras }: Cast): number {
  return fan && !extras.sweep ? 1 : tiles.layout.length / 3;
}

/** A cast falls into units of work that any thread may do: tiles, or whole fans. */
export function unitCount(setup: KernelSetup, cast: Cast): number {
  return scanCount(cast.poses, cast.extras) * unitsPerScan(setup, cast);
}

/** Whether a level scan at the height `poses[at]` can meet a body, other than the walls. */
function reachesLevel({ shape, pose, id }: Body, poses: Float64Array, at: number): boolean {
  if (id === WALLS_ID) return false;
  if (pose[3] !== 0 || pose[4] !== 0) return true;
  const height = poses[at] - pose[2] - shape.centre[2];
  return height >= shape.boxes[2] && height <= shape.boxes[5];
}

/** The `js` backend's casting loop. */
export class ScanKernel {
  readonly #setup: KernelSetup;
  readonly #canvas: Canvas;
  readonly #fan: LevelFan | undefined;
  readonly #frame = new Float64Array(FRAME);
  /** The sensor part of the way through a sweep. */
  readonly #between = new Float64Array(POSE_STRIDE);
  /** A ray's origin and direction, as a body sees them. */
  readonly #line = new Float64Array(6);
  /** The first #seenCount are the bodies that scan number #scan may see. */
  readonly #seen: number[] = [];
  #seenCount = 0;
  #scan = -1;

  constructor(setup: KernelSetup) {
    this.#setup = setup;
    this.#canvas = new Canvas(setup.tiles);
    this.#fan = setup.fan && new LevelFan(setup.fan);
  }

  /** Call it before the first unit of each cast. */
  begin(): void {
    this.#scan = -1;
  }

  castUnit(cast: Cast, unit: number): void {
    const { bodies, poses, ranges, extras } = cast;
    const { layout, rays } = this.#setup.tiles;
    const tiles = layout.length / 3;
    const scan = Math.floor(unit / unitsPerScan(this.#setup, cast));
    if (scan !== this.#scan) this.#selectBodies(cast, (this.#scan = scan));
    if (!this.#fan || extras.sweep) return this.#castTile(cast, scan, unit % tiles, false);
    const at = POSE_STRIDE * unit;
    const level = isLevel(poses, at);
    let more = !level;
    if (level) this.#fan.cast(poses, at, ranges, extras, unit * rays.length);
    for (let i = 0; i < this.#seenCount; i++)
      more ||= reachesLevel(bodies[this.#seen[i]], poses, at + 2);
    for (let tile = 0; more && tile < tiles; tile++) this.#castTile(cast, unit, tile, level);
  }

  #selectBodies({ bodies, poses, extras }: Cast, scan: number): void {
    const group = extras.groups?.[scan] ?? 0;
    const ignored = extras.ignore?.[scan] ?? this.#setup.ignore;
    const at = POSE_STRIDE * scan * (extras.sweep ? 2 : 1);
    let reach = this.#setup.reach * OVERSHOOT;
    for (let i = at; extras.sweep && i < at + 3; i++)
      reach += Math.abs(poses[i + POSE_STRIDE] - poses[i]);
    this.#seenCount = 0;
    for (let index = 0; index < bodies.length; index++) {
      const body = bodies[index];
      if (body.group !== FIXED) {
        if (body.group !== group || body.id === ignored) continue;
        let squared = 0;
        for (let i = 0; i < 3; i++) squared += (body.pose[i] - poses[at + i]) ** 2;
        if (squared > (reach + body.shape.radius) ** 2) continue;
      }
      this.#seen[this.#seenCount++] = index;
    }
  }

  /** @param overlay Whether the scan already holds the walls of a level fan. */
  #castTile(cast: Cast, scan: number, tile: number, overlay: boolean): void {
    const { bodies, poses, ranges, extras } = cast;
    const { tiles, rangeMax } = this.#setup;
    const { layout, rays } = tiles;
    const first = layout[3 * tile];
    const count = layout[3 * tile + 1] * layout[3 * tile + 2];
    const out = scan * rays.length;
    const reach = rangeMax * OVERSHOOT;
    for (let ray = 0; ray < count; ray++) {
      nearness[ray] = 1 / (overlay ? Math.min(reach, ranges[out + rays[first + ray]]) : reach);
      hitBodies[ray] = -1;
    }

    for (let i = 0; i < this.#seenCount; i++) {
      const body = this.#seen[i];
      if (overlay && !reachesLevel(bodies[body], poses, POSE_STRIDE * scan + 2)) continue;
      if (tiles.rowShape && !extras.sweep) {
        this.#aim(cast, body, scan, first);
        this.#canvas.prepare(tile, bodies[body].shape, body, this.#frame);
        draw(this.#canvas, layout[3 * tile + 2]);
      } else this.#trace(cast, body, scan, tile);
    }

    for (let ray = 0; ray < count; ray++) {
      if (overlay && hitBodies[ray] < 0) continue;
      const at = out + rays[first + ray];
      ranges[at] = 1 / nearness[ray];
      if (ranges[at] > Math.fround(rangeMax)) ranges[at] = Infinity;
    }
    if (extras.normals ?? extras.objectIds ?? extras.faceIds)
      this.#describe(cast, scan, tile, overlay);
  }

  /** Sets #frame to the sensor as a body sees it, when the ray in `slot` is cast. */
  #aim({ bodies, poses, extras }: Cast, body: number, scan: number, slot: number): void {
    if (!extras.sweep) return setFrame(this.#frame, bodies[body], poses, POSE_STRIDE * scan);
    const { tiles, columns } = this.#setup;
    setBetween(this.#between, poses, 2 * POSE_STRIDE * scan, tiles.rays[slot] % columns, columns);
    setFrame(this.#frame, bodies[body], this.#between, 0);
  }

  /** Sets #line to the ray in `slot`, in #frame. */
  #lay(slot: number): void {
    const { rays, directions, origins } = this.#setup.tiles;
    const frame = this.#frame;
    const from = origins.length > 3 ? 3 * rays[slot] : 0;
    for (let i = 0; i < 3; i++) {
      const x = frame[i];
      const y = frame[3 + i];
      const z = frame[6 + i];
      this.#line[i] =
        frame[9 + i] + x * origins[from] + y * origins[from + 1] + z * origins[from + 2];
      this.#line[3 + i] =
        x * directions[3 * slot] + y * directions[3 * slot + 1] + z * directions[3 * slot + 2];
    }
  }

  #trace(cast: Cast, body: number, scan: number, tile: number): void {
    const { layout } = this.#setup.tiles;
    const first = layout[3 * tile];
    const rows = layout[3 * tile + 1];
    for (let ray = 0; ray < rows * layout[3 * tile + 2]; ray++) {
      if (ray === 0 || (cast.extras.sweep && ray % rows === 0))
        this.#aim(cast, body, scan, first + ray);
      this.#lay(first + ray);
      trace(cast.bodies[body].shape, body, this.#line, ray);
    }
  }

  #describe(cast: Cast, scan: number, tile: number, overlay: boolean): void {
    const { normals, objectIds, faceIds, sweep } = cast.extras;
    const { layout, rays } = this.#setup.tiles;
    const first = layout[3 * tile];
    const rows = layout[3 * tile + 1];
    let aimedAt = -1;
    for (let ray = 0; ray < rows * layout[3 * tile + 2]; ray++) {
      const out = scan * rays.length + rays[first + ray];
      const body = hitBodies[ray];
      if (sweep && ray % rows === 0) aimedAt = -1;
      if (overlay && body < 0) continue;
      if (cast.ranges[out] === Infinity) {
        if (objectIds) objectIds[out] = NO_HIT;
        if (faceIds) faceIds[out] = NO_HIT;
        if (normals) normals[3 * out] = normals[3 * out + 1] = normals[3 * out + 2] = NaN;
        continue;
      }
      const { shape, id } = cast.bodies[body];
      if (objectIds ?? faceIds) {
        const number = shape.numbers[hitTriangles[ray]];
        const mesh = meshOf(shape, number);
        if (objectIds) objectIds[out] = id + mesh;
        if (faceIds) faceIds[out] = id === WALLS_ID ? number >> 1 : number - shape.firsts[mesh];
      }
      if (!normals) continue;
      if (aimedAt !== body) this.#aim(cast, (aimedAt = body), scan, first + ray);
      this.#writeNormal(cast.bodies[body], hitTriangles[ray], first + ray, normals, 3 * out);
    }
  }

  #writeNormal(
    { shape }: Body,
    triangle: number,
    slot: number,
    normals: Float32Array,
    out: number,
  ): void {
    const { vertices, corners } = shape;
    const { directions } = this.#setup.tiles;
    const frame = this.#frame;
    const a = corners[3 * triangle];
    const b = corners[3 * triangle + 1];
    const c = corners[3 * triangle + 2];
    const bx = vertices[b] - vertices[a];
    const by = vertices[b + 1] - vertices[a + 1];
    const bz = vertices[b + 2] - vertices[a + 2];
    const cx = vertices[c] - vertices[a];
    const cy = vertices[c + 1] - vertices[a + 1];
    const cz = vertices[c + 2] - vertices[a + 2];
    const nx = by * cz - bz * cy;
    const ny = bz * cx - bx * cz;
    const nz = bx * cy - by * cx;
    const x = frame[0] * nx + frame[1] * ny + frame[2] * nz;
    const y = frame[3] * nx + frame[4] * ny + frame[5] * nz;
    const z = frame[6] * nx + frame[7] * ny + frame[8] * nz;
    const away =
      x * directions[3 * slot] + y * directions[3 * slot + 1] + z * directions[3 * slot + 2];
    const scale = (away > 0 ? -1 : 1) / Math.sqrt(x * x + y * y + z * z);
    normals[out] = scale * x;
    normals[out + 1] = scale * y;
    normals[out + 2] = scale * z;
  }
}
