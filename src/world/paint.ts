// Giving meshes their materials.
import type { Paint, SurfaceMaterial } from '../model/appearance.js';
import type { Mesh } from '../model/shapes.js';

/** Lays a whole texture on each side of a mesh's box: upright, and unmirrored from outside. */
function projectUvs({ vertices, triangles }: Mesh): Float32Array {
  const [min, max] = [Infinity, -Infinity].map((far) => [far, far, far]);
  vertices.forEach((value, i) => {
    min[i % 3] = Math.min(min[i % 3], value);
    max[i % 3] = Math.max(max[i % 3], value);
  });
  const uvs = new Float32Array(2 * triangles.length);
  const at = (corner: number, axis: number): number => vertices[3 * triangles[corner] + (axis % 3)];
  const share = (corner: number, axis: number): number =>
    (at(corner, axis) - min[axis]) / (max[axis] - min[axis] || 1);
  for (let first = 0; first < triangles.length; first += 3) {
    const edge = (corner: number, axis: number): number =>
      at(first + corner, axis) - at(first, axis);
    const normal = [0, 1, 2].map(
      (axis) => edge(1, axis + 1) * edge(2, axis + 2) - edge(1, axis + 2) * edge(2, axis + 1),
    );
    const facing = normal.map(Math.abs).indexOf(Math.max(...normal.map(Math.abs)));
    const [across, up] = facing === 0 ? [1, 2] : [0, facing === 1 ? 2 : 1];
    const isReversed = normal[facing] > 0 === (facing === 1);
    for (let corner = first; corner < first + 3; corner++) {
      uvs[2 * corner] = isReversed ? 1 - share(corner, across) : share(corner, across);
      uvs[2 * corner + 1] = 1 - share(corner, up);
    }
  }
  return uvs;
}

/** The mesh with these changes to each material. A colour or a texture replaces both of its own. */
export function repaint<Painted extends Mesh>(mesh: Painted, changes: SurfaceMaterial): Painted {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  if (given.length === 0) return mesh;
  const { colour, texture } = changes;
  const { materials = [{}], faces, uvs = texture && projectUvs(mesh) } = mesh.paint ?? {};
  const changed = { ...((colour ?? texture) && { colour, texture }), ...Object.fromEntries(given) };
  return {
    ...mesh,
    paint: { materials: materials.map((material) => ({ ...material, ...changed })), faces, uvs },
  };
}

/** The paint of these meshes' triangles, one mesh after another. */
export function mergePaint(meshes: readonly Mesh[]): Paint | undefined {
  if (!meshes.some(({ paint }) => paint)) return undefined;
  const count = meshes.reduce((sum, { triangles }) => sum + triangles.length / 3, 0);
  const materials: SurfaceMaterial[] = [];
  const faces = new Uint32Array(count);
  const uvs = meshes.some(({ paint }) => paint?.uvs) ? new Float32Array(6 * count) : undefined;
  let face = 0;
  for (const { triangles, paint } of meshes) {
    if (paint?.uvs) uvs?.set(paint.uvs, 6 * face);
    for (let i = 0; i < triangles.length / 3; i++)
      faces[face++] = materials.length + (paint?.faces?.[i] ?? 0);
    for (const material of paint?.materials ?? [{}]) materials.push(material);
  }
  return { materials, faces, uvs };
}
