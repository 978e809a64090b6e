// The addons by themselves, without the checks that createCaster makes first.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadAddon } from '../../src/raycast/addons.js';
import { KERNELS } from '../../src/raycast/kernels.js';
import { fanPattern } from '../../src/raycast/pattern.js';
import { lacks } from './backends.js';
import { posesOf } from './geometry.js';

const RAYS = 12;
const FAN = fanPattern({
  angleMin: 0,
  angleIncrement: 0.01,
  count: RAYS,
  rangeMin: 0,
  rangeMax: 9,
});
const NO_WALLS = new Float64Array();
const HERE = posesOf([{ z: 0.5 }]);
const meshOf = (vertices, triangles = [0, 1, 2]) => ({
  vertices: Float64Array.from(vertices),
  triangles: Uint32Array.from(triangles),
});
const SCREEN = meshOf([2, -5, -5, 2, 5, -5, 2, 0, 5]);
const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

for (const backend of ['planar', 'embree']) {
  describe.skipIf(lacks(backend))(`the ${backend} addon`, () => {
    const sceneOf = (...meshes) => new (loadAddon(backend).Scene)(NO_WALLS, 1, meshes);
    const kernelOf = (scene, pattern = FAN) => KERNELS[backend](scene, pattern, 'avx512');
    const rangesOf = (kernel, ...rest) => {
      const ranges = new Float32Array(RAYS);
      kernel.cast(HERE, ranges, 0, undefined, undefined, undefined, false, ...rest);
      return ranges;
    };

    it('refuses bad walls and meshes', () => {
      const { Scene } = loadAddon(backend);
      expect(() => new Scene()).toThrow(TypeError);
      expect(() => new Scene([], 1, [])).toThrow(TypeError);
      expect(() => new Scene(new Float64Array(3), 1, [])).toThrow(RangeError);
      expect(() => new Scene(new Float64Array(4).fill(NaN), 1, [])).toThrow(/finite/);
      expect(() => new Scene(NO_WALLS, NaN, [])).toThrow(/finite/);
      expect(() => new Scene(NO_WALLS, 1, SCREEN)).toThrow(TypeError);
      for (const mesh of [null, {}, { ...SCREEN, triangles: Int32Array.of(0, 1, 2) }]) {
        expect(() => sceneOf(mesh)).toThrow(TypeError);
      }
      for (const bad of [NaN, Infinity, 1e300]) {
        expect(() => sceneOf(meshOf([0, 0, 0, 1, 0, 0, 0, 1, bad]))).toThrow(/finite/);
      }
      expect(() => sceneOf(meshOf([0, 0]))).toThrow(RangeError);
      for (const vertex of [3, 0xffffffff]) {
        expect(() => sceneOf(SCREEN, meshOf(SCREEN.vertices, [0, 1, vertex]))).toThrow(/not exist/);
      }
      expect(() => sceneOf(meshOf([]))).toThrow(/not exist/);
    });

    it('finds nothing in empty meshes, or in triangles without area', () => {
      const point = meshOf([2, 0, 0.5], [0, 0, 0]);
      const line = meshOf([2, 0, -1, 2, 0, 1, 2, 0, 3]);
      for (const meshes of [[], [meshOf([], [])], [meshOf(SCREEN.vertices, [])], [point, line]]) {
        expect([...rangesOf(kernelOf(sceneOf(...meshes)))]).toEqual(Array(RAYS).fill(Infinity));
      }
    });

    it('refuses bad patterns', () => {
      const { Kernel } = loadAddon(backend);
      const [ahead, origin] = [Float64Array.of(1, 0, 0, 1, 0, 0), new Float64Array(3)];
      const bad = {
        planar: [
          [0, 0.1, 0, 9],
          [0, 0.1, 1.5, 9],
          [0, 0.1, 1e9, 9],
          [NaN, 0.1, 4, 9],
          [0, 0.1, 4, NaN],
        ],
        embree: [
          [new Float64Array(), origin, 1, 9, 0],
          [new Float64Array(3), origin, 1, 9, 0],
          [ahead, new Float64Array(9), 2, 9, 0],
          [ahead, new Float64Array(6).fill(NaN), 2, 9, 0],
          [ahead, origin, 0, 9, 0],
          [ahead, origin, 3, 9, 0],
          [ahead, origin, 2, NaN, 0],
          [ahead, origin, 2, 9, 5],
        ],
      };
      for (const args of bad[backend])
        expect(() => new Kernel(sceneOf(), ...args)).toThrow(/needs/);
      expect(() => kernelOf({})).toThrow(TypeError);
      expect(() => kernelOf(kernelOf(sceneOf()))).toThrow(TypeError);
    });

    it.each([0, 2])('refuses bad casts at once, on %i threads', (threads) => {
      const kernel = kernelOf(sceneOf(SCREEN));
      const ranges = new Float32Array(RAYS);
      const cast =
        (poses, out, ...rest) =>
        () =>
          kernel.cast(poses, out, threads, ...rest);
      expect(cast([...HERE], ranges)).toThrow(TypeError);
      expect(cast(HERE.subarray(1), ranges)).toThrow(RangeError);
      expect(cast(posesOf([{ x: NaN }]), ranges)).toThrow(/finite/);
      expect(cast(new Float64Array(7), ranges)).toThrow(/quaternion/);
      expect(cast(HERE, new Float64Array(RAYS))).toThrow(TypeError);
      expect(cast(HERE, ranges.subarray(1))).toThrow(/too short/);
      expect(cast(HERE, ranges, new Float32Array(3 * RAYS - 1))).toThrow(/too short/);
      expect(cast(HERE, ranges, undefined, new Uint32Array(RAYS - 1))).toThrow(/too short/);
      expect(cast(HERE, ranges, undefined, undefined, new Uint32Array(1))).toThrow(/too short/);
      expect(cast(HERE, ranges, undefined, undefined, undefined, true)).toThrow(/groups of 14/);
      for (const count of [-1, 0.5, NaN, 257]) {
        expect(() => kernel.cast(HERE, ranges, count)).toThrow(RangeError);
      }
    });

    it('refuses bad moving objects', () => {
      const kernel = kernelOf(sceneOf());
      const placed = (id, x, shape = 0) => Float64Array.of(id, shape, x, 0, 0, 0, 0, 0, 1);
      const { Shapes } = loadAddon(backend);
      const screen = sceneOf(SCREEN);
      const shapes = new Shapes([screen]);
      expect(() => new Shapes([{}])).toThrow(TypeError);
      expect(() => rangesOf(kernel, screen, placed(7, 1), 1)).toThrow(TypeError);
      expect(() => rangesOf(kernel, shapes, undefined, 1)).toThrow(TypeError);
      expect(() => rangesOf(kernel, shapes, placed(7, 1), 2)).toThrow(RangeError);
      expect(() => rangesOf(kernel, shapes, placed(7, NaN), 1)).toThrow(/finite/);
      expect(() => rangesOf(kernel, shapes, placed(-1, 1), 1)).toThrow(/id/);
      for (const shape of [-1, 1, NaN]) {
        expect(() => rangesOf(kernel, shapes, placed(7, 1, shape), 1)).toThrow(/no such shape/);
      }
      expect(rangesOf(kernel, shapes, placed(7, 1), 1)[0]).toBeCloseTo(3);
      screen.dispose();
      expect(rangesOf(kernel, shapes, placed(7, 2), 1)[0]).toBeCloseTo(4);
    });

    it('throws on use after dispose, but finishes what is under way', async () => {
      const scene = sceneOf(SCREEN);
      const built = scene.build();
      const kernel = kernelOf(scene);
      const ranges = new Float32Array(500 * RAYS);
      const cast = kernel.cast(posesOf(Array(500).fill({ z: 0.5 })), ranges, 3);
      for (const thing of [scene, kernel, scene, kernel]) thing.dispose();
      expect(() => kernelOf(scene)).toThrow(/disposed/);
      expect(() => scene.build()).toThrow(/disposed/);
      expect(() => rangesOf(kernel)).toThrow(/disposed/);
      await Promise.all([built, cast]);
      expect(ranges[499 * RAYS]).toBeCloseTo(2);
    });

    it('rejects a cast whose buffer is transferred away, and casts on', async () => {
      const kernel = kernelOf(sceneOf(SCREEN));
      const [poses, lost, kept] = [HERE.slice(), new Float32Array(RAYS), new Float32Array(RAYS)];
      const casts = [kernel.cast(poses, lost, 2), kernel.cast(poses, kept, 2)];
      [poses, lost].forEach(detach);
      await expect(casts[0]).rejects.toThrow(/too short/);
      await casts[1];
      expect(kept[0]).toBeCloseTo(2);
      await kernel.cast(new Float64Array(), new Float32Array(), 2);
    });

    it('gives no NaN or negative range among triangles of any size and place', () => {
      const coordinate = fc.oneof(
        fc.constantFrom(0, 0.5, 1, -1, 1e-40, 1e9, -1e9),
        fc.double({ min: -9, max: 9, noNaN: true }),
      );
      const vertices = fc.array(coordinate, { minLength: 30, maxLength: 30 });
      const triangles = fc.array(fc.tuple(fc.nat(9), fc.nat(9), fc.nat(9)), {
        maxLength: 80,
        size: 'max',
      });
      const check = (points, corners, sweep) => {
        const kernel = kernelOf(sceneOf(meshOf(points, corners.flat())));
        const [ranges, normals] = [new Float32Array(2 * RAYS), new Float32Array(6 * RAYS)];
        const poses = posesOf([{ z: 0.5 }, { x: points[0], y: points[1], z: points[2] }]);
        kernel.cast(poses, ranges, 0, normals, new Uint32Array(2 * RAYS), undefined, sweep);
        expect(
          ranges.every(
            (range, i) => range >= 0 && Number.isNaN(normals[3 * i]) === (range === Infinity),
          ),
        ).toBe(true);
      };
      fc.assert(fc.property(vertices, triangles, fc.boolean(), check), { seed: 1, numRuns: 200 });
    });
  });
}
