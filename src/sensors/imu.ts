import { type Memory, OWN_MEMORY } from '../core/memory.js';
import { type NoiseOptions, NoiseStream, PER_BIT } from '../math/noise.js';
import { type Pose3D, type Quaternion, setYaw } from '../math/pose.js';
import {
  chipOrientation,
  fromParent,
  loadRotation,
  multiply,
  Rotation,
  storeRotation,
  Vector,
} from '../math/rotation.js';
import type { ImuSettings, InertialErrors } from '../model/sensor-settings.js';
import type { Body } from '../world/bodies.js';
import { MadgwickFilter } from './madgwick.js';
import type { Magnetometer } from './magnetometer.js';

const GRAVITY = 9.81;
/** What the firmware takes gravity to be. */
const STANDARD_GRAVITY = 9.80665;
const FILTER_GAIN = 0.1;
/** Tells a consumer to ignore an orientation whose yaw has no reference. */
const UNREFERENCED_VARIANCE = 1e6;
/** Of the low-pass filter that spreads a jolt over several ticks, seconds. */
const SMOOTHING_TIME = 0.06;

const DEFAULT_SETTINGS: ImuSettings = {
  gyro: { noise: 0.003, bias: [0, 0, 0], drift: 0.0015, driftLimit: 0.004, scaleError: 0.01 },
  accelerometer: {
    noise: 0.03912,
    bias: [0, 0, 0],
    drift: 0.01,
    driftLimit: 0.03,
    scaleError: 0.01,
  },
  tilt: { roll: 0, pitch: 0 },
  orientationDeviation: 0.01,
};

/**
 * `rep145`, the default, reads +g at rest and gives the true orientation with noise. `firmware`
 * estimates the orientation from its own samples, and takes gravity out along that estimate.
 */
export type ImuConvention = 'rep145' | 'firmware';

/** Without noise there is no drift or scale error either. Bias, tilt and the variances stay. */
export interface ImuOptions extends NoiseOptions {
  /** The sensor's pose in `base_link`. By default the two frames coincide. */
  readonly mount?: Readonly<Pose3D>;
  /** Of `base_link` above the body's origin. */
  readonly baseHeight?: number;
  readonly settings?: ImuSettings;
  readonly convention?: ImuConvention;
  /** Gives the firmware's filter its heading. Its owner steps it, before this IMU. */
  readonly magnetometer?: Magnetometer;
}

/** The body's true attitude in the world, and its true twist in its own frame. */
export type BodyMotion = Pick<Body, 'yaw' | 'readTilt' | `${'v' | 'w'}${'x' | 'y' | 'z'}`>;

/** In the sensor's own frame, as REP 145 asks. Variances are for each axis. */
export class ImuReading {
  readonly orientation = new Rotation();
  readonly angularVelocity = new Vector();
  readonly linearAcceleration = new Vector();
  readonly orientationVariance: number;
  readonly angularVelocityVariance: number;
  readonly linearAccelerationVariance: number;

  constructor({ gyro, accelerometer }: ImuSettings, orientationVariance: number) {
    this.orientationVariance = orientationVariance;
    this.angularVelocityVariance = gyro.noise ** 2 / 3;
    this.linearAccelerationVariance = accelerometer.noise ** 2 / 3;
  }
}

/** The three axes of a gyroscope or of an accelerometer. */
class Triad {
  readonly #errors: InertialErrors;
  readonly #wander: Float64Array;
  #bias: readonly number[];

  constructor(errors: InertialErrors, noisy: boolean, memory: Memory) {
    this.#wander = memory.allocate(3);
    this.#errors = noisy ? errors : { ...errors, noise: 0, drift: 0, scaleError: 0 };
    this.#bias = errors.bias;
  }

  setExtraBias(extra: readonly number[]): void {
    this.#bias = this.#errors.bias.map((own, axis) => own + extra[axis]);
  }

  /** Walks the bias of the axes from `first` to `last` through `dt` seconds. */
  drift(dt: number, first: number, last: number, draws: NoiseStream): void {
    const { drift, driftLimit } = this.#errors;
    for (let axis = first; axis <= last; axis++) {
      const next = this.#wander[axis] + draws.bits() * PER_BIT * drift * Math.sqrt(dt);
      this.#wander[axis] = Math.max(-driftLimit, Math.min(next, driftLimit));
    }
  }

  /** Turns a true vector into a measured one. */
  measure(vector: Vector, draws: NoiseStream): void {
    const { noise, scaleError } = this.#errors;
    const bias = this.#bias;
    const scale = 1 + scaleError;
    vector.x = scale * vector.x + bias[0] + this.#wander[0] + draws.bits() * PER_BIT * noise;
    vector.y = scale * vector.y + bias[1] + this.#wander[1] + draws.bits() * PER_BIT * noise;
    vector.z = scale * vector.z + bias[2] + this.#wander[2] + draws.bits() * PER_BIT * noise;
  }
}

/** The first six are the mount point's velocity along the body's axes, and how fast that changes. */
const [VX, VY, VZ, AX, AY, AZ, WX, WY, WZ, YAW, TILT, STEPS] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 14,
];

/** Of whichever body is being read. */
const tilt = new Rotation();

