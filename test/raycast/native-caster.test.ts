import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { IcosahedronGeometry } from 'three';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { courses, LIDARS, warehouse } from '../../benchmarks/warehouse.js';
import { NoiseStream } from '../../src/math/noise.js';
import { packagePath } from '../../src/core/paths.js';
import { loadAddon } from '../../src/raycast/addons.js';
import { packetKernel, singleRayKernel } from '../../src/raycast/baselines.js';
import { MovingObjects } from '../../src/raycast/moving-objects.js';
import { createNativeCaster } from '../../src/raycast/native-caster.js';
import { fanPattern, rayCount, tablePattern } from '../../src/raycast/pattern.js';
import { lacks } from './backends.js';
import { posesOf, sceneOf, TURN } from './geometry.js';

const LIMITS = { rangeMin: 0, rangeMax: 500 };
const FAN = fanPattern({ angleMin: 0, angleIncrement: TURN / 1000, count: 1000, ...LIMITS });
const HALL = warehouse({ name: 'small', rows: 1, bays: 2, fine: true });

async function open(...args) {
  const caster = await createNativeCaster(...args);
  onTestFinished(() => caster.dispose());
  return caster;
}

async function scan(caster, poses, rays) {
  const all = (poses.length / 7) * rays;
  const [ranges, normals] = [new Float32Array(all), new Float32Array(3 * all)];
  const [objectIds, faceIds] = [new Uint32Array(all), new Uint32Array(all)];
  await caster.cast(poses, ranges, { normals, objectIds, faceIds });
  return {
    ranges,
    bytes: Buffer.concat(
      [ranges, normals, objectIds, faceIds].map(({ buffer }) => Buffer.from(buffer)),
    ),
  };
}

/** A closed ball of 1,620 triangles, stretched along each axis. */
function ball(radii) {
  const { array, count } = new IcosahedronGeometry(1, 8).getAttribute('position');
  // Rounding makes the copies of each vertex equal.
  const vertices = Float32Array.from(
    array,
    (value, i) => (Math.round(value * 1e5) / 1e5) * radii[i % 3],
  );
  return { name: 'ball', vertices, triangles: Uint32Array.from(Array(count).keys()) };
}

describe.skipIf(lacks('embree'))('tiles', () => {
  it.each([[[5, 5, 5]], [[200, 3, 0.5]], [[0.01, 0.02, 0.01]]])(
    'let no ray out through the corners and edges of a ball of radii %j',
    async (radii) => {
      const noise = new NoiseStream(1, 'corners');
      const mesh = ball(radii);
      const scene = { ...sceneOf([]), objects: [mesh] };
      await open('embree', scene, FAN);
      for (let place = 0; place < 6; place++) {
        const [x, y, z] = radii.map((radius) => Math.fround(noise.symmetric(0.5 * radius)));
        const directions = [];
        const distances = [];
        for (let corner = 0; corner < mesh.triangles.length; corner++) {
          const next = corner - (corner % 3) + ((corner + 1) % 3);
          // Eight rays close together make one narrow packet: four at a corner, four along an edge.
          for (const part of [0, 0, 0, 0, 1e-5, 1e-3, 0.3, 0.5]) {
            const aim = [x, y, z].map((from, i) => {
              const [a, b] = [mesh.vertices[3 * corner + i], mesh.vertices[3 * next + i]];
              return (a + part * (b - a) - from) * (1 + noise.symmetric(2e-7));
            });
            directions.push(...aim);
            distances.push(Math.hypot(...aim));
          }
        }
        const caster = await open('embree', scene, tablePattern({ directions, ...LIMITS }));
        const { ranges } = await scan(caster, posesOf([{ x, y, z }]), distances.length);
        expect(ranges.filter((range) => range === Infinity)).toHaveLength(0);
        expect(ranges.filter((range, i) => Math.abs(range / distances[i] - 1) > 1e-4)).toHaveLength(
          0,
        );
      }
    },
  );

  it.each(LIDARS)(
    "see what Embree's single rays and packets see, in $rows rows",
    async (pattern) => {
      const poses = Float64Array.from(courses(HALL, 4).random.flatMap((pose) => [...pose]));
      const { ranges } = await scan(await open('embree', HALL, pattern), poses, rayCount(pattern));
      const baselines = [singleRayKernel(HALL, pattern), packetKernel(HALL, pattern)];
      for (const other of [
        ...baselines,
        await open('embree', HALL, pattern, { instructions: 'portable' }),
      ]) {
        const theirs = (await scan(other, poses, rayCount(pattern))).ranges;
        // Only a ray that brushes an edge may differ.
        const differing = ranges.filter((range, i) => !(Math.abs(range - theirs[i]) < 1e-3));
        expect(differing.length / ranges.length).toBeLessThan(1e-4);
      }
      for (const baseline of baselines) baseline.dispose();
    },
  );
});

