import { InputError } from '../core/errors.js';
import type { Mesh } from '../model/shapes.js';
import type { Scene } from '../world/scene.js';
import { type CastExtras, POSE_STRIDE, scanCount } from './caster.js';
import { type MovingSet, PLACEMENT_STRIDE } from './moving-objects.js';

export const MAX_THREADS = 256;
/** Metres from the origin. A double still resolves a micrometre there. */
const MAX_COORDINATE = 1e9;
/** Radians. */
const MAX_LEVEL_TILT = 1e-6;

export function checkThreads(threads: unknown): asserts threads is 'auto' | number {
  const count = Number.isInteger(threads) ? (threads as number) : -1;
  if (threads === 'auto' || (count >= 0 && count <= MAX_THREADS)) return;
  throw new InputError(
    `Casts cannot run on "${String(threads)}" threads.`,
    `Give "auto", or a whole number from 0 to ${MAX_THREADS}.`,
  );
}

function flawOf({ vertices, triangles }: Mesh): string | undefined {
  const floats = vertices instanceof Float32Array || vertices instanceof Float64Array;
  if (!floats || !(triangles instanceof Uint32Array)) return 'its arrays are of the wrong kind';
  if (vertices.length % 3 || triangles.length % 3) return 'its numbers do not come in threes';
  for (let i = 0; i < vertices.length; i++) {
    if (!(Math.abs(vertices[i]) <= MAX_COORDINATE))
      return `vertex ${Math.floor(i / 3)} has the coordinate ${vertices[i]}`;
  }
  for (let i = 0; i < triangles.length; i++) {
    if (3 * triangles[i] >= vertices.length)
      return `triangle ${Math.floor(i / 3)} names vertex ${triangles[i]}, which does not exist`;
  }
  return undefined;
}

const soundMeshes = new WeakSet<Mesh>();

/** Each mesh is read once, as it must not change. */
function checkMesh(mesh: Mesh, name: string): void {
  if (soundMeshes.has(mesh)) return;
  const flaw = flawOf(mesh);
  if (!flaw) return void soundMeshes.add(mesh);
  throw new InputError(
    `The mesh of ${name} cannot be cast against: ${flaw}.`,
    `Give x, y, z within ${MAX_COORDINATE} m in a Float32Array or Float64Array, and three vertex numbers for each triangle in a Uint32Array.`,
  );
}

const soundLists = new WeakSet<readonly Mesh[]>();

export function checkMoving({ meshes, placements, groups, count }: MovingSet): void {
  if (count * PLACEMENT_STRIDE > placements.length) {
    throw new RangeError(`There are fewer than ${count} placements of moving objects.`);
  }
  if (groups !== undefined) checkRoom(groups, Uint32Array, count, 'groups of moving objects');
  if (soundLists.has(meshes)) return;
  for (const mesh of meshes) checkMesh(mesh, 'a moving object');
  soundLists.add(meshes);
}

const soundScenes = new WeakSet<Scene>();

/** Each scene is read once, as it must not change. */
export function checkScene(scene: Scene): void {
  if (soundScenes.has(scene)) return;
  const { walls, wallHeight, objects = [] } = scene;
  for (const object of objects) checkMesh(object, `"${object.name}"`);
  let valid =
    walls instanceof Float64Array &&
    walls.length % 4 === 0 &&
    wallHeight > 0 &&
    wallHeight <= MAX_COORDINATE;
  for (let i = 0; i < walls.length; i++) valid &&= Math.abs(walls[i]) <= MAX_COORDINATE;
  if (!valid) {
    throw new InputError(
      'The walls cannot be cast against.',
      `Give each wall four coordinates within ${MAX_COORDINATE} m, and a height above 0.`,
    );
  }
  soundScenes.add(scene);
}

/** Whether the pose that starts at index `at` scans a horizontal plane, upright or upside down. */
export function isLevel(poses: Float64Array, at: number): boolean {
  const tipped = poses[at + 3] * poses[at + 3] + poses[at + 4] * poses[at + 4];
  const upright = poses[at + 5] * poses[at + 5] + poses[at + 6] * poses[at + 6];
  return 4 * Math.min(tipped, upright) <= MAX_LEVEL_TILT * MAX_LEVEL_TILT * (tipped + upright);
}