/** A MEMS gyroscope and accelerometer on a body that starts at rest. */
export class Imu {
  readonly #position = new Vector();
  /** In `base_link`, with the tilt that the mount does not know of. */
  readonly #chip: Quaternion;
  readonly #gyro: Triad;
  readonly #accelerometer: Triad;
  readonly #yawPeak: number;
  readonly #filter: MadgwickFilter | undefined;
  readonly #magnetometer: Magnetometer | undefined;
  readonly #biasNoise: NoiseStream;
  readonly #whiteNoise: NoiseStream;
  readonly #reading: ImuReading;
  readonly #state: Float64Array;
  readonly #gravity = new Vector();

  constructor(options: ImuOptions) {
    const { seed, source, noise, mount, magnetometer, settings = DEFAULT_SETTINGS } = options;
    const { memory = OWN_MEMORY } = options;
    this.#state = memory.allocate(STEPS + 1);
    storeRotation(new Rotation(), this.#state, TILT);
    this.#position.x = mount?.x ?? 0;
    this.#position.y = mount?.y ?? 0;
    this.#position.z = (mount?.z ?? 0) + (options.baseHeight ?? 0);
    this.#chip = chipOrientation(mount, settings.tilt);
    this.#gyro = new Triad(settings.gyro, noise, memory);
    this.#accelerometer = new Triad(settings.accelerometer, noise, memory);
    this.#yawPeak = noise ? settings.orientationDeviation * Math.sqrt(3) : 0;
    if (options.convention === 'firmware') this.#filter = new MadgwickFilter(FILTER_GAIN, memory);
    this.#magnetometer = magnetometer;
    this.#biasNoise = new NoiseStream(seed, `${source}/bias`);
    this.#whiteNoise = new NoiseStream(seed, source);
    this.#reading = new ImuReading(
      settings,
      this.#filter && !magnetometer ? UNREFERENCED_VARIANCE : settings.orientationDeviation ** 2,
    );
  }

  /** Follows the body through a tick of `dt` seconds. Call it on every tick, read or not. */
  step(dt: number, body: BodyMotion): void {
    if (!(dt > 0)) return;
    const state = this.#state;
    const { x, y, z } = this.#position;
    const { wx, wy, wz } = body;
    const vx = body.vx - wz * y + wy * z;
    const vy = body.vy + wz * x - wx * z;
    const vz = body.vz + wx * y - wy * x;
    const weight = 1 - Math.exp(-dt / SMOOTHING_TIME);
    state[AX] += weight * ((vx - state[VX]) / dt - state[AX]);
    state[AY] += weight * ((vy - state[VY]) / dt - state[AY]);
    state[AZ] += weight * ((vz - state[VZ]) / dt - state[AZ]);
    state[VX] = vx;
    state[VY] = vy;
    state[VZ] = vz;
    state[WX] = wx;
    state[WY] = wy;
    state[WZ] = wz;
    state[YAW] = body.yaw;
    body.readTilt(tilt);
    storeRotation(tilt, state, TILT);
    this.#biasNoise.seek(++this.#state[STEPS]);
    this.#accelerometer.drift(dt, 0, 1, this.#biasNoise);
    this.#gyro.drift(dt, 2, 2, this.#biasNoise);
    if (!this.#filter) return;
    this.#measure();
    const { angularVelocity, linearAcceleration } = this.#reading;
    this.#filter.update(dt, angularVelocity, linearAcceleration, this.#magnetometer?.read().field);
  }

  /** Offsets on top of the sensor's own, in its frame, until the next call. */
  setExtraBias(gyro: readonly number[], accelerometer: readonly number[]): void {
    this.#gyro.setExtraBias(gyro);
    this.#accelerometer.setExtraBias(accelerometer);
  }

  /** The sample of the latest step. The next step or read reuses the object. */
  read(): Readonly<ImuReading> {
    this.#measure();
    if (this.#filter) this.#useEstimate(this.#filter.orientation);
    else this.#useTruth();
    return this.#reading;
  }

  #measure(): void {
    const { angularVelocity: gyro, linearAcceleration: accel } = this.#reading;
    const state = this.#state;
    accel.x = accel.y = 0;
    accel.z = GRAVITY;
    fromParent(accel, loadRotation(state, TILT, tilt));
    accel.x += state[AX] - state[WZ] * state[VY] + state[WY] * state[VZ];
    accel.y += state[AY] + state[WZ] * state[VX] - state[WX] * state[VZ];
    accel.z += state[AZ] + state[WX] * state[VY] - state[WY] * state[VX];
    gyro.x = state[WX];
    gyro.y = state[WY];
    gyro.z = state[WZ];
    fromParent(accel, this.#chip);
    fromParent(gyro, this.#chip);
    this.#whiteNoise.seek(this.#state[STEPS]);
    this.#accelerometer.measure(accel, this.#whiteNoise);
    this.#gyro.measure(gyro, this.#whiteNoise);
  }

  #useTruth(): void {
    const { orientation } = this.#reading;
    setYaw(orientation, this.#state[YAW] + this.#whiteNoise.bits() * PER_BIT * this.#yawPeak);
    multiply(orientation, orientation, loadRotation(this.#state, TILT, tilt));
    multiply(orientation, orientation, this.#chip);
  }

  #useEstimate(estimate: Readonly<Quaternion>): void {
    const { orientation, linearAcceleration: accel } = this.#reading;
    orientation.x = estimate.x;
    orientation.y = estimate.y;
    orientation.z = estimate.z;
    orientation.w = estimate.w;
    const gravity = this.#gravity;
    gravity.x = gravity.y = 0;
    gravity.z = STANDARD_GRAVITY;
    fromParent(gravity, estimate);
    accel.x -= gravity.x;
    accel.y -= gravity.y;
    accel.z -= gravity.z;
  }
}
