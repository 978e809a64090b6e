import type { SensorOutput } from '../model/range-sensor.js';
import { rayDirections } from '../raycast/pattern.js';
import type { Scan } from './range-sensor.js';

/** sensor_msgs/Range without its header and variance. */
export interface PackedRange {
  radiation_type: number;
  field_of_view: number;
  min_range: number;
  max_range: number;
  range: number;
}

/** Sound glances off a surface met over 70 degrees from square on, as a floor is. */
const LEAST_ECHO_COSINE = Math.cos((70 / 180) * Math.PI);

/** Radians across the narrowest cone about +x that holds every ray. */
function fieldOfView(directions: Float64Array): number {
  const ahead = directions.reduce((x, next, i) => (i % 3 ? x : Math.min(x, next)), 1);
  return 2 * Math.acos(ahead);
}

/** Reduces a sensor's latest scan to its nearest return. */
export class RangePacker {
  readonly #ranges: Float32Array;
  readonly #directions: Float64Array;
  /** Only for ultrasound. */
  readonly #normals: Float32Array | undefined;
  readonly #packed: PackedRange;

  constructor(
    { spec, ranges, normals }: Scan,
    radiation: SensorOutput['radiation'] = 'ultrasound',
  ) {
    this.#ranges = ranges;
    this.#directions = rayDirections(spec.pattern);
    this.#normals = radiation === 'ultrasound' ? normals : undefined;
    this.#packed = {
      radiation_type: radiation === 'ultrasound' ? 0 : 1,
      field_of_view: fieldOfView(this.#directions),
      min_range: spec.pattern.rangeMin,
      max_range: spec.pattern.rangeMax,
      range: spec.pattern.rangeMax,
    };
  }

  /**
   * The result is overwritten by the next call. Its range is clamped to the limits, because Nav2's
   * collision monitor takes anything outside them for a dead sensor.
   */
  pack(): PackedRange {
    const ranges = this.#ranges;
    const packed = this.#packed;
    let nearest = packed.max_range;
    for (let ray = 0; ray < ranges.length; ray++) {
      if (ranges[ray] < nearest && !this.#glances(ray)) nearest = ranges[ray];
    }
    packed.range = Math.max(nearest, packed.min_range);
    return packed;
  }

  #glances(ray: number): boolean {
    if (!this.#normals) return false;
    let cosine = 0;
    for (let i = 3 * ray; i < 3 * ray + 3; i++) cosine -= this.#normals[i] * this.#directions[i];
    return cosine < LEAST_ECHO_COSINE;
  }
}
