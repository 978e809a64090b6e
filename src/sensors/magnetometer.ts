import { OWN_MEMORY } from '../core/memory.js';
import { type NoiseOptions, NoiseStream, PER_BIT } from '../math/noise.js';
import type { Pose3D, Quaternion } from '../math/pose.js';
import {
  chipOrientation,
  fromParent,
  loadRotation,
  Rotation,
  storeRotation,
  Vector,
} from '../math/rotation.js';
import type { ImuSettings, MagnetometerSettings } from '../model/sensor-settings.js';
import type { Body } from '../world/bodies.js';

/** Tesla. It is horizontal, and points north. */
const EARTH_FIELD = 50e-6;
const [YAW, TILT, STEPS] = [0, 1, 5];

/** Of whichever body is being read. */
const bodyTilt = new Rotation();

export interface MagnetometerOptions extends NoiseOptions {
  /** The sensor's pose in `base_link`. By default the two frames coincide. */
  readonly mount?: Readonly<Pose3D>;
  /** That of the IMU, whose chip it shares. */
  readonly tilt?: ImuSettings['tilt'];
  readonly settings: Omit<MagnetometerSettings, 'heading'>;
  /** Of the world's +x axis, in radians counter-clockwise from magnetic east. At 0, +y is north. */
  readonly heading: number;
}

export interface MagnetometerReading {
  /** Tesla, in the sensor's own frame. */
  readonly field: Readonly<Vector>;
  /** Of each axis. */
  readonly variance: number;
}

/** A compass. Without noise, it keeps its variance and whatever hard iron is not calibrated out. */
export class Magnetometer {
  readonly #chip: Quaternion;
  readonly #heading: number;
  readonly #offset: Float64Array;
  readonly #noise: NoiseStream;
  readonly #peak: number;
  readonly #field = new Vector();
  readonly #reading: MagnetometerReading;
  readonly #state: Float64Array;

  constructor(options: MagnetometerOptions) {
    const { seed, source, noise, mount, tilt, settings, heading, memory = OWN_MEMORY } = options;
    this.#state = memory.allocate(STEPS + 1);
    storeRotation(new Rotation(), this.#state, TILT);
    this.#chip = chipOrientation(mount, tilt);
    this.#heading = heading;
    this.#offset = Float64Array.from(
      settings.hardIron,
      (iron, axis) => iron - settings.calibration[axis],
    );
    this.#noise = new NoiseStream(seed, source);
    this.#peak = noise ? settings.noise : 0;
    this.#reading = { field: this.#field, variance: settings.noise ** 2 / 3 };
  }

  /** Follows the body's true attitude. Call it on every tick, before the IMU that uses it steps. */
  step(_: number, body: Pick<Body, 'yaw' | 'readTilt'>): void {
    body.readTilt(bodyTilt);
    storeRotation(bodyTilt, this.#state, TILT);
    this.#state[YAW] = body.yaw;
    this.#state[STEPS]++;
  }

  /** The sample of the latest step. The next call reuses the object. */
  read(): MagnetometerReading {
    const field = this.#field;
    const noise = this.#noise;
    field.x = EARTH_FIELD * Math.sin(this.#heading + this.#state[YAW]);
    field.y = EARTH_FIELD * Math.cos(this.#heading + this.#state[YAW]);
    field.z = 0;
    fromParent(field, loadRotation(this.#state, TILT, bodyTilt));
    fromParent(field, this.#chip);
    noise.seek(this.#state[STEPS]);
    field.x += this.#offset[0] + noise.bits() * PER_BIT * this.#peak;
    field.y += this.#offset[1] + noise.bits() * PER_BIT * this.#peak;
    field.z += this.#offset[2] + noise.bits() * PER_BIT * this.#peak;
    return this.#reading;
  }
}
