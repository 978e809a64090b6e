import { NoiseStream, type Seed } from '../math/noise.js';
import type { RangeSensorSpec } from '../model/range-sensor.js';
import type { RayPattern } from '../model/ray-pattern.js';
import { type Backend, type Caster, type CastExtras, POSE_STRIDE } from '../raycast/caster.js';
import { type CasterOptions, createCaster } from '../raycast/create-caster.js';
import { rayCount, rayDirections } from '../raycast/pattern.js';
import type { Scene } from '../world/scene.js';
import { Camera } from './camera.js';
import { NoiseChain } from './range-noise.js';
import { castPattern, isShaded } from './range-outputs.js';
import { blankReadings, forgetSurface, type Readings } from './readings.js';
import { SceneView, visibleScene } from './scene-view.js';

/** A scan and the sensor that took it: what messages are made from. */
export interface Scan extends Readings {
  readonly spec: RangeSensorSpec;
  /** @internal */
  readonly camera?: Camera | undefined;
}

export interface ReadingOptions {
  /** 0 unless given. */
  readonly seed?: number | Seed;
  /** Names the noise stream, so that two sensors with one seed differ. The spec's name by default. */
  readonly source?: string;
  /** False gives the true ranges. */
  readonly noise?: boolean;
  /** Is told of each texture that a camera cannot read. */
  readonly warn?: (text: string) => void;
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

function rayLimits(spec: RangeSensorSpec): Float32Array | undefined {
  const { pattern, depthLimits } = spec;
  if (!depthLimits && castPattern(spec) === pattern) return undefined;
  const { rangeMin = 0, rangeMax = Infinity } = depthLimits ?? {};
  const directions = rayDirections(pattern);
  return new Float32Array(2 * rayCount(pattern)).map((_, i) => {
    const ahead = directions[3 * (i >> 1)];
    return i % 2 ? Math.min(rangeMax / ahead, pattern.rangeMax) : rangeMin / ahead;
  });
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

  /** @internal */
  intensities: Float32Array | undefined;
  /** @internal */
  readonly camera: Camera | undefined;
  /** A camera's least and greatest range for each ray, where they are not those of the cast. */
  readonly #limits: Float32Array | undefined;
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
    if (spec.pattern.model === 'pinhole' && isShaded(spec)) {
      const { seed = 0, source = spec.name, noise = true, warn } = options;
      const draws = noise ? new NoiseStream(seed, `${source}/image`) : undefined;
      this.camera = new Camera(spec.pattern, { noise: spec.imageNoise, draws, warn });
    }
    this.#limits = rayLimits(spec);
    if (options.beforeNoise && Object.values(extras).some(Boolean))
      this.#castRanges = ranges.slice();
  }

  /**
   * Takes the surfaces that were hit, for images or for intensities. Call it before `measure`.
   * @param at Where the sensor's pose begins in `poses`.
   * @internal
   */
  look(view: SceneView, hits: Readings, poses: Float64Array, at: number, sample: number): void {
    const { objectIds, faceIds } = hits;
    if (this.camera) return this.camera.look(view, hits, poses, at, sample);
    if (!objectIds || !faceIds) return;
    const intensities = (this.intensities ??= new Float32Array(objectIds.length));
    for (let ray = 0; ray < objectIds.length; ray++)
      intensities[ray] = view.find(objectIds[ray], faceIds[ray]).intensity ?? NaN;
  }

  /**
   * Call it once the arrays hold what a caster wrote.
   * @param sample The scan's number, which keys its noise.
   */
  measure(sample: number): void {
    if (this.#limits) this.#cut(this.#limits);
    const cast = this.#castRanges;
    cast?.set(this.ranges);
    this.#beforeNoise?.(this.ranges);
    for (let ray = 0; cast && ray < cast.length; ray++) {
      if (cast[ray] !== this.ranges[ray]) forgetSurface(this, ray);
    }
    // eslint-disable-next-line prefer-spread -- it is the chain's own method
    this.#noise.apply(this, sample);
  }

  #cut(limits: Float32Array): void {
    const { ranges } = this;
    for (let ray = 0; ray < ranges.length; ray++) {
      if (ranges[ray] >= limits[2 * ray] && ranges[ray] <= limits[2 * ray + 1]) continue;
      ranges[ray] = ranges[ray] < limits[2 * ray] ? -Infinity : Infinity;
      forgetSurface(this, ray);
    }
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
    const caster = await createCaster(visibleScene(scene, spec), spec.pattern, options);
    return new RangeSensor(spec, caster, options);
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
    const next = await createCaster(visibleScene(scene, this.spec), this.pattern, this.#options);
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
