// The orientation filter of S. Madgwick, "An efficient orientation filter for inertial and
// inertial/magnetic sensor arrays" (2010), in east-north-up and with no estimate of gyroscope bias.
import { type Memory, OWN_MEMORY } from '../core/memory.js';
import { type Quaternion, setRollPitchYaw } from '../math/pose.js';
import { Rotation, toParent, Vector } from '../math/rotation.js';

/** A smaller gradient is rounding error, which normalising would blow up into a full step. */
const FLAT = 1e-9;
const UP: Readonly<Vector> = Object.assign(new Vector(), { z: 1 });

/** Returns false, and writes nothing, if `vector` has no direction. */
function setDirection(out: Vector, { x, y, z }: Readonly<Vector>): boolean {
  const length = Math.sqrt(x * x + y * y + z * z);
  if (!(length > 0)) return false;
  out.x = x / length;
  out.y = y / length;
  out.z = z / length;
  return true;
}

/** One that is next to zero becomes zero. */
function normalise(q: Quaternion): void {
  const norm = Math.sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  const scale = norm > FLAT ? 1 / norm : 0;
  q.x *= scale;
  q.y *= scale;
  q.z *= scale;
  q.w *= scale;
}

/** Integrates a gyroscope, and steers at a fixed rate towards what gravity and a compass say. */
export class MadgwickFilter {
  /** The estimate's quaternion, which is all zeros until the first sample. */
  readonly #state: Float64Array;
  /** The same, while a sample is taken. */
  readonly #q = new Rotation();
  readonly #gain: number;
  readonly #gradient = new Rotation();
  /** Unit vectors: as the sensor measures one, and as the world should hold it. */
  readonly #seen = new Vector();
  readonly #north = new Vector();

  /** @param gain The paper's β. The estimate is corrected by up to twice this many rad/s. */
  constructor(gain: number, memory: Memory = OWN_MEMORY) {
    this.#gain = gain;
    this.#state = memory.allocate(4);
  }

  /** Of the sensor in the world. Without a field, its yaw starts at 0. The next call reuses the object. */
  get orientation(): Readonly<Quaternion> {
    const q = this.#q;
    q.x = this.#state[0];
    q.y = this.#state[1];
    q.z = this.#state[2];
    q.w = this.#started ? this.#state[3] : 1;
    return q;
  }

  get #started(): boolean {
    const state = this.#state;
    return state[0] !== 0 || state[1] !== 0 || state[2] !== 0 || state[3] !== 0;
  }

  /**
   * Takes a sample, in the sensor's frame. The first one sets the orientation outright.
   * @param gyro In rad/s. Of the other two only the direction counts, and a zero is passed over.
   */
  update(
    dt: number,
    gyro: Readonly<Vector>,
    acceleration: Readonly<Vector>,
    field?: Readonly<Vector>,
  ): void {
    const q = this.orientation;
    if (this.#started) this.#steer(dt, gyro, acceleration, field);
    else this.#start(acceleration, field);
    this.#state[0] = q.x;
    this.#state[1] = q.y;
    this.#state[2] = q.z;
    this.#state[3] = q.w;
  }

  #steer(
    dt: number,
    gyro: Readonly<Vector>,
    acceleration: Readonly<Vector>,
    field?: Readonly<Vector>,
  ): void {
    const gradient = this.#gradient;
    gradient.x = gradient.y = gradient.z = gradient.w = 0;
    if (setDirection(this.#seen, acceleration)) this.#addGradient(UP);
    if (field && setDirection(this.#seen, field)) this.#addGradient(this.#northFor(field));
    normalise(gradient);

    // The rate of change is half of q times the gyroscope's vector, less a step down the gradient.
    const q = this.#q;
    const { x, y, z, w } = q;
    q.x += ((w * gyro.x + y * gyro.z - z * gyro.y) / 2 - this.#gain * gradient.x) * dt;
    q.y += ((w * gyro.y + z * gyro.x - x * gyro.z) / 2 - this.#gain * gradient.y) * dt;
    q.z += ((w * gyro.z + x * gyro.y - y * gyro.x) / 2 - this.#gain * gradient.z) * dt;
    q.w -= ((x * gyro.x + y * gyro.y + z * gyro.z) / 2 + this.#gain * gradient.w) * dt;
    normalise(q);
  }

  #start({ x, y, z }: Readonly<Vector>, field?: Readonly<Vector>): void {
    const roll = Math.atan2(y, z);
    const pitch = Math.atan2(-x, Math.hypot(y, z));
    setRollPitchYaw(this.#q, roll, pitch, 0);
    if (!field) return;
    const level = this.#inWorld(field);
    setRollPitchYaw(this.#q, roll, pitch, Math.atan2(level.x, level.y));
  }

  #inWorld({ x, y, z }: Readonly<Vector>): Vector {
    const turned = this.#north;
    turned.x = x;
    turned.y = y;
    turned.z = z;
    toParent(turned, this.#q);
    return turned;
  }

  /** The unit vector due north that dips as the measured field does, so that any dip will do. */
  #northFor(field: Readonly<Vector>): Vector {
    const north = this.#inWorld(field);
    setDirection(north, north);
    north.y = Math.sqrt(north.x * north.x + north.y * north.y);
    north.x = 0;
    return north;
  }

  /** Adds Jᵀf, where f is `reference` (which has no x) as the sensor should see it, less `#seen`. */
  #addGradient(reference: Readonly<Vector>): void {
    const seen = this.#seen;
    const { x, y, z, w } = this.#q;
    const north = 2 * reference.y;
    const up = 2 * reference.z;
    const fx = north * (w * z + x * y) + up * (x * z - w * y) - seen.x;
    const fy = north * (0.5 - x * x - z * z) + up * (w * x + y * z) - seen.y;
    const fz = north * (y * z - w * x) + up * (0.5 - x * x - y * y) - seen.z;
    const sum = this.#gradient;
    sum.w += (north * z - up * y) * fx + up * x * fy - north * x * fz;
    sum.x +=
      (north * y + up * z) * fx + (up * w - 2 * north * x) * fy - (north * w + 2 * up * x) * fz;
    sum.y += (north * x - up * w) * fx + up * z * fy + (north * z - 2 * up * y) * fz;
    sum.z += (north * w + up * x) * fx + (up * y - 2 * north * z) * fy + north * y * fz;
  }
}