describe.skipIf(lacks('planar'))('cross-sections', () => {
  // A height gets its tree after 64 scans.
  it('give the same bytes cut afresh, from their tree, and without AVX2', async () => {
    const caster = await open('planar', HALL, FAN, { threads: 0 });
    const portable = await open('planar', HALL, FAN, { threads: 0, instructions: 'portable' });
    for (const [i, pose] of courses(HALL, 8).random.entries()) {
      pose[2] = 0.05 + 0.25 * i;
      const { ranges, bytes } = await scan(caster, pose, 1000);
      expect(ranges.every(Number.isFinite)).toBe(true);
      for (let again = 0; again < 70; again++) {
        expect((await scan(again % 2 ? caster : portable, pose, 1000)).bytes.equals(bytes)).toBe(
          true,
        );
      }
    }
  });
});

/** Runs code in a new process, with `caster`, `poses` and `ranges` ready for a long cast. */
async function runAlone(backend, code, around = (script) => script) {
  const module = (name) =>
    JSON.stringify(pathToFileURL(packagePath(`dist/src/raycast/${name}.js`)));
  const script = `(async () => {
    const { createNativeCaster } = await import(${module('native-caster')});
    const scene = { walls: Float64Array.of(2, -9, 2, 9), wallHeight: 1 };
    const caster = await createNativeCaster('${backend}', scene, ${JSON.stringify(FAN)}, { threads: 2 });
    const poses = new Float64Array(7 * 5000).map((_, i) => Number(i % 7 === 6));
    const ranges = new Float32Array(5e6);
    ${code}
  })()`;
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', around(script)], {
    timeout: 50_000,
  });
  return stdout.trim();
}

for (const backend of ['planar', 'embree']) {
  describe.skipIf(lacks(backend))(`the ${backend} caster`, () => {
    it('casts a small scan inline, and a large one or a batch on other threads', async () => {
      const scene = sceneOf([[2, -9, 2, 9]]);
      const ranges = new Float32Array(200_000);
      const small = await open(backend, scene, FAN);
      const large = await open(backend, scene, fanPattern({ ...FAN, count: 200_000 }));
      expect(small.cast(posesOf([{}]), ranges)).toBeUndefined();
      await expect(small.cast(posesOf(Array(200).fill({})), ranges)).resolves.toBeUndefined();
      const cast = large.cast(posesOf([{ x: -1 }]), ranges);
      expect(cast).toBeInstanceOf(Promise);
      await large.dispose();
      expect(ranges[199_000]).toBeCloseTo(3);
    });

    it('builds a shared mesh once, and the fixed scene never again', async () => {
      const moving = new MovingObjects();
      const caster = await open(backend, sceneOf([]), FAN, { moving });
      const addon = loadAddon(backend);
      const { Scene } = addon;
      const built = vi.spyOn(addon, 'Scene').mockImplementation(function (...args) {
        return new Scene(...args);
      });
      onTestFinished(() => built.mockRestore());
      const mesh = ball([1, 1, 1]);
      for (const x of [9, 6, 3]) {
        const id = moving.add(mesh, posesOf([{ x, z: 0.5 }]));
        expect((await scan(caster, posesOf([{ z: 0.5 }]), 1000)).ranges[0]).toBeCloseTo(x - 1, 1);
        if (x === 6) moving.remove(id);
      }
      expect(built).toHaveBeenCalledTimes(1);
    });

    it('keeps a process alive for a cast, and no longer', async () => {
      const code =
        'caster.cast(poses, ranges).then(() => console.log(ranges[4_999_000].toFixed(2)));';
      expect(await runAlone(backend, code)).toBe('2.00');
    });

    it('lets a process exit during a cast', async () => {
      const code = `for (let i = 0; i < 4; i++) caster.cast(poses, ranges);
        setTimeout(() => process.stdout.write('leaving', () => process.exit(0)), 2);`;
      expect(await runAlone(backend, code)).toBe('leaving');
    });

    it('lets a worker thread be terminated during a cast', async () => {
      const code = `for (let i = 0; i < 4; i++) caster.cast(poses, ranges);
        require('node:worker_threads').parentPort.postMessage('casting');`;
      const around = (script) => `
        const worker = new (require('node:worker_threads').Worker)(${JSON.stringify(script)}, { eval: true });
        worker.on('message', () => worker.terminate().then(() => console.log('ended')));`;
      expect(await runAlone(backend, code, around)).toBe('ended');
    });
  });
}
