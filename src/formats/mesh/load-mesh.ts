import { statSync } from 'node:fs';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { MEBIBYTE, readStart, readUserFile } from '../../core/read-file.js';
import {
  compose,
  IDENTITY,
  scaling,
  type Transform,
  transformFromRows,
} from '../../math/transform.js';
import { mergeMeshes } from '../../world/mesh.js';
import type { Mesh } from '../../model/shapes.js';
import type { SceneObject } from '../../world/scene.js';
import { refuseMissingAssets } from '../world/resource-error.js';
import { MESH_FORMATS, readerFor } from './formats.js';
import {
  damaged,
  MAX_MESH_BYTES,
  type MeshFormat,
  PartList,
  type Remarks,
  type UpAxis,
} from './parts.js';

/** A smaller file is quick to read whole. */
const SURVEYED_BYTES = 4 * MEBIBYTE;

const TO_Z_UP: Record<UpAxis, Transform> = {
  x: transformFromRows([0, -1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0]),
  y: transformFromRows([1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0]),
  z: IDENTITY,
};

export interface MeshOptions {
  /** One factor, or one for each of the file's axes. It applies on top of the file's own unit. */
  readonly scale?: number | readonly number[];
  /** Which of the file's axes is up, whatever the file says. */
  readonly up?: UpAxis;
  /** The line that named the mesh, if a file did. */
  readonly namedAt?: SourceLocation;
}

export interface MeshFile extends Remarks {
  /** In metres, along the file's own axes. */
  readonly objects: readonly SceneObject[];
  readonly up: UpAxis;
}

export async function readMeshFile(file: string, namedAt?: SourceLocation): Promise<MeshFile> {
  const format = await readerFor(file)?.();
  if (!format) {
    throw new InputError(
      `${file} is not named as a mesh that rayrover reads.`,
      `Export it as ${MESH_FORMATS}.`,
      namedAt,
    );
  }
  return readMeshAs(format, file, namedAt);
}

export function readMeshAs(format: MeshFormat, file: string, namedAt?: SourceLocation): MeshFile {
  const { read, survey, maxBytes = MAX_MESH_BYTES } = format;
  const parts = new PartList(file);
  const size = readStart(file, 1).length > 0 ? statSync(file).size : 0;
  if (size > SURVEYED_BYTES && size <= maxBytes) survey(size, parts);
  const bytes = readUserFile(file, { kind: 'mesh file', maxBytes, namedAt });
  if (bytes.length === 0) throw damaged('The file is empty', { file });
  if (bytes.toString('latin1', 0, 64).startsWith('version https://git-lfs')) {
    throw new InputError('This is a Git LFS pointer, not the mesh.', 'Run "git lfs pull".', {
      file,
    });
  }
  const up = read(bytes, parts);
  if (parts.count === 0 && parts.remarks.omissions.length === 0)
    parts.lack('unsupported_assets', 'The file has no faces', 'Export a mesh with faces.');
  return { objects: parts.objects, up, ...parts.remarks };
}

/** Scales a file's parts, and turns its up axis to z. */
export function uprightTransform(
  mesh: MeshFile,
  { scale = 1, up = mesh.up }: MeshOptions,
): Transform {
  const factors = [scale].flat();
  if (
    !Object.hasOwn(TO_Z_UP, up) ||
    ![1, 3].includes(factors.length) ||
    !factors.every(Number.isFinite)
  ) {
    throw new InputError(
      `A mesh cannot have the up axis "${up}" and the scale ${factors.join(', ')}.`,
      'Give x, y or z as the axis, and one factor or three.',
    );
  }
  const [x, y, z] = factors;
  return compose(TO_Z_UP[up], scaling(x, y, z));
}

/** A mesh file's named parts, in metres with z up. There is at least one. */
export async function loadMeshParts(
  path: string,
  options: MeshOptions = {},
): Promise<Remarks & { objects: SceneObject[] }> {
  const file = resolveUserPath(path);
  const mesh = await readMeshFile(file, options.namedAt);
  if (mesh.objects.length === 0) {
    throw new InputError(
      ['There are no triangles to read.', ...mesh.warnings].join('\n  '),
      'Export a mesh with faces, and without compression.',
      { file },
    );
  }
  const parts = new PartList(file);
  const transform = uprightTransform(mesh, options);
  for (const object of mesh.objects) parts.add(object.name, object, transform);
  return { objects: parts.objects, warnings: mesh.warnings, omissions: mesh.omissions };
}

/** A whole STL, OBJ, PLY, glTF, GLB or COLLADA file as one mesh, in metres with z up. */
export async function loadMesh(
  file: string,
  options: MeshOptions & { readonly allowMissing?: boolean } = {},
): Promise<Mesh & { readonly warnings: string[] }> {
  const { objects, warnings, omissions } = await loadMeshParts(file, options);
  if (!options.allowMissing) refuseMissingAssets(omissions, 'Or pass allowMissing to go without.');
  return { ...mergeMeshes(objects), warnings: [...warnings] };
}
