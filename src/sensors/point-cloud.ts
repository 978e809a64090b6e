import { InputError } from '../core/errors.js';
import { suggestName } from '../core/suggest.js';
import { rayCount, rayDirections, rayOrigins } from '../raycast/pattern.js';
import { type RayPattern } from '../model/ray-pattern.js';
import type { CloudLayout } from '../model/range-sensor.js';
import type { Scan } from './range-sensor.js';

/** sensor_msgs/PointField. */
export interface PointField {
  name: string;
  offset: number;
  datatype: number;
  count: number;
}

/** sensor_msgs/PointCloud2 without its header. */
export interface PackedCloud {
  height: number;
  width: number;
  fields: PointField[];
  is_bigendian: boolean;
  point_step: number;
  row_step: number;
  data: Uint8Array;
  is_dense: boolean;
}

const [UINT8, UINT16, UINT32, FLOAT32] = [2, 4, 6, 7];
/** Of a return from a material that has none of its own. */
export const INTENSITY = 100;
/** Seconds. FAST-LIO takes a time of 0 for a missing one, and would undo a skew that is not there. */
const UNSKEWED_TIME = 1e-9;

type Field = [name: string, offset: number, datatype: number];
const XYZ: Field[] = [
  ['x', 0, FLOAT32],
  ['y', 4, FLOAT32],
  ['z', 8, FLOAT32],
];

/** Each is a whole number of 32-bit words. LIO-SAM's `noise` is FAST-LIO's `ambient`. */
const LAYOUTS: Record<CloudLayout, { bytes: number; fields: Field[] }> = {
  velodyne: {
    bytes: 24,
    fields: [...XYZ, ['intensity', 12, FLOAT32], ['time', 16, FLOAT32], ['ring', 20, UINT16]],
  },
  ouster: {
    bytes: 32,
    fields: [
      ...XYZ,
      ['intensity', 12, FLOAT32],
      ['t', 16, UINT32],
      ['ring', 20, UINT8],
      ['reflectivity', 22, UINT16],
      ['range', 24, UINT32],
      ['noise', 28, UINT16],
      ['ambient', 30, UINT16],
    ],
  },
  organized: { bytes: 16, fields: [...XYZ, ['ring', 12, UINT32]] },
};

function layOutFields(scan: Scan, layout: CloudLayout): { fields: PointField[]; step: number } {
  const fields = [...LAYOUTS[layout].fields];
  let step = LAYOUTS[layout].bytes;
  const append = (datatype: number, ...names: string[]): void => {
    for (const name of names) fields.push([name, (step += 4) - 4, datatype]);
  };
  if (scan.normals) append(FLOAT32, 'nx', 'ny', 'nz');
  if (scan.objectIds) append(UINT32, 'obj_id');
  if (scan.faceIds) append(UINT32, 'face_id');
  if (scan.camera) append(FLOAT32, 'rgb');
  return {
    step,
    fields: fields.map(([name, offset, datatype]) => ({ name, offset, datatype, count: 1 })),
  };
}

/** The word that holds each row's ring. A Velodyne counts its rings from the lowest upward. */
function rayRings(pattern: RayPattern, layout: CloudLayout): Uint32Array {
  const rows = Uint32Array.from({ length: pattern.rows }, (_, row) => row);
  if (layout === 'ouster') return rows.map((row) => row | (INTENSITY << 16));
  if (layout === 'organized' || pattern.model !== 'spherical') return rows;
  const { elevations } = pattern;
  const rings = new Uint32Array(pattern.rows);
  rows.sort((a, b) => elevations[a] - elevations[b]).forEach((row, ring) => (rings[row] = ring));
  return rings;
}

/** The word that holds each column's time since the sweep began. */
function rayTimes({ spec }: Scan, layout: CloudLayout): Uint32Array {
  const { columns } = spec.pattern;
  const seconds = Array.from({ length: columns }, (_, column) => column / columns / spec.rate);
  if (!spec.skew) seconds.fill(layout === 'ouster' ? 0 : UNSKEWED_TIME);
  if (layout === 'ouster') return Uint32Array.from(seconds, (time) => Math.round(time * 1e9));
  return new Uint32Array(Float32Array.from(seconds).buffer);
}

/** Reorders x, y, z for each ray so that they run column by column. */
function byColumn(vectors: Float64Array, { rows, columns }: RayPattern): Float64Array {
  return vectors.map((_, i) => {
    const slot = Math.floor(i / 3);
    return vectors[3 * ((slot % rows) * columns + Math.floor(slot / rows)) + (i % 3)];
  });
}

/** Packs a sensor's latest scan as a PointCloud2, each point in the frame of its own instant. */
export class CloudPacker {
  readonly #scan: Scan;
  readonly #layout: CloudLayout;
  readonly #cloud: PackedCloud;
  /** Two views of the points. */
  readonly #floats: Float32Array;
  readonly #words: Uint32Array;
  /** In the order of the points. */
  readonly #directions: Float32Array;
  /** In the order of the rays. Undefined if all start at the sensor's own. */
  readonly #origins: Float64Array | undefined;
  readonly #rings: Uint32Array;
  readonly #times: Uint32Array;
  /** The ray of each point. */
  readonly #rays: Int32Array;

