import type { SensorExtras } from '../model/range-sensor.js';
import { NO_HIT } from '../raycast/caster.js';

/** What rays found, row by row. A ray without a surface has a NaN normal and NO_HIT for its ids. */
export interface Readings {
  /** Metres. */
  readonly ranges: Float32Array;
  /** x, y, z for each ray, in the sensor's frame. */
  readonly normals?: Float32Array | undefined;
  readonly objectIds?: Uint32Array | undefined;
  readonly faceIds?: Uint32Array | undefined;
  /** That of each ray's material, or NaN. Only a world in which some material has one gives any. */
  readonly intensities?: Float32Array | undefined;
}

export function blankReadings(rays: number, extras: SensorExtras): Readings {
  return {
    ranges: new Float32Array(rays),
    normals: extras.normals ? new Float32Array(3 * rays) : undefined,
    objectIds: extras.objectIds ? new Uint32Array(rays) : undefined,
    faceIds: extras.faceIds ? new Uint32Array(rays) : undefined,
  };
}

/** A view of some rays, such as one scan of a batch. */
export function someReadings(all: Readings, first: number, count: number): Readings {
  const end = first + count;
  return {
    ranges: all.ranges.subarray(first, end),
    normals: all.normals?.subarray(3 * first, 3 * end),
    objectIds: all.objectIds?.subarray(first, end),
    faceIds: all.faceIds?.subarray(first, end),
  };
}

export function copyReadings(from: Readings, to: Readings): void {
  to.ranges.set(from.ranges);
  if (from.normals) to.normals?.set(from.normals);
  if (from.objectIds) to.objectIds?.set(from.objectIds);
  if (from.faceIds) to.faceIds?.set(from.faceIds);
}

export function forgetSurface(readings: Readings, ray: number): void {
  const { normals, objectIds, faceIds, intensities } = readings;
  if (intensities) intensities[ray] = NaN;
  if (normals) normals[3 * ray] = normals[3 * ray + 1] = normals[3 * ray + 2] = NaN;
  if (objectIds) objectIds[ray] = NO_HIT;
  if (faceIds) faceIds[ray] = NO_HIT;
}
