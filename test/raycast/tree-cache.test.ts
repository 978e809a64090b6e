import * as fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { sphere } from '../../benchmarks/dense-scenes.js';
import { homePath } from '../../src/core/paths.js';
import { createCaster } from '../../src/raycast/create-caster.js';
import { fanPattern } from '../../src/raycast/pattern.js';
import { scratchFolder } from '../support/files.js';
import { lacks } from './backends.js';
import { posesOf } from './geometry.js';

const FAN = fanPattern({ angleMin: 0, angleIncrement: 0.1, count: 60, rangeMin: 0, rangeMax: 99 });
const SPHERE = sphere(0.45);
const LONG_AGO = new Date(1e12);
let folder;

const files = () =>
  (fs.existsSync(folder) ? fs.readdirSync(folder) : []).map((name) => join(folder, name));

beforeEach(() => {
  const home = scratchFolder();
  fs.symlinkSync(homePath('addons'), join(home, 'addons'));
  vi.stubEnv('RAYROVER_HOME', home);
  folder = join(home, 'trees');
});
afterEach(() => vi.unstubAllEnvs());

for (const backend of ['planar', 'embree']) {
  /** Casts in a new copy of the sphere, and checks the ranges. */
  async function expectRadius(radius, options = {}) {
    const [mesh] = SPHERE.objects;
    const objects = [{ ...mesh, vertices: mesh.vertices.map((value) => (value * radius) / 10) }];
    const caster = await createCaster({ ...SPHERE, objects }, FAN, {
      backend,
      level: true,
      ...options,
    });
    const ranges = new Float32Array(FAN.columns);
    await caster.cast(posesOf([{ z: 0.01 }]), ranges);
    await caster.dispose();
    expect(ranges.every((range) => Math.abs(range - radius) < 0.01)).toBe(true);
  }

  describe.skipIf(lacks(backend))(`the cache of trees, on ${backend}`, () => {
    it('serves the same content again, and rebuilds a file that is damaged or stale', async () => {
      await expectRadius(10);
      const [file] = files();
      const whole = fs.readFileSync(file);
      // Under this limit nothing is written, so only a read can mark the file as used.
      vi.stubEnv('RAYROVER_TREE_CACHE_MB', '1');
      fs.utimesSync(file, LONG_AGO, LONG_AGO);
      fs.linkSync(file, `${file}.link`);
      await expectRadius(10);
      fs.renameSync(`${file}.link`, file);
      expect(fs.statSync(file).mtimeMs).toBeGreaterThan(LONG_AGO.getTime());

      vi.stubEnv('RAYROVER_TREE_CACHE_MB', undefined);
      await expectRadius(12);
      const other = fs.readFileSync(files().find((one) => one !== file));
      const flipped = (at) => Buffer.from(whole).fill(whole[at] ^ 0x40, at, at + 1);
      const cut = whole.subarray(0, whole.length >> 1);
      for (const bad of [other, cut, flipped(0), flipped(28), flipped(whole.length >> 1)]) {
        fs.writeFileSync(file, bad);
        await expectRadius(10);
        expect(fs.readFileSync(file).equals(whole)).toBe(true);
      }
    });

    it('keeps the latest trees that fit its limit', async () => {
      vi.stubEnv('RAYROVER_TREE_CACHE_MB', '18');
      await expectRadius(10);
      const [first] = files();
      fs.utimesSync(first, LONG_AGO, LONG_AGO);
      await expectRadius(11);
      await expectRadius(12);
      expect(files()).toHaveLength(2);
      expect(files()).not.toContain(first);
    });

    it('writes nothing when it is off or too small, and casts where it cannot write', async () => {
      await expectRadius(10, { cacheTree: false });
      vi.stubEnv('RAYROVER_TREE_CACHE_MB', '1');
      await expectRadius(10);
      expect(files()).toEqual([]);
      fs.rmdirSync(folder);
      fs.writeFileSync(folder, '');
      await expectRadius(10);
      vi.stubEnv('RAYROVER_TREE_CACHE_MB', '2 GB');
      await expect(expectRadius(10)).rejects.toThrow(/whole number of megabytes/);
    });
  });
}
