import { type Quaternion, setRollPitchYaw } from '../math/pose.js';
import { multiplyPoses, POSE_STRIDE } from '../math/pose7.js';
import type { MountMotion, SensorMount } from '../model/range-sensor.js';

/** Whether the sensor's xy plane is always horizontal, upright or upside down. */
export function staysLevel({ pose, motion, leans }: SensorMount): boolean {
  const upright = pose.pitch === 0 && (pose.roll === 0 || Math.abs(pose.roll) === Math.PI);
  return upright && !leans && (!motion || (motion.axis[0] === 0 && motion.axis[1] === 0));
}

/** The highest that the sensor can get, in `base_link`. */
export function highestPoint({ pose, motion }: SensorMount): number {
  return pose.z + Math.hypot(...(motion?.offset ?? []));
}

function angleAt(motion: MountMotion, seconds: number): number {
  if (motion.type === 'spin') return motion.speed * seconds;
  const { min, max, period, step } = motion;
  const into = step && seconds % step;
  const before = Math.sin((2 * Math.PI * (seconds - into)) / period);
  const after = Math.sin((2 * Math.PI * (seconds - into + step)) / period);
  return (min + max) / 2 + ((max - min) / 2) * (before + (after - before) * (step && into / step));
}

/** Of whichever sensor is being placed. */
const local = new Float64Array(POSE_STRIDE);

/** Works out a mounted sensor's pose at any time, in objects that each call reuses. */
export class MountPose {
  /** In `base_link`, as of the last call. */
  readonly position = { x: 0, y: 0, z: 0 };
  readonly orientation: Quaternion = { x: 0, y: 0, z: 0, w: 1 };
  readonly #mount: SensorMount;
  readonly #rest: Quaternion = { x: 0, y: 0, z: 0, w: 1 };

  constructor(mount: SensorMount) {
    const { x, y, z, roll, pitch, yaw } = mount.pose;
    this.#mount = mount;
    setRollPitchYaw(this.#rest, roll, pitch, yaw);
    Object.assign(this.position, { x, y, z });
    Object.assign(this.orientation, this.#rest);
  }

  moveTo(seconds: number): void {
    const { pose, motion } = this.#mount;
    if (!motion) return;
    const half = angleAt(motion, seconds) / 2;
    const a = this.#rest;
    const bw = Math.cos(half);
    const bx = Math.sin(half) * motion.axis[0];
    const by = Math.sin(half) * motion.axis[1];
    const bz = Math.sin(half) * motion.axis[2];
    const q = this.orientation;
    q.x = a.w * bx + a.x * bw + a.y * bz - a.z * by;
    q.y = a.w * by - a.x * bz + a.y * bw + a.z * bx;
    q.z = a.w * bz + a.x * by - a.y * bx + a.z * bw;
    q.w = a.w * bw - a.x * bx - a.y * by - a.z * bz;

    // The offset, turned by q: v + 2 w (q x v) + 2 q x (q x v).
    const { offset } = motion;
    const cx = 2 * (q.y * offset[2] - q.z * offset[1]);
    const cy = 2 * (q.z * offset[0] - q.x * offset[2]);
    const cz = 2 * (q.x * offset[1] - q.y * offset[0]);
    this.position.x = pose.x + offset[0] + q.w * cx + q.y * cz - q.z * cy;
    this.position.y = pose.y + offset[1] + q.w * cy + q.z * cx - q.x * cz;
    this.position.z = pose.z + offset[2] + q.w * cz + q.x * cy - q.y * cx;
  }

  /** Writes the sensor's pose in the world at `out[at]`, as a caster takes it. */
  inWorld(base: Float64Array, baseAt: number, out: Float64Array, at: number): void {
    const { position: p, orientation: q } = this;
    local[0] = p.x;
    local[1] = p.y;
    local[2] = p.z;
    local[3] = q.x;
    local[4] = q.y;
    local[5] = q.z;
    local[6] = q.w;
    multiplyPoses(base, baseAt, local, out, at);
  }
}
