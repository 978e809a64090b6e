import { WALLS_ID } from '../../world/scene.js';
import { type CastExtras, NO_HIT } from '../caster.js';
import { fanPattern, rayDirections } from '../pattern.js';
import { type SphericalPattern } from '../../model/ray-pattern.js';
import { setAxes } from './frame.js';
import { OVERSHOOT } from './hits.js';
import { Sector, VIEW } from './sector.js';
import type { WallTree } from './wall-tree.js';

export interface FanSetup {
  readonly tree: WallTree;
  readonly wallHeight: number;
  readonly pattern: SphericalPattern;
}

/** A level fan of beams against walls, cut into sectors that are drawn one after another. */
export class LevelFan {
  readonly #setup: FanSetup;
  readonly #sector: Sector;
  /** The middle of each sector, as a direction in the sensor's frame. */
  readonly #headings: Float64Array;
  /** The sensor's axes in the world. */
  readonly #axes = new Float64Array(9);

  constructor(setup: FanSetup) {
    const { columns, angleMin, angleIncrement } = setup.pattern;
    const step = Math.abs(angleIncrement);
    const count = Math.ceil(columns / Math.min(columns, Math.floor(Math.PI / 2 / step) + 1));
    const beams = Math.ceil(columns / count);
    this.#setup = setup;
    this.#sector = new Sector(setup.tree, beams, step);
    this.#headings = rayDirections(
      fanPattern({
        ...setup.pattern,
        count,
        angleMin: angleMin + ((beams - 1) / 2) * angleIncrement,
        angleIncrement: beams * angleIncrement,
      }),
    );
  }

  /** Casts from the pose at index `at`, and writes the scan from index `out`. */
  cast(
    poses: Float64Array,
    at: number,
    ranges: Float32Array,
    extras: CastExtras,
    out: number,
  ): void {
    const { columns, angleIncrement, rangeMax } = this.#setup.pattern;
    const { view, depths, cosines, hits } = this.#sector;
    const axes = this.#axes;
    const headings = this.#headings;
    const beams = depths.length;
    const described = extras.normals ?? extras.objectIds ?? extras.faceIds;
    const amongWalls = poses[at + 2] >= 0 && poses[at + 2] <= this.#setup.wallHeight;
    setAxes(axes, poses, at);
    const clockwise = axes[8] * angleIncrement < 0;
    view[VIEW.x] = poses[at];
    view[VIEW.y] = poses[at + 1];
    for (let done = 0, heading = 0; done < columns; done += beams, heading += 3) {
      view[VIEW.forwardX] = axes[0] * headings[heading] + axes[3] * headings[heading + 1];
      view[VIEW.forwardY] = axes[1] * headings[heading] + axes[4] * headings[heading + 1];
      const used = Math.min(beams, columns - done);
      const first = clockwise ? beams - used : 0;
      for (let beam = 0; beam < beams; beam++) depths[beam] = rangeMax * OVERSHOOT * cosines[beam];
      if (amongWalls) this.#sector.draw(first, first + used - 1);
      for (let i = 0; i < used; i++) {
        const beam = clockwise ? beams - 1 - i : i;
        const ray = out + done + i;
        ranges[ray] = depths[beam] / cosines[beam];
        if (ranges[ray] > Math.fround(rangeMax)) ranges[ray] = Infinity;
        if (described) this.#describe(ranges[ray] < Infinity ? hits[beam] : -1, extras, ray);
      }
    }
  }

  #describe(wall: number, { normals, objectIds, faceIds }: CastExtras, ray: number): void {
    const { walls, numbers } = this.#setup.tree;
    if (objectIds) objectIds[ray] = wall < 0 ? NO_HIT : WALLS_ID;
    if (faceIds) faceIds[ray] = wall < 0 ? NO_HIT : numbers[wall];
    if (!normals) return;
    if (wall < 0) {
      normals[3 * ray] = normals[3 * ray + 1] = normals[3 * ray + 2] = NaN;
      return;
    }
    const { view } = this.#sector;
    const x = walls[4 * wall + 3] - walls[4 * wall + 1];
    const y = walls[4 * wall] - walls[4 * wall + 2];
    const away = x * (walls[4 * wall] - view[VIEW.x]) + y * (walls[4 * wall + 1] - view[VIEW.y]);
    const scale = (away > 0 ? -1 : 1) / Math.sqrt(x * x + y * y);
    for (let i = 0; i < 3; i++) {
      normals[3 * ray + i] = scale * (x * this.#axes[3 * i] + y * this.#axes[3 * i + 1]);
    }
  }
}
