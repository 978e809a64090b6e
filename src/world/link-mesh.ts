import { transformFromPose } from '../math/transform.js';
import type { Link, LinkShape } from '../model/links.js';
import { countTriangles, mergeMeshes, transformMesh } from './mesh.js';
import { boxMesh, capsuleMesh, cylinderMesh, sphereMesh } from './primitives.js';
import type { Mesh } from '../model/shapes.js';

function centredMesh(shape: LinkShape): Mesh | undefined {
  if (shape.type === 'mesh') return shape.mesh;
  if (shape.type === 'box') return boxMesh(...shape.size);
  if (shape.type === 'sphere') return sphereMesh(shape.radius);
  return (shape.type === 'capsule' ? capsuleMesh : cylinderMesh)(shape.radius, shape.length);
}

/** In its link's frame. Undefined for a mesh that has not been read. */
export function placedMesh(shape: LinkShape): Mesh | undefined {
  const mesh = centredMesh(shape);
  return mesh && shape.origin ? transformMesh(mesh, transformFromPose(shape.origin)) : mesh;
}

/** Triangles. A link with more is seen as its collision shapes. */
const MAX_VISUAL = 50_000;

const meshes = new WeakMap<Link, Mesh | undefined>();

/** What is seen of a link: its visuals, or else its collision shapes. */
export function linkMesh(link: Link): Mesh | undefined {
  if (!meshes.has(link)) {
    const { visuals = [], collisions = [], hidden } = link;
    const parts = [visuals.map(({ shape }) => shape), collisions]
      .map((shapes) => shapes.flatMap((shape) => placedMesh(shape) ?? []))
      .find((listed, i) => listed.length > 0 && (i > 0 || countTriangles(listed) <= MAX_VISUAL));
    meshes.set(link, parts && !hidden ? mergeMeshes(parts) : undefined);
  }
  return meshes.get(link);
}