function isUpright(poses: Float64Array, at: number): boolean {
  return poses[at + 5] ** 2 + poses[at + 6] ** 2 > poses[at + 3] ** 2 + poses[at + 4] ** 2;
}

function isPose(poses: Float64Array, at: number): boolean {
  let reach = 0;
  let norm = 0;
  for (let i = 0; i < 3; i++) reach = Math.max(reach, Math.abs(poses[at + i]));
  for (let i = 3; i < POSE_STRIDE; i++) norm += poses[at + i] * poses[at + i];
  return reach <= MAX_COORDINATE && norm > 1e-12 && norm < 1e12;
}

function refusePose(poses: Float64Array, at: number, problem: string): never {
  const numbers = poses.subarray(at, at + POSE_STRIDE).join(', ');
  throw new RangeError(`Pose ${at / POSE_STRIDE} (${numbers}) ${problem}.`);
}

function checkRoom(
  array: unknown,
  Kind: typeof Float32Array | typeof Uint32Array,
  needed: number,
  name: string,
): void {
  if (!(array instanceof Kind)) throw new TypeError(`The ${name} go in a ${Kind.name}.`);
  if (array.length < needed) {
    throw new RangeError(`The scans need room for ${needed} ${name}, but have ${array.length}.`);
  }
}

/** Throws unless these are the arguments of a cast with `rays` rays in each scan. */
export function checkCast(
  poses: Float64Array,
  ranges: Float32Array,
  rays: number,
  level: boolean,
  extras?: CastExtras,
): void {
  if (!(poses instanceof Float64Array && ranges instanceof Float32Array)) {
    throw new TypeError('Poses go in a Float64Array, and ranges in a Float32Array.');
  }
  if (poses.length % POSE_STRIDE !== 0) {
    throw new RangeError(`A pose is ${POSE_STRIDE} numbers, but ${poses.length} were given.`);
  }
  const scans = scanCount(poses, extras);
  const numbers = scans * POSE_STRIDE * (extras?.sweep ? 2 : 1);
  if (
    extras?.scans !== undefined &&
    !(Number.isInteger(scans) && scans >= 0 && numbers <= poses.length)
  ) {
    throw new RangeError(`${scans} scans cannot be cast from ${poses.length / POSE_STRIDE} poses.`);
  }
  if (!Number.isInteger(scans)) {
    throw new RangeError('A sweep needs two poses for each scan: its start and its end.');
  }
  const needed = scans * rays;
  checkRoom(ranges, Float32Array, needed, 'ranges');
  if (extras?.normals !== undefined)
    checkRoom(extras.normals, Float32Array, 3 * needed, 'components of normals');
  if (extras?.objectIds !== undefined)
    checkRoom(extras.objectIds, Uint32Array, needed, 'object ids');
  if (extras?.faceIds !== undefined) checkRoom(extras.faceIds, Uint32Array, needed, 'face ids');
  if (extras?.ignore !== undefined) checkRoom(extras.ignore, Uint32Array, scans, 'ids to ignore');
  if (extras?.groups !== undefined) checkRoom(extras.groups, Uint32Array, scans, 'groups');
  for (let at = 0; at < numbers; at += POSE_STRIDE) {
    if (!isPose(poses, at)) {
      refusePose(poses, at, `needs a position within ${MAX_COORDINATE} m and a quaternion`);
    }
    if (level && !isLevel(poses, at)) {
      refusePose(poses, at, 'is tilted, but the caster was made for a level sensor');
    }
    const ends = level && extras?.sweep && at % (2 * POSE_STRIDE) > 0;
    if (ends && isUpright(poses, at) !== isUpright(poses, at - POSE_STRIDE)) {
      refusePose(
        poses,
        at,
        'ends a sweep that turns over, but the caster was made for a level sensor',
      );
    }
  }
}
