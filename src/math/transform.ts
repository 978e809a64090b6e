import type { Pose3D } from './pose.js';
import { setRollPitchYaw } from './pose.js';
import type { Mesh } from '../world/world.js';

/** The top three rows of a 4 x 4 matrix, row by row. */
export type Transform = readonly number[];

export function scaling(x: number, y = x, z = x): Transform {
  return [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0];
}

export const IDENTITY = scaling(1);

export function translation(x: number, y: number, z: number): Transform {
  return [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z];
}

/** By a quaternion of any length. A zero one turns nothing. */
export function rotation(x: number, y: number, z: number, w: number): Transform {
  const s = 2 / (x * x + y * y + z * z + w * w || 1);
  return [
    [1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0],
    [s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), 0],
    [s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), 0],
  ].flat();
}

/** The product, in which the last acts first. */
export function compose(...transforms: readonly Transform[]): Transform {
  return transforms.reduce((a, b) =>
    a.map((own, i) => {
      const [row, column] = [i & ~3, i & 3];
      const sum = a[row] * b[column] + a[row + 1] * b[4 + column] + a[row + 2] * b[8 + column];
      return column === 3 ? sum + own : sum;
    }),
  );
}

/** But for rounding. */
export function isSameTransform(a: Transform, b: Transform): boolean {
  return a.every((value, i) => Math.abs(value - b[i]) < 1e-6);
}

/** From x, y, z and fixed-axis roll, pitch, yaw. What is left out is 0. */
export function poseTransform([
  x = 0,
  y = 0,
  z = 0,
  roll = 0,
  pitch = 0,
  yaw = 0,
]: readonly number[]): Transform {
  const turn = { x: 0, y: 0, z: 0, w: 1 };
  setRollPitchYaw(turn, roll, pitch, yaw);
  return compose(translation(x, y, z), rotation(turn.x, turn.y, turn.z, turn.w));
}

/** Undoes a transform that only turns and shifts. */
export function invertRigid(m: Transform): Transform {
  const turn = [m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10], 0];
  return compose(turn, translation(-m[3], -m[7], -m[11]));
}

function mirrors(m: Transform): boolean {
  const determinant =
    m[0] * (m[5] * m[10] - m[6] * m[9]) -
    m[1] * (m[4] * m[10] - m[6] * m[8]) +
    m[2] * (m[4] * m[9] - m[5] * m[8]);
  return determinant < 0;
}

/** Faces that looked outwards still do after a mirroring. */
export function transformMesh({ vertices, triangles }: Mesh, m: Transform): Mesh {
  if (m.every((value, i) => value === IDENTITY[i])) return { vertices, triangles };
  const moved = new Float64Array(vertices.length);
  for (let i = 0; i < vertices.length; i += 3) {
    for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
      moved[i + axis] =
        m[row] * vertices[i] +
        m[row + 1] * vertices[i + 1] +
        m[row + 2] * vertices[i + 2] +
        m[row + 3];
    }
  }
  if (!mirrors(m)) return { vertices: moved, triangles };
  const swap = [0, 1, -1];
  return { vertices: moved, triangles: triangles.map((_, i) => triangles[i + swap[i % 3]]) };
}

export function poseOfTransform(m: Transform): Pose3D {
  const level = Math.hypot(m[0], m[4]);
  const pitch = Math.atan2(-m[8], level) + 0;
  // Pitched straight up or down, roll and yaw are one turn.
  const [roll, yaw] =
    level < 1e-9 ? [0, Math.atan2(-m[1], m[5])] : [Math.atan2(m[9], m[10]), Math.atan2(m[4], m[0])];
  return { x: m[3], y: m[7], z: m[11], roll, pitch, yaw };
}
