import { mat4 } from 'gl-matrix';
import { IDENTITY, type Transform } from '../math/transform.js';
import type { Paint } from '../model/appearance.js';
import { mergePaint } from './paint.js';
import { hashPoint } from './point-hash.js';
import type { Mesh } from '../model/shapes.js';

export function countTriangles(meshes: readonly Mesh[]): number {
  return meshes.reduce((sum, { triangles }) => sum + triangles.length / 3, 0);
}

/** The same triangles in the same order, with one vertex for each place that they use. */
export function weld({ vertices, triangles }: Mesh): Mesh {
  const most = Math.min(vertices.length / 3, triangles.length);
  const kept = new (vertices instanceof Float32Array ? Float32Array : Float64Array)(3 * most);
  /** An open hash table of vertex numbers, plus 1. */
  const slots = new Uint32Array(2 ** Math.ceil(Math.log2(1.5 * most + 1)));
  const renumbered = new Uint32Array(triangles.length);
  /** The new number of each old vertex that has been met, plus 1. */
  const known = new Uint32Array(vertices.length / 3);
  let count = 0;
  for (let corner = 0; corner < triangles.length; corner++) {
    const vertex = triangles[corner];
    if (known[vertex] !== 0) {
      renumbered[corner] = known[vertex] - 1;
      continue;
    }
    const from = 3 * vertex;
    const x = vertices[from];
    const y = vertices[from + 1];
    const z = vertices[from + 2];
    let slot = hashPoint(x, y, z) & (slots.length - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const at = 3 * (slots[slot] - 1);
      if (
        Object.is(kept[at], x + 0) &&
        Object.is(kept[at + 1], y + 0) &&
        Object.is(kept[at + 2], z + 0)
      )
        break;
    }
    if (slots[slot] === 0) {
      kept[3 * count] = x + 0;
      kept[3 * count + 1] = y + 0;
      kept[3 * count + 2] = z + 0;
      slots[slot] = ++count;
    }
    known[vertex] = slots[slot];
    renumbered[corner] = slots[slot] - 1;
  }
  return { vertices: kept.slice(0, 3 * count), triangles: renumbered };
}

export function withPaint({ vertices, triangles }: Mesh, paint: Paint | undefined): Mesh {
  return paint ? { vertices, triangles, paint } : { vertices, triangles };
}

export function mergeMeshes(meshes: readonly Mesh[]): Mesh {
  if (meshes.length === 1) return withPaint(meshes[0], meshes[0].paint);
  const vertices = new Float64Array(meshes.reduce((sum, mesh) => sum + mesh.vertices.length, 0));
  const triangles = new Uint32Array(3 * countTriangles(meshes));
  let [first, corner] = [0, 0];
  for (const mesh of meshes) {
    vertices.set(mesh.vertices, 3 * first);
    for (let i = 0; i < mesh.triangles.length; i++) triangles[corner++] = first + mesh.triangles[i];
    first += mesh.vertices.length / 3;
  }
  return withPaint({ vertices, triangles }, mergePaint(meshes));
}

/** Faces that looked outwards still do after a mirroring. */
export function transformMesh(
  { vertices, triangles, paint }: Mesh,
  { matrix: m }: Transform,
): Mesh {
  if (mat4.exactEquals(m, IDENTITY.matrix)) return withPaint({ vertices, triangles }, paint);
  const moved = new Float64Array(vertices.length);
  for (let i = 0; i < vertices.length; i += 3) {
    for (let axis = 0; axis < 3; axis++) {
      moved[i + axis] =
        m[axis] * vertices[i] +
        m[4 + axis] * vertices[i + 1] +
        m[8 + axis] * vertices[i + 2] +
        m[12 + axis];
    }
  }
  if (!(mat4.determinant(m) < 0)) return withPaint({ vertices: moved, triangles }, paint);
  const swap = [0, 1, -1];
  const uvs = paint?.uvs?.map((_, i, all) => all[i + 2 * swap[(i >> 1) % 3]]);
  return withPaint(
    { vertices: moved, triangles: triangles.map((_, i) => triangles[i + swap[i % 3]]) },
    paint && { ...paint, uvs },
  );
}
