import { rayCount, rayDirections, rayOrigins } from '../../raycast/pattern.js';
import { type RayPattern } from '../../model/ray-pattern.js';
import type { Readings } from '../../sensors/readings.js';
import { rotation } from '../../math/transform.js';

/** Turns scans into the records of a cloud file: point, normal, object id, face id, pose number. */
export class LabelledPoints {
  readonly recordBytes: number;
  readonly #directions: Float64Array;
  readonly #origins: Float64Array;
  readonly #view: DataView;
  readonly #wide: boolean;

  constructor(pattern: RayPattern, wide: boolean) {
    this.recordBytes = wide ? 48 : 36;
    this.#directions = rayDirections(pattern);
    this.#origins = rayOrigins(pattern);
    this.#view = new DataView(new ArrayBuffer(rayCount(pattern) * this.recordBytes));
    this.#wide = wide;
  }

  /**
   * The valid points, row by row, in bytes that the next call overwrites.
   * @param pose Where the sensor stands in the file's frame.
   */
  encode(readings: Readings, pose: ArrayLike<number>, number: number): Uint8Array {
    const { ranges, normals, objectIds, faceIds } = readings as Required<Readings>;
    const turn = rotation(pose[3], pose[4], pose[5], pose[6]).matrix;
    const directions = this.#directions;
    const origins = this.#origins;
    const view = this.#view;
    const size = this.#wide ? 8 : 4;
    let at = 0;
    for (let ray = 0, from = 0; ray < ranges.length; ray++, from += 3) {
      const range = ranges[ray];
      if (!Number.isFinite(range)) continue;
      const origin = origins.length > 3 ? from : 0;
      const x = origins[origin] + range * directions[from];
      const y = origins[origin + 1] + range * directions[from + 1];
      const z = origins[origin + 2] + range * directions[from + 2];
      for (let i = 0; i < 3; i++) {
        const place = pose[i] + turn[i] * x + turn[4 + i] * y + turn[8 + i] * z;
        const facing =
          turn[i] * normals[from] +
          turn[4 + i] * normals[from + 1] +
          turn[8 + i] * normals[from + 2];
        if (size === 8) view.setFloat64(at + 8 * i, place, true);
        else view.setFloat32(at + 4 * i, place, true);
        view.setFloat32(at + 3 * size + 4 * i, facing, true);
      }
      at += this.recordBytes;
      view.setUint32(at - 12, objectIds[ray], true);
      view.setUint32(at - 8, faceIds[ray], true);
      view.setUint32(at - 4, number, true);
    }
    return new Uint8Array(view.buffer, 0, at);
  }
}
