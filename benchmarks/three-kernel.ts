import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Matrix4,
  Quaternion,
  Ray,
  Vector3,
} from 'three';
import { MeshBVH, SAH } from 'three-mesh-bvh';
import type { RayPattern } from '../src/model/ray-pattern.js';
import { POSE_STRIDE } from '../src/raycast/caster.js';
import { cached } from '../src/raycast/js/bodies.js';
import { rayCount, rayDirections } from '../src/raycast/pattern.js';
import type { Scene } from '../src/world/scene.js';

/** three-mesh-bvh's best tree, over all of a scene's meshes as one geometry. */
const buildBvh = cached(({ objects: meshes = [] }: Scene): MeshBVH => {
  const total = (part: 'vertices' | 'triangles'): number =>
    meshes.reduce((n, mesh) => n + mesh[part].length, 0);
  const positions = new Float32Array(total('vertices'));
  const index = new Uint32Array(total('triangles'));
  let [vertex, corner] = [0, 0];
  for (const { vertices, triangles } of meshes) {
    positions.set(vertices, 3 * vertex);
    for (const number of triangles) index[corner++] = vertex + number;
    vertex += vertices.length / 3;
  }
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(index, 1));
  return new MeshBVH(geometry, { strategy: SAH });
});

/** Casts a pattern of one origin with three-mesh-bvh, asking only for each ray's first hit. */
export function threeKernel(
  scene: Scene,
  pattern: RayPattern,
): { cast(poses: Float64Array, ranges: Float32Array): void } {
  const bvh = buildBvh(scene);
  const directions = rayDirections(pattern);
  const rays = rayCount(pattern);
  const [ray, turn, matrix] = [new Ray(new Vector3()), new Quaternion(), new Matrix4()];
  return {
    cast(poses, ranges) {
      for (let at = 0, out = 0; at < poses.length; at += POSE_STRIDE) {
        ray.origin.fromArray(poses, at);
        matrix.makeRotationFromQuaternion(turn.fromArray(poses, at + 3));
        for (let i = 0; i < rays; i++) {
          ray.direction.fromArray(directions, 3 * i).applyMatrix4(matrix);
          ranges[out++] =
            bvh.raycastFirst(ray, DoubleSide, 0, pattern.rangeMax)?.distance ?? Infinity;
        }
      }
    },
  };
}
