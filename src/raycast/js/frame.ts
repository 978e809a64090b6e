import { POSE_STRIDE } from '../caster.js';
import type { Shape } from './shape.js';

/** A shape somewhere in the world. */
export interface Body {
  shape: Shape;
  /** x, y, z and a unit quaternion. */
  pose: Float64Array;
  /** The object id of the shape's first mesh. */
  id: number;
  /** Of a moving object: only scans of this group see it. FIXED for the scene, which all see. */
  group: number;
}

export const FIXED = -1;

/** The sensor as a shape sees it: its x, y and z axes, then its position from the shape's centre. */
export const FRAME = 12;

/** Writes the x, y and z axes of the pose that starts at index `at`. */
export function setAxes(axes: Float64Array, poses: Float64Array, at: number): void {
  const x = poses[at + 3];
  const y = poses[at + 4];
  const z = poses[at + 5];
  const w = poses[at + 6];
  const scale = 2 / (x * x + y * y + z * z + w * w);
  axes[0] = 1 - scale * (y * y + z * z);
  axes[1] = scale * (x * y + z * w);
  axes[2] = scale * (x * z - y * w);
  axes[3] = scale * (x * y - z * w);
  axes[4] = 1 - scale * (x * x + z * z);
  axes[5] = scale * (y * z + x * w);
  axes[6] = scale * (x * z + y * w);
  axes[7] = scale * (y * z - x * w);
  axes[8] = 1 - scale * (x * x + y * y);
}

const sensorAxes = new Float64Array(9);
const bodyAxes = new Float64Array(9);

export function setFrame(
  frame: Float64Array,
  { shape, pose }: Body,
  sensor: Float64Array,
  at: number,
): void {
  setAxes(sensorAxes, sensor, at);
  setAxes(bodyAxes, pose, 0);
  for (let i = 0; i < 3; i++) {
    const x = bodyAxes[3 * i];
    const y = bodyAxes[3 * i + 1];
    const z = bodyAxes[3 * i + 2];
    for (let axis = 0; axis < 9; axis += 3) {
      frame[axis + i] = x * sensorAxes[axis] + y * sensorAxes[axis + 1] + z * sensorAxes[axis + 2];
    }
    const along =
      x * (sensor[at] - pose[0]) + y * (sensor[at + 1] - pose[1]) + z * (sensor[at + 2] - pose[2]);
    frame[9 + i] = along - shape.centre[i];
  }
}

/** Writes the pose `column / columns` of the way from the one at index `at` to the next. */
export function setBetween(
  out: Float64Array,
  poses: Float64Array,
  at: number,
  column: number,
  columns: number,
): void {
  const share = column / columns;
  const to = at + POSE_STRIDE;
  let fromNorm = 0;
  let toNorm = 0;
  let dot = 0;
  for (let i = 3; i < POSE_STRIDE; i++) {
    fromNorm += poses[at + i] * poses[at + i];
    toNorm += poses[to + i] * poses[to + i];
    dot += poses[at + i] * poses[to + i];
  }
  // The result is not normalised, so only the ratio of the weights matters.
  const angle = Math.max(
    1e-9,
    Math.acos(Math.min(1, Math.abs(dot) / Math.sqrt(fromNorm * toNorm))),
  );
  const fromWeight = Math.sin((1 - share) * angle) / Math.sqrt(fromNorm);
  const toWeight = Math.sin(share * angle) / (dot < 0 ? -Math.sqrt(toNorm) : Math.sqrt(toNorm));
  for (let i = 0; i < 3; i++) out[i] = poses[at + i] + share * (poses[to + i] - poses[at + i]);
  for (let i = 3; i < POSE_STRIDE; i++)
    out[i] = fromWeight * poses[at + i] + toWeight * poses[to + i];
}
