import type { Pose3D } from '../math/pose.js';
import type { Obstacle } from './population.js';
import { poseTransform } from '../math/transform.js';
import { transformMesh } from './mesh.js';
import type { Mesh } from '../model/shapes.js';

/** Radians. A level pose that came as a quaternion is out by less. */
const LEVEL = 1e-6;
/** Of one mesh. A script may ask for a new tilt at every tick. */
const TILTS_KEPT = 16;

export type Posed = Pick<Obstacle, 'mesh' | 'pose' | 'tilt'>;

const tilted = new WeakMap<Mesh, Map<string, Mesh>>();

/** A mesh at a pose, with the roll and pitch baked in. Equal tilts share one Mesh. */
export function posed(upright: Mesh, { x, y, z, roll, pitch, yaw }: Readonly<Pose3D>): Posed {
  const pose = { x, y, z, yaw };
  if (Math.hypot(roll, pitch) < LEVEL) return { mesh: upright, pose, tilt: undefined };
  const kept = tilted.get(upright) ?? new Map<string, Mesh>();
  const key = [roll, pitch].map((angle) => Math.round(angle / LEVEL)).join();
  const mesh = kept.get(key) ?? transformMesh(upright, poseTransform([0, 0, 0, roll, pitch]));
  tilted.set(upright, kept.set(key, mesh));
  if (kept.size > TILTS_KEPT) kept.delete([...kept.keys()][0]);
  return { mesh, pose, tilt: { roll, pitch, upright } };
}
