import { describeLocation, InputError, type SourceLocation } from '../../core/errors.js';
import { MAX_COORDINATE, MEBIBYTE } from '../../core/read-file.js';
import { transformMesh, weld } from '../../world/mesh.js';
import type { Omission, OmissionKind } from '../../world/world.js';
import { IDENTITY, type Transform } from '../../math/transform.js';
import type { Mesh } from '../../model/shapes.js';
import type { SceneObject } from '../../world/scene.js';

/** @limit Worlds and meshes: The size of a mesh file. */
export const MAX_MESH_BYTES = 256 * MEBIBYTE;
/** @limit Worlds and meshes: Triangles. A sphere has 3,968. */
export const MAX_TRIANGLES = 12_000_000;
/** @limit Worlds and meshes: Vertices of a mesh. */
export const MAX_VERTICES = 3 * MAX_TRIANGLES;
/** @limit Worlds and meshes: Objects, SDF models, or a mesh's nodes. */
export const MAX_PARTS = 100_000;
/** @limit Worlds and meshes: Levels of nodes, models and SDF includes. */
export const MAX_DEPTH = 100;

export type UpAxis = 'x' | 'y' | 'z';

export interface MeshFormat {
  /** Adds a file's parts, in metres but along the file's own axes, and says which of those is up. */
  readonly read: (bytes: Buffer, parts: PartList) => UpAxis;
  /**
   * Refuses a large file that is surely over the limits, without holding it in memory.
   * @param size In bytes.
   */
  readonly survey: (size: number, parts: PartList) => void;
  /** In place of MAX_MESH_BYTES. */
  readonly maxBytes?: number;
}

export function refuseOver(count: number, limit: number, things: string, at: SourceLocation): void {
  if (count <= limit) return;
  throw new InputError(
    `There are more than ${limit.toLocaleString('en')} ${things} here, which is the limit.`,
    'Simplify the world, or leave some of it out.',
    at,
  );
}

export function damaged(problem: string, at: SourceLocation): InputError {
  return new InputError(
    `${problem}.`,
    'The file is damaged or cut short. Export or copy it again.',
    at,
  );
}

/** What the user should know about the way a file was read. */
export interface Remarks {
  readonly warnings: readonly string[];
  readonly omissions: readonly Omission[];
}

/** The objects that a file has given so far, held to the limits, and what it could not give. */
export class PartList {
  readonly #objects: SceneObject[] = [];
  /** Meshes are moved into place only when asked for, so that too many copies cost no memory. */
  readonly #unplaced: (() => SceneObject)[] = [];
  readonly #warnings = new Set<string>();
  readonly #omissions = new Map<string, Omission>();
  #triangles = 0;

  constructor(readonly file: string) {}

  get count(): number {
    return this.#objects.length + this.#unplaced.length;
  }

  get objects(): SceneObject[] {
    for (const place of this.#unplaced.splice(0)) this.#objects.push(place());
    return this.#objects;
  }

  get remarks(): { warnings: string[]; omissions: Omission[] } {
    return { warnings: [...this.#warnings], omissions: [...this.#omissions.values()] };
  }

  warn(text: string, at: SourceLocation = { file: this.file }): void {
    this.#warnings.add(`${describeLocation(at)}: ${text}`);
  }

  /** Notes a model or mesh that is left out. @param problem Why, without a full stop. */
  lack(
    kind: Exclude<OmissionKind, 'unsupported_elements'>,
    problem: string,
    fix: string,
    at: SourceLocation = { file: this.file },
  ): void {
    this.warn(`${problem}, and is left out. ${fix}`, at);
    this.#omit({ kind, problem: `${describeLocation(at)}: ${problem}.`, fix });
  }

  /** Warns of an element of the file that has no effect here. */
  passOver(text: string, at: SourceLocation): void {
    this.warn(text, at);
    const problem = `${describeLocation(at)}: ${text}`;
    this.#omit({ kind: 'unsupported_elements', problem, fix: 'Remove or correct each.' });
  }

  /** Takes over the remarks on another file. @param at The line that named it, if that helps. */
  adopt({ warnings = [], omissions = [] }: Partial<Remarks>, at?: SourceLocation): void {
    for (const text of warnings) this.#warnings.add(at ? `${describeLocation(at)}: ${text}` : text);
    for (const omission of omissions) this.#omit(omission);
  }

  #omit(omission: Omission): void {
    this.#omissions.set(omission.problem, omission);
  }

  /** Refuses, before they are made, triangles for which there is no room. */
  expect(triangles: number, at: SourceLocation = { file: this.file }): void {
    refuseOver(this.#triangles + triangles, MAX_TRIANGLES, 'triangles', at);
  }

  /** Checks triangles as a file gave them, and drops the vertices that they do not need. */
  checkedMesh(
    vertices: Mesh['vertices'],
    corners: ArrayLike<number>,
    at: SourceLocation = { file: this.file },
  ): Mesh {
    this.expect(corners.length / 3, at);
    if (corners.length % 3 !== 0) throw damaged('The last triangle lacks a corner', at);
    const count = vertices.length / 3;
    for (let i = 0; i < corners.length; i++) {
      if (corners[i] >= 0 && corners[i] < count && Number.isInteger(corners[i])) continue;
      throw damaged(`A face uses vertex ${corners[i]}, but there are only ${count}`, at);
    }
    return weld({
      vertices,
      triangles: corners instanceof Uint32Array ? corners : new Uint32Array(corners),
    });
  }

  add(
    name: string,
    mesh: Mesh,
    transform: Transform = IDENTITY,
    at: SourceLocation = { file: this.file },
  ): void {
    if (mesh.triangles.length === 0) return;
    this.expect(mesh.triangles.length / 3, at);
    refuseOver(this.count + 1, MAX_PARTS, 'objects', at);
    this.#triangles += mesh.triangles.length / 3;
    this.#unplaced.push(() =>
      checkExtent({ ...mesh, ...transformMesh(mesh, transform), name }, at),
    );
  }
}

function checkExtent(object: SceneObject, at: SourceLocation): SceneObject {
  const { name, vertices } = object;
  for (let i = 0; i < vertices.length; i++) {
    if (Math.abs(vertices[i]) <= MAX_COORDINATE) continue;
    throw new InputError(
      `"${name}" has a coordinate of ${vertices[i]}, and the limit is ${MAX_COORDINATE} m.`,
      'Check its pose and scale, and that the file is not damaged.',
      at,
    );
  }
  return object;
}
