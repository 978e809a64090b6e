import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import {
  boxMesh,
  capsuleMesh,
  coneMesh,
  cylinderMesh,
  ellipsoidMesh,
  sphereMesh,
} from '../../world/primitives.js';
import type { Transform } from '../../math/transform.js';
import type { Mesh, SceneObject, Solid } from '../../world/scene.js';
import { type MeshFile, readMeshFile, uprightTransform } from '../mesh/load-mesh.js';
import type { Actor } from '../sdf/actor.js';
import { PartList, type Remarks } from '../mesh/parts.js';
import type { ShapeEntry } from './shape-schema.js';

const CHECK_PATH = 'Check the path and its spelling.';
const ROUND = { cylinder: cylinderMesh, cone: coneMesh, capsule: capsuleMesh };

/** What a shape or a file brings, in its own frame. */
export interface Content extends Partial<Remarks> {
  readonly objects: readonly SceneObject[];
  readonly solids?: readonly Solid[];
  readonly transform?: Transform;
  readonly actors?: readonly Actor[];
}

function makePrimitive(entry: Exclude<ShapeEntry, { file: string } | { type: 'triangles' }>): Mesh {
  if (entry.type === 'sphere') return sphereMesh(entry.radius);
  if ('length' in entry) return ROUND[entry.type](entry.radius, entry.length);
  const [x, y, z] = entry.type === 'box' ? entry.size : entry.radii;
  return entry.type === 'box' ? boxMesh(x, y, z) : ellipsoidMesh(x, y, z);
}

async function findSdf(uri: string, from: string): Promise<string | undefined> {
  const { findModel } = await import('../sdf/resources.js');
  return uri.includes('://') ? findModel(uri, from) : resolveUserPath(uri, dirname(from));
}

/** The entry as it could stand in a file in any folder. */
export async function withFullPath<Entry extends { type: string; file?: string }>(
  entry: Entry,
  from: string,
): Promise<Entry> {
  const { type, file } = entry;
  if (file === undefined) return entry;
  const found = type === 'sdf' ? await findSdf(file, from) : resolveUserPath(file, dirname(from));
  return { ...entry, file: found ?? file };
}

function missing(file: string, at: SourceLocation): Content {
  const parts = new PartList(at.file);
  parts.lack('missing_assets', `${file} was not found`, CHECK_PATH, at);
  return { objects: [], ...parts.remarks };
}

async function readSdf(uri: string, at: SourceLocation): Promise<Content> {
  const { loadSdf } = await import('../sdf/load-sdf.js');
  const file = await findSdf(uri, at.file);
  if (file) return existsSync(file) ? loadSdf(file, at) : missing(file, at);
  const parts = new PartList(at.file);
  (await import('../sdf/resources.js')).noteMissing(uri, parts, at);
  return { objects: [], ...parts.remarks };
}

/** @param meshes The files that have been read so far. */
export async function loadContent(
  entry: ShapeEntry,
  at: SourceLocation,
  meshes: Map<string, MeshFile>,
): Promise<Content> {
  if (entry.type === 'sdf') return readSdf(entry.file, at);
  if (entry.type === 'triangles') {
    const vertices = Float64Array.from(entry.vertices.flat());
    const mesh = new PartList(at.file).checkedMesh(vertices, entry.faces.flat(), at);
    return { objects: [{ ...mesh, name: entry.type }] };
  }
  if (entry.type !== 'mesh') {
    const shape = { ...makePrimitive(entry), name: entry.type, filled: true };
    return { objects: [shape] };
  }
  const file = resolveUserPath(entry.file, dirname(at.file));
  if (!existsSync(file)) return missing(file, at);
  const mesh = meshes.get(file) ?? (await readMeshFile(file, at));
  meshes.set(file, mesh);
  return { ...mesh, transform: uprightTransform(mesh, entry) };
}
