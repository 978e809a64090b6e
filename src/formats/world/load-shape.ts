import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import type { Transform } from '../../math/transform.js';
import { repaint } from '../../world/paint.js';
import {
  boxMesh,
  capsuleMesh,
  coneMesh,
  cylinderMesh,
  ellipsoidMesh,
  sphereMesh,
} from '../../world/primitives.js';
import type { Mesh } from '../../model/shapes.js';
import type { Scene, SceneObject, Solid } from '../../world/scene.js';
import { type MeshFile, readMeshFile, uprightTransform } from '../mesh/load-mesh.js';
import type { LooseModel } from '../sdf/loose-model.js';
import { PartList, type Remarks } from '../mesh/parts.js';
import type { Actor } from '../sdf/actor.js';
import type { ShapeEntry } from './shape-schema.js';

const CHECK_PATH = 'Check the path and its spelling.';
const ROUND = { cylinder: cylinderMesh, cone: coneMesh, capsule: capsuleMesh };

/** What a shape or a file brings, in its own frame. */
export interface Content extends Partial<Remarks>, Pick<Scene, 'lighting' | 'origin'> {
  readonly objects: readonly SceneObject[];
  readonly solids?: readonly (Solid & SceneObject)[];
  readonly transform?: Transform;
  readonly actors?: readonly Actor[];
  readonly loose?: readonly LooseModel[];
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
export async function withFullPath<
  Entry extends { type: string; file?: string; material?: { texture?: string } },
>(given: Entry, from: string): Promise<Entry> {
  const texture = given.material?.texture && resolveUserPath(given.material.texture, dirname(from));
  const entry = texture ? { ...given, material: { ...given.material, texture } } : given;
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
  const content = await loadShape(entry, at, meshes);
  if (!entry.material) return content;
  const { color, texture: image, ...rest } = entry.material;
  const file = image && resolveUserPath(image, dirname(at.file));
  if (file && !existsSync(file))
    throw new InputError(`The texture ${file} was not found.`, CHECK_PATH, at);
  const texture = file
    ? (await import('../image/texture.js')).lazyTexture(file, () => file, at)
    : undefined;
  const material = { ...rest, colour: color, texture };
  return { ...content, objects: content.objects.map((object) => repaint(object, material)) };
}

async function loadShape(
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
