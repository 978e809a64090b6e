import { readStart } from '../../core/read-file.js';
import {
  compose,
  IDENTITY,
  rotation,
  scaling,
  type Transform,
  translation,
} from '../../math/transform.js';
import { countTriangles, mergeMeshes, withPaint } from '../../world/mesh.js';
import { addRun } from '../../world/polygons.js';
import type { Mesh } from '../../model/shapes.js';
import { GltfFile } from './gltf-file.js';
import type { Gltf } from './gltf-schema.js';
import {
  damaged,
  MAX_DEPTH,
  MAX_PARTS,
  type MeshFormat,
  type PartList,
  refuseOver,
  type UpAxis,
} from './parts.js';

const GLB_HEADER_BYTES = 20;
const TRIANGLES = 4;
const STRIP = 5;
/** Required extensions that we follow, warn of where they are used, or have no use for. */
const UNDERSTOOD = /material|texture|light|draco|meshopt|quantization|gpu_instancing|technique/i;

type Node = Gltf['nodes'][number];
type Primitive = Gltf['meshes'][number]['primitives'][number];

function placeBy(t: ArrayLike<number>, r: ArrayLike<number>, s: ArrayLike<number>): Transform {
  return compose(
    translation(t[0], t[1], t[2]),
    rotation(r[0], r[1], r[2], r[3]),
    scaling(s[0], s[1], s[2]),
  );
}

function readTransform({ matrix, translation, rotation, scale }: Node): Transform {
  if (!matrix) return placeBy(translation, rotation, scale);
  return { matrix: Float64Array.from(matrix) };
}

function readInstances(gltf: GltfFile, node: Node): Transform[] {
  const attributes = node.extensions?.EXT_mesh_gpu_instancing?.attributes ?? {};
  const defaults = { TRANSLATION: [0, 0, 0], ROTATION: [0, 0, 0, 1], SCALE: [1, 1, 1] };
  let count = 1;
  const [t, r, s] = Object.entries(defaults).map(([name, fallback]) => {
    if (!(name in attributes)) return () => fallback;
    const values = gltf.read(attributes[name], fallback.length);
    count = values.length / fallback.length;
    return (i: number) => values.subarray(i * fallback.length);
  });
  refuseOver(count, MAX_PARTS, 'instances', { file: gltf.file });
  return Array.from({ length: count }, (_, i) => placeBy(t(i), r(i), s(i)));
}

function readPrimitive(
  gltf: GltfFile,
  { attributes, indices, mode, extensions, material }: Primitive,
  name: string,
  parts: PartList,
): Mesh[] {
  const { POSITION } = attributes;
  if (POSITION === undefined) return [];
  const isDraco =
    'KHR_draco_mesh_compression' in extensions &&
    gltf.item('accessors', POSITION).bufferView === undefined;
  if (isDraco || gltf.isCompressed(POSITION)) {
    parts.lack(
      'unsupported_assets',
      `"${name}" is compressed with ${isDraco ? 'Draco' : 'meshopt'}`,
      'Export it without compression.',
    );
    return [];
  }
  if (mode < TRIANGLES) {
    parts.warn(
      `The ${mode === 0 ? 'points' : 'lines'} of "${name}" have no surface, and are left out.`,
    );
    return [];
  }
  const vertices = gltf.read(POSITION, 3);
  const corners =
    indices === undefined
      ? new Uint32Array(vertices.length / 3).map((_, i) => i)
      : gltf.read(indices, 1);
  const run: number[] = [];
  if (mode !== TRIANGLES) addRun(run, mode === STRIP ? 'strip' : 'fan', corners);
  const triangles = mode === TRIANGLES ? corners : run;
  const mesh = parts.checkedMesh(vertices, triangles);
  if (material === undefined) return [mesh];
  const own = gltf.material(material);
  const { TEXCOORD_0 } = attributes;
  const places = own.texture && TEXCOORD_0 !== undefined ? gltf.read(TEXCOORD_0, 2) : undefined;
  const uvs =
    places &&
    new Float32Array(2 * triangles.length).map((_, i) => places[2 * triangles[i >> 1] + (i % 2)]);
  return [withPaint(mesh, { materials: [own], uvs })];
}

