import { POSE_STRIDE } from '../math/pose7.js';
import type { Mesh } from '../model/shapes.js';

/** Far above the ids of a scene's fixed objects. */
export const FIRST_MOVING_ID = 0x8000_0000;

/** Numbers that place one object: its id, the index of its mesh, and its pose. */
export const PLACEMENT_STRIDE = 2 + POSE_STRIDE;

/** Moving objects as a caster reads them, at each cast. */
export interface MovingSet {
  /** Replaced, never changed. Sets that share the list share what is built on it. */
  readonly meshes: readonly Mesh[];
  /** The first `count` are in use. Their quaternions have unit length. */
  readonly placements: Float64Array;
  /** The group of each placement, which only scans of that group see. All are 0 without it. */
  readonly groups?: Uint32Array;
  readonly count: number;
}

export interface MovingObject {
  /** In the object's own frame. Objects that share a Mesh share what is built on it. */
  readonly mesh: Mesh;
  /** In the world: x, y, z, qx, qy, qz, qw. */
  readonly pose: Float64Array;
}

function setPose(out: Float64Array, pose: ArrayLike<number>): void {
  const norm = Math.sqrt(pose[3] ** 2 + pose[4] ** 2 + pose[5] ** 2 + pose[6] ** 2);
  if (
    pose.length !== POSE_STRIDE ||
    !Number.isFinite(pose[0] + pose[1] + pose[2] + norm + 1 / norm)
  ) {
    throw new RangeError('A pose must be 7 finite numbers: x, y, z, and a quaternion x, y, z, w.');
  }
  for (let i = 0; i < POSE_STRIDE; i++) out[i] = i < 3 ? pose[i] : pose[i] / norm;
}

/** Things that come, move and go between scans. Any number of casters may look at one set. */
export class MovingObjects implements MovingSet {
  readonly #objects = new Map<number, MovingObject>();
  #nextId = FIRST_MOVING_ID;
  /** Undefined once an object has come or gone. */
  #listed: Omit<MovingSet, 'count'> | undefined;

  /** By object id, in the order they were added. */
  get objects(): ReadonlyMap<number, MovingObject> {
    return this.#objects;
  }

  get meshes(): readonly Mesh[] {
    return (this.#listed ??= this.#list()).meshes;
  }

  get placements(): Float64Array {
    return (this.#listed ??= this.#list()).placements;
  }

  get count(): number {
    return this.#objects.size;
  }

  /** Returns the new object's id, which is never used again. Do not change the mesh afterwards. */
  add(mesh: Mesh, pose: ArrayLike<number>): number {
    const object = { mesh, pose: new Float64Array(POSE_STRIDE) };
    setPose(object.pose, pose);
    this.#objects.set(this.#nextId, object);
    this.#listed = undefined;
    return this.#nextId++;
  }

  move(id: number, pose: ArrayLike<number>): void {
    setPose(this.#find(id).pose, pose);
  }

  remove(id: number): void {
    this.#find(id);
    this.#objects.delete(id);
    this.#listed = undefined;
  }

  /** Each object's pose becomes a view into the placements, so that a move is seen there. */
  #list(): Omit<MovingSet, 'count'> {
    const placements = new Float64Array(PLACEMENT_STRIDE * this.count);
    const meshes = [...this.#objects].map(([id, { mesh, pose }], index) => {
      const at = PLACEMENT_STRIDE * index;
      placements.set([id, index, ...pose], at);
      this.#objects.set(id, { mesh, pose: placements.subarray(at + 2, at + PLACEMENT_STRIDE) });
      return mesh;
    });
    return { meshes, placements };
  }

  #find(id: number): MovingObject {
    const object = this.#objects.get(id);
    if (!object) throw new RangeError(`There is no moving object with the id ${id}.`);
    return object;
  }
}
