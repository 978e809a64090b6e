import type { Seed } from '../math/noise.js';
import type { RangeSensorSpec } from '../model/range-sensor.js';
import { type Backend, type Caster, type CastExtras, POSE_STRIDE } from '../raycast/caster.js';
import { type CasterOptions, createCaster } from '../raycast/create-caster.js';
import { rayCount } from '../raycast/pattern.js';
import { type RayPattern } from '../model/ray-pattern.js';
import type { Scene } from '../world/scene.js';
import { NoiseChain } from './range-noise.js';
import { blankReadings, forgetSurface, type Readings } from './readings.js';

/** A scan and the sensor that took it: what messages are made from. */
export interface Scan extends Readings {
  readonly spec: RangeSensorSpec;
}

export interface ReadingOptions {
  /** 0 unless given. */
  readonly seed?: number | Seed;
  /** Names the noise stream, so that two sensors with one seed differ. The spec's name by default. */
  readonly source?: string;
  /** False gives the true ranges. */
  readonly noise?: boolean;
  /** May change each scan's true ranges. A ray that it changes loses its normal and its ids. */
  readonly beforeNoise?: (ranges: Float32Array) => void;
}

export interface RangeSensorOptions extends CasterOptions, ReadingOptions {}

export function createNoiseChain(
  spec: RangeSensorSpec,
  { seed = 0, source = spec.name, noise = true }: ReadingOptions,
): NoiseChain {
  return new NoiseChain(noise ? spec.noise : [], spec.pattern, seed, source);
}

/** Turns what a sensor's rays found into the readings that a real one would give. */
export class RangeReadings implements Scan {
  readonly pattern: RayPattern;
  /** The last scan, in metres, row by row. By REP 117, +Inf is no return and -Inf is too close. */
  readonly ranges: Float32Array;
  /** This and the ids exist if `spec.extras` asks for them. */
  readonly normals: Float32Array | undefined;
  readonly objectIds: Uint32Array | undefined;
  readonly faceIds: Uint32Array | undefined;

  readonly #noise: NoiseChain;
  readonly #beforeNoise: ReadingOptions['beforeNoise'];
  /** The ranges as they were cast, if `beforeNoise` could part them from their extras. */
  readonly #castRanges: Float32Array | undefined;

  constructor(
    readonly spec: RangeSensorSpec,
    options: ReadingOptions,
  ) {
    const { ranges, ...extras } = blankReadings(rayCount(spec.pattern), spec.extras);
    this.pattern = spec.pattern;
    this.ranges = ranges;
    this.normals = extras.normals;
    this.objectIds = extras.objectIds;
    this.faceIds = extras.faceIds;
    this.#noise = createNoiseChain(spec, options);
    this.#beforeNoise = options.beforeNoise;
    if (options.beforeNoise && Object.values(extras).some(Boolean))
      this.#castRanges = ranges.slice();
  }

  /**
   * Call it once the arrays hold what a caster wrote.
   * @param sample The scan's number, which keys its noise.
   */
  measure(sample: number): void {
    const cast = this.#castRanges;
    cast?.set(this.ranges);
    this.#beforeNoise?.(this.ranges);
    for (let ray = 0; cast && ray < cast.length; ray++) {
      if (cast[ray] !== this.ranges[ray]) forgetSurface(this, ray);
    }
    this.#noise.apply(this, sample);
  }
}

/** Turns a pose into the readings that a real sensor would give there. */
export class RangeSensor extends RangeReadings {
  /** Why a faster backend was passed over, if one was. */
  readonly notice: string | undefined;

  readonly #options: RangeSensorOptions;
  readonly #extras: CastExtras;
  #caster: Caster;

  static async create(
    spec: RangeSensorSpec,
    scene: Scene,
    options: RangeSensorOptions = {},
  ): Promise<RangeSensor> {
    return new RangeSensor(spec, await createCaster(scene, spec.pattern, options), options);
  }

  private constructor(spec: RangeSensorSpec, caster: Caster, options: RangeSensorOptions) {
    super(spec, options);
    const { normals, objectIds, faceIds } = this;
    this.notice = caster.notice;
    this.#options = options;
    this.#caster = caster;
    this.#extras = { sweep: spec.skew, normals, objectIds, faceIds };
  }

  get backend(): Backend {
    return this.#caster.backend;
  }

  /**
   * Fills `ranges` and the extras.
   * @param poses The sensor in the world: x, y, z, qx, qy, qz, qw. With `spec.skew`, two such
   *   poses: at the sweep's start, and one period later.
   * @param sample The scan's number, which keys its noise.
   * @returns A promise only if the cast went to another thread. Await it before the next scan.
   */
  scan(poses: Float64Array, sample: number): void | Promise<void> {
    const needed = this.spec.skew ? 2 * POSE_STRIDE : POSE_STRIDE;
    if (poses.length !== needed) {
      throw new RangeError(`This scan needs ${needed} numbers of pose, but has ${poses.length}.`);
    }
    const cast = this.#caster.cast(poses, this.ranges, this.#extras);
    return cast ? this.#measureAfter(cast, sample) : this.measure(sample);
  }

  /** Casts in another scene, from when the promise resolves. */
  async setScene(scene: Scene): Promise<void> {
    const next = await createCaster(scene, this.pattern, this.#options);
    const previous = this.#caster;
    this.#caster = next;
    await previous.dispose();
  }

  dispose(): Promise<void> {
    return this.#caster.dispose();
  }

  async #measureAfter(cast: Promise<void>, sample: number): Promise<void> {
    await cast;
    this.measure(sample);
  }
}
