// Meshes whose triangles are smaller than the gaps between rays.
import { describe, expect, it, onTestFinished } from 'vitest';
import { buildScene } from '../../benchmarks/scenes.js';
import { LIDARS } from '../../benchmarks/warehouse.js';
import { NoiseStream } from '../../src/math/noise.js';
import { singleRayKernel } from '../../src/raycast/baselines.js';
import { createGpuCaster } from '../../src/raycast/gpu/gpu-caster.js';
import { createNativeCaster } from '../../src/raycast/native-caster.js';
import { rayCount, tablePattern } from '../../src/raycast/pattern.js';
import { lacks } from './backends.js';
import { posesOf } from './geometry.js';
import { facesOf, wrongRays } from './reference-3d.js';

const LIMITS = { rangeMin: 0, rangeMax: 500 };
const [SPHERE, TUNNEL, TERRAIN] = ['sphere', 'tunnel', 'terrain'].map((dense) =>
  buildScene({ dense, fineness: 0.1 }),
);

async function scan(scene, pattern, poses, instructions, sweep = false) {
  const caster = await (instructions === 'gpu'
    ? createGpuCaster(scene, pattern, {})
    : createNativeCaster('embree', scene, pattern, { threads: 0, instructions }));
  onTestFinished(() => caster.dispose());
  const rays = (poses.length / (sweep ? 14 : 7)) * rayCount(pattern);
  const [ranges, normals] = [new Float32Array(rays), new Float32Array(3 * rays)];
  const [objectIds, faceIds] = [new Uint32Array(rays), new Uint32Array(rays)];
  await caster.cast(poses, ranges, { normals, objectIds, faceIds, sweep });
  return { ranges, normals, objectIds, faceIds };
}

/** From a place to each corner of a mesh, and to a point on each edge. */
function aimAtSeams({ vertices, triangles }, from, noise) {
  return Array.from(triangles).flatMap((start, corner) => {
    const end = triangles[corner - (corner % 3) + ((corner + 1) % 3)];
    const part = corner % 2 ? 0 : noise.uniform() ** 4;
    return [
      from.map((at, i) => vertices[3 * start + i] * (1 - part) + vertices[3 * end + i] * part - at),
    ];
  });
}

for (const instructions of ['avx512', 'avx2', 'portable', 'gpu']) {
  const backend = instructions === 'gpu' ? 'gpu' : 'embree';
  describe.skipIf(lacks(backend))(`dense meshes, on ${backend} (${instructions})`, () => {
    it.each([SPHERE, TUNNEL])('lets no ray out through the seams of $name', async (scene) => {
      const noise = new NoiseStream(1, 'seams');
      for (const pose of scene.courses(2).random) {
        const [x, y, z] = pose;
        const aims = aimAtSeams(scene.objects[0], [x, y, z], noise);
        // In the mesh's order rays walk together, and shuffled they are followed one by one.
        const shuffled = aims.map((_, i) => aims[(i * 7919) % aims.length]);
        for (const order of [aims, shuffled]) {
          const pattern = tablePattern({ directions: order.flat(), ...LIMITS });
          const { ranges } = await scan(scene, pattern, posesOf([{ x, y, z }]), instructions);
          expect(ranges.filter((range) => range === Infinity)).toHaveLength(0);
        }
      }
    });

    it.each([SPHERE, TUNNEL, TERRAIN])(
      "sees what Embree's single rays see in $name",
      async (scene) => {
        const poses = Float64Array.from(scene.courses(3).random.flatMap((pose) => [...pose]));
        const { ranges } = await scan(scene, LIDARS[0], poses, instructions);
        const [baseline, theirs] = [
          singleRayKernel(scene, LIDARS[0]),
          new Float32Array(ranges.length),
        ];
        baseline.cast(poses, theirs);
        baseline.dispose();
        // Only a ray that brushes an edge may differ.
        const differing = ranges.filter((range, i) => Math.abs(range - theirs[i]) > 1e-3);
        expect(differing.length / ranges.length).toBeLessThan(1e-4);
      },
    );

    it.each([false, true])('is exact, with normals and ids (sweep: %s)', async (sweep) => {
      const [start, end] = TUNNEL.courses(2).driven;
      const poses = Float64Array.of(...start, ...end);
      const scans = await scan(TUNNEL, LIDARS[0], poses, instructions, sweep);
      expect(wrongRays(facesOf(TUNNEL), LIDARS[0], poses, scans, { sweep, every: 701 })).toEqual(
        [],
      );
    });
  });
}