function findRoots(gltf: GltfFile, parts: PartList): number[] {
  const { scene, scenes, nodes } = gltf.json;
  if (scenes.length > 1) parts.warn(`Of ${scenes.length} scenes, only scenes[${scene}] is read.`);
  if (scenes.length > 0) return gltf.item('scenes', scene).nodes;
  const children = new Set(nodes.flatMap((node) => node.children));
  return [...nodes.keys()].filter((node) => !children.has(node));
}

/** Refuses a scene whose accessors promise too many triangles, before any is read. */
function expectTriangles(gltf: GltfFile, parts: PartList): void {
  const { accessors, meshes, nodes } = gltf.json;
  const counts = meshes.map(({ primitives }) =>
    primitives.reduce((sum, { attributes, indices = attributes.POSITION, mode }) => {
      const corners =
        indices === undefined || mode < TRIANGLES ? 0 : (accessors.at(indices)?.count ?? 0);
      return sum + (mode === TRIANGLES ? corners / 3 : Math.max(0, corners - 2));
    }, 0),
  );
  const placed = new Set(findRoots(gltf, parts));
  let total = 0;
  for (const index of placed) {
    const { mesh, children = [] } = nodes.at(index) ?? {};
    if (mesh !== undefined) total += counts.at(mesh) ?? 0;
    for (const child of children) placed.add(child);
  }
  parts.expect(total);
}

function readGltf(bytes: Buffer, parts: PartList): UpAxis {
  const at = { file: parts.file };
  const gltf = new GltfFile(bytes, parts.file);
  for (const name of gltf.json.extensionsRequired.filter((name) => !UNDERSTOOD.test(name))) {
    parts.warn(`The extension ${name} is not read, so shapes may be wrong or missing.`);
  }
  expectTriangles(gltf, parts);
  const meshes = new Map<number, Mesh>();
  const addMesh = (node: Node, index: number, transform: Transform): void => {
    const source = gltf.item('meshes', index);
    const name = node.name || source.name || `mesh ${index}`;
    if (node.skin !== undefined || (node.weights ?? source.weights).some(Boolean)) {
      parts.warn(`"${name}" is bent by a skin or morph targets, and is read in its rest shape.`);
    }
    let count = 0;
    const readPrimitives = (): Mesh[] =>
      source.primitives.flatMap((primitive) => {
        const read = readPrimitive(gltf, primitive, name, parts);
        parts.expect((count += countTriangles(read)));
        return read;
      });
    const mesh = meshes.get(index) ?? mergeMeshes(readPrimitives());
    meshes.set(index, mesh);
    if (mesh.triangles.length === 0) return;
    for (const instance of readInstances(gltf, node))
      parts.add(name, mesh, compose(transform, instance));
  };
  const seen = new Set<number>();
  const visit = (index: number, parent: Transform, depth: number): void => {
    if (seen.has(index))
      throw damaged(`nodes[${index}] has two parents, or lies within itself`, at);
    seen.add(index);
    refuseOver(depth, MAX_DEPTH, 'levels of nodes', at);
    const node = gltf.item('nodes', index);
    const transform = compose(parent, readTransform(node));
    if (node.mesh !== undefined) addMesh(node, node.mesh, transform);
    for (const child of node.children) visit(child, transform, depth + 1);
  };
  for (const root of findRoots(gltf, parts)) visit(root, IDENTITY, 1);
  return 'y';
}

/** Counts from a GLB's JSON, which comes before its data. */
function survey(size: number, parts: PartList): void {
  const header = readStart(parts.file, GLB_HEADER_BYTES);
  const length = GLB_HEADER_BYTES + header.readUInt32LE(12);
  if (header.toString('latin1', 0, 4) !== 'glTF' || length > size) return;
  const json = readStart(parts.file, length).subarray(GLB_HEADER_BYTES);
  expectTriangles(new GltfFile(json, parts.file), parts);
}

export const GLTF: MeshFormat = { read: readGltf, survey };
