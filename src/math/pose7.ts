// A pose in an array: x, y, z in metres, then the unit quaternion x, y, z, w. These are for the
// step, so they take offsets and allocate nothing.

export const POSE_STRIDE = 7;

export function copyPose(from: Float64Array, at: number, out: Float64Array, to: number): void {
  for (let i = 0; i < POSE_STRIDE; i++) out[to + i] = from[at + i];
}

/** Where `local`, given in the frame at `parent`, lies in that frame's own parent. */
export function multiplyPoses(
  parent: Float64Array,
  at: number,
  local: Float64Array,
  out: Float64Array,
  to: number,
): void {
  const x = parent[at + 3];
  const y = parent[at + 4];
  const z = parent[at + 5];
  const w = parent[at + 6];
  // The offset, turned by q: v + 2 w (q x v) + 2 q x (q x v).
  const cx = 2 * (y * local[2] - z * local[1]);
  const cy = 2 * (z * local[0] - x * local[2]);
  const cz = 2 * (x * local[1] - y * local[0]);
  out[to] = parent[at] + local[0] + w * cx + y * cz - z * cy;
  out[to + 1] = parent[at + 1] + local[1] + w * cy + z * cx - x * cz;
  out[to + 2] = parent[at + 2] + local[2] + w * cz + x * cy - y * cx;
  out[to + 3] = w * local[3] + x * local[6] + y * local[5] - z * local[4];
  out[to + 4] = w * local[4] - x * local[5] + y * local[6] + z * local[3];
  out[to + 5] = w * local[5] + x * local[4] - y * local[3] + z * local[6];
  out[to + 6] = w * local[6] - x * local[3] - y * local[4] - z * local[5];
}

/** Part of the way between two poses of one array: in a straight line, turning at a steady rate. */
export function interpolatePoses(
  poses: Float64Array,
  from: number,
  to: number,
  share: number,
  out: Float64Array,
  at: number,
): void {
  let dot = 0;
  for (let i = 3; i < POSE_STRIDE; i++) dot += poses[from + i] * poses[to + i];
  const angle = Math.acos(Math.min(Math.abs(dot), 1));
  const sin = Math.sin(angle);
  const first = sin > 1e-6 ? Math.sin((1 - share) * angle) / sin : 1 - share;
  const second = (sin > 1e-6 ? Math.sin(share * angle) / sin : share) * (dot < 0 ? -1 : 1);
  for (let i = 0; i < 3; i++)
    out[at + i] = poses[from + i] + share * (poses[to + i] - poses[from + i]);
  for (let i = 3; i < POSE_STRIDE; i++)
    out[at + i] = first * poses[from + i] + second * poses[to + i];
}

/** The matrix, row by row, that takes a vector from the frame at a pose to that frame's parent. */
export function writeRotation(poses: Float64Array, at: number, out: Float64Array): void {
  const x = poses[at + 3];
  const y = poses[at + 4];
  const z = poses[at + 5];
  const w = poses[at + 6];
  out[0] = 1 - 2 * (y * y + z * z);
  out[1] = 2 * (x * y - w * z);
  out[2] = 2 * (x * z + w * y);
  out[3] = 2 * (x * y + w * z);
  out[4] = 1 - 2 * (x * x + z * z);
  out[5] = 2 * (y * z - w * x);
  out[6] = 2 * (x * z - w * y);
  out[7] = 2 * (y * z + w * x);
  out[8] = 1 - 2 * (x * x + y * y);
}