  constructor(scan: Scan, layout: CloudLayout = 'velodyne') {
    if (!Object.hasOwn(LAYOUTS, layout)) {
      throw new InputError(
        `There is no cloud layout "${layout}".`,
        suggestName(layout, Object.keys(LAYOUTS)),
      );
    }
    const { pattern } = scan.spec;
    const { fields, step } = layOutFields(scan, layout);
    const dense = layout !== 'organized';
    const [directions, origins] = [rayDirections(pattern), rayOrigins(pattern)];
    const data = new Uint8Array(rayCount(pattern) * step);
    const [height, width] = dense ? [1, rayCount(pattern)] : [pattern.rows, pattern.columns];
    this.#scan = scan;
    this.#layout = layout;
    this.#floats = new Float32Array(data.buffer);
    this.#words = new Uint32Array(data.buffer);
    this.#directions = Float32Array.from(dense ? byColumn(directions, pattern) : directions);
    this.#origins = origins.some(Boolean) ? origins : undefined;
    this.#rings = rayRings(pattern, layout);
    this.#times = rayTimes(scan, layout);
    this.#rays = Int32Array.from({ length: rayCount(pattern) }, (_, ray) => ray);
    this.#cloud = {
      height,
      width,
      fields,
      is_bigendian: false,
      point_step: step,
      row_step: width * step,
      data,
      is_dense: dense,
    };
    for (let point = 0, at = 3; point < this.#rays.length; point++, at += step / 4) {
      if (dense) this.#floats[at] = INTENSITY;
      else this.#words[at] = Math.floor(point / pattern.columns);
    }
  }

  /** The result and its bytes are overwritten by the next call. */
  pack(): PackedCloud {
    const cloud = this.#cloud;
    const points = cloud.is_dense ? this.#packFired() : this.#packGrid();
    if (this.#origins) this.#shiftToOrigins(this.#origins, points);
    this.#packExtras(points);
    if (this.#scan.camera) this.#packColours(this.#scan.camera.colours(), points);
    if (cloud.is_dense && this.#scan.intensities)
      this.#packIntensities(this.#scan.intensities, points);
    if (points !== cloud.width * cloud.height) {
      cloud.width = points;
      cloud.row_step = points * cloud.point_step;
      cloud.data = new Uint8Array(this.#floats.buffer, 0, cloud.row_step);
    }
    return cloud;
  }

  /** Valid points only, in firing order. */
  #packFired(): number {
    const { ranges, spec } = this.#scan;
    const { rows, columns } = spec.pattern;
    const floats = this.#floats;
    const words = this.#words;
    const directions = this.#directions;
    const rings = this.#rings;
    const rays = this.#rays;
    const step = this.#cloud.point_step >> 2;
    const ouster = this.#layout === 'ouster';
    let points = 0;
    for (let column = 0, from = 0, at = 0; column < columns; column++) {
      const time = this.#times[column];
      for (let row = 0, ray = column; row < rows; row++, ray += columns, from += 3) {
        const range = ranges[ray];
        if (!(Math.abs(range) < Infinity)) continue;
        floats[at] = range * directions[from];
        floats[at + 1] = range * directions[from + 1];
        floats[at + 2] = range * directions[from + 2];
        words[at + 4] = time;
        words[at + 5] = rings[row];
        if (ouster) words[at + 6] = range * 1000 + 0.5;
        rays[points++] = ray;
        at += step;
      }
    }
    return points;
  }

  /** A point for every ray, row by row, NaN where there is no reading. */
  #packGrid(): number {
    const { ranges } = this.#scan;
    const floats = this.#floats;
    const directions = this.#directions;
    const step = this.#cloud.point_step >> 2;
    for (let ray = 0, from = 0, at = 0; ray < ranges.length; ray++, from += 3, at += step) {
      // Inf * 0 is NaN, so this needs no branch.
      const range = ranges[ray] + ranges[ray] * 0;
      floats[at] = range * directions[from];
      floats[at + 1] = range * directions[from + 1];
      floats[at + 2] = range * directions[from + 2];
    }
    return ranges.length;
  }

  #shiftToOrigins(origins: Float64Array, points: number): void {
    const step = this.#cloud.point_step >> 2;
    for (let point = 0; point < points; point++) {
      const from = origins.length > 3 ? 3 * this.#rays[point] : 0;
      for (let i = 0; i < 3; i++) this.#floats[point * step + i] += origins[from + i];
    }
  }

  /** As PCL packs them: a float's bits are 0x00RRGGBB. */
  #packColours(rgb: Uint8Array, points: number): void {
    const step = this.#cloud.point_step >> 2;
    for (let point = 0; point < points; point++) {
      const from = 3 * this.#rays[point];
      this.#words[(point + 1) * step - 1] =
        (rgb[from] << 16) | (rgb[from + 1] << 8) | rgb[from + 2];
    }
  }

  #packIntensities(intensities: Float32Array, points: number): void {
    const step = this.#cloud.point_step >> 2;
    for (let point = 0, at = 0; point < points; point++, at += step) {
      const own = intensities[this.#rays[point]];
      this.#floats[at + 3] = own >= 0 ? own : INTENSITY;
      if (this.#layout === 'ouster' && own >= 0)
        this.#words[at + 5] = (this.#words[at + 5] & 0xffff) | (Math.min(own, 0xffff) << 16);
    }
  }

  #packExtras(points: number): void {
    const { normals, objectIds, faceIds } = this.#scan;
    if (!(normals || objectIds || faceIds)) return;
    const floats = this.#floats;
    const words = this.#words;
    const rays = this.#rays;
    const step = this.#cloud.point_step >> 2;
    const first = LAYOUTS[this.#layout].bytes >> 2;
    for (let point = 0; point < points; point++) {
      const ray = rays[point];
      let at = point * step + first;
      if (normals) {
        floats[at++] = normals[3 * ray];
        floats[at++] = normals[3 * ray + 1];
        floats[at++] = normals[3 * ray + 2];
      }
      if (objectIds) words[at++] = objectIds[ray];
      if (faceIds) words[at] = faceIds[ray];
    }
  }
}
