import { readdirSync } from 'node:fs';
import { DOMParser } from '@xmldom/xmldom';
import { describe, expect, it } from 'vitest';
import { batches } from '../../benchmarks/batches.js';
import { drawChart } from '../../benchmarks/chart.js';
import { LEAGUES } from '../../benchmarks/leagues.js';
import { scans3d } from '../../benchmarks/scans-3d.js';
import { buildScene, SCENES, triangleCount } from '../../benchmarks/scenes.js';
import { courses, LIDARS, warehouse, WAREHOUSES } from '../../benchmarks/warehouse.js';
import { createCaster } from '../../src/raycast/create-caster.js';
import { rayCount } from '../../src/raycast/pattern.js';
import { lacks } from '../raycast/backends.js';
import { rayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';

const TINY = { name: 'tiny', rows: 1, bays: 1, fine: false };

it('generates warehouses of 0.1 and 1 million triangles, within a tenth', () => {
  const [small, large] = WAREHOUSES.map((plan) => warehouse(plan).triangles);
  expect(Math.abs(small / 1e5 - 1)).toBeLessThan(0.1);
  expect(Math.abs(large / 1e6 - 1)).toBeLessThan(0.1);
});

it('generates dense scenes of 1, 2 and 10 million triangles, and poses in the open', async () => {
  const scenes = SCENES.filter(({ dense }) => dense).map((plan) =>
    buildScene({ ...plan, fineness: 0.1 }),
  );
  expect(scenes.map((scene) => 100 * triangleCount(scene))).toEqual([1e6, 2e6, 1e7]);
  for (const scene of scenes) {
    const caster = await createCaster(scene, LIDARS[0], { threads: 0 });
    const ranges = new Float32Array(rayCount(LIDARS[0]));
    for (const pose of Object.values(scene.courses(12)).flat()) {
      caster.cast(pose, ranges);
      expect(ranges.every((range) => range > 0.5)).toBe(true);
      expect(ranges.filter(Number.isFinite).length).toBeGreaterThan(0.6 * ranges.length);
    }
  }
});

it.skipIf(lacks('embree'))('times batches of each size on one thread and on all', async () => {
  const { json } = await batches({ quick: true, progress() {} }, [TINY], [1, 2]);
  expect(json.batches.rows.map(({ scans }) => scans)).toEqual([1, 2]);
  for (const { rays_per_second: speed } of json.batches.rows)
    expect(Math.min(speed.one_thread, speed.auto)).toBeGreaterThan(0);
});

it('drives at 1 m/s, and scans only from open space inside the hall', async () => {
  const scene = warehouse(WAREHOUSES[0]);
  const { driven, random } = courses(scene, 20);
  for (const [i, [x, y]] of driven.slice(1, 10).entries()) {
    expect(Math.hypot(x - driven[i][0], y - driven[i][1])).toBeCloseTo(0.1);
  }
  const caster = await createCaster(scene, LIDARS[0], { backend: 'js', threads: 0 });
  const ranges = new Float32Array(rayCount(LIDARS[0]));
  for (const pose of [...driven, ...random]) {
    caster.cast(pose, ranges);
    expect(ranges.every((range) => range > 0.1 && range < 50)).toBe(true);
  }
});

for (const { backend, baselines, load } of LEAGUES) {
  it.skipIf(lacks(backend)).each(Object.keys(baselines))(
    `gets the ranges of ${backend} from %s`,
    async (name) => {
      const scene = warehouse({ ...TINY, fine: true });
      const { driven, random } = courses(scene, 2);
      const poses = Float64Array.of(...driven[0], ...driven[1], ...random[0]);
      for (const pattern of LIDARS) {
        const casters = [
          await createCaster(scene, pattern, { backend, threads: 0 }),
          (await load(name))(scene, pattern),
        ];
        const [ours, theirs] = casters.map((caster) => {
          const ranges = new Float32Array(3 * rayCount(pattern));
          caster.cast(poses, ranges);
          return ranges;
        });
        await Promise.all(casters.map((caster) => caster.dispose?.()));
        // Only a ray that brushes an edge may differ.
        const differing = ours.filter((range, i) => !(Math.abs(range - theirs[i]) < 1e-3));
        expect(differing.length / ours.length).toBeLessThan(1e-4);
      }
    },
  );
}

it.skipIf(lacks('embree'))(
  'reports the worst ratios of its rows, builds, and a chart',
  async () => {
    const { ratios, json, text, chart } = await scans3d({ quick: true, progress() {} }, [TINY]);
    const { rows, builds } = json.scans_3d;
    const worst = (slow, fast) =>
      Math.min(...rows.map(({ seconds_per_scan: time }) => time[slow] / time[fast] || Infinity));
    expect(rows).toHaveLength(8);
    expect(ratios).toEqual({
      embree_vs_single_rays: worst('single_rays', 'embree'),
      js_vs_three_mesh_bvh: worst('three_mesh_bvh', 'js'),
      two_threads_vs_one: worst('one_thread', 'two_threads'),
    });
    expect(Object.values(ratios).every(Number.isFinite)).toBe(true);
    expect(builds.map((build) => build.contender)).toEqual([
      'single_rays',
      'embree',
      'three_mesh_bvh',
      'js',
    ]);
    expect(text).toMatch(new RegExp(`worst.* ${ratios.js_vs_three_mesh_bvh.toFixed(2)} `));

    const svg = new DOMParser().parseFromString(drawChart(chart, 'R&D <cpu>'), 'image/svg+xml');
    expect(svg.getElementsByTagName('text')[1].textContent).toContain('R&D <cpu>');
    // After the background and the first panel's legend come the bars of the first row.
    const [single, , ours] = [...svg.getElementsByTagName('rect')]
      .slice(4)
      .map((bar) => bar.getAttribute('width'));
    const { single_rays, embree } = rows[0].seconds_per_scan;
    expect(ours / single / (single_rays / embree)).toBeCloseTo(1, 1);
  },
);

describe('rayrover bench --svg', () => {
  it.each([
    [['missing/chart.svg'], 'folder'],
    [['chart.png'], '.svg'],
    [['chart.svg', '--only', 'level_scans'], 'scans_3d'],
  ])('refuses %j before it starts', async (args, fix) => {
    const cwd = scratchFolder();
    const { status, stdout, stderr } = await rayrover(['bench', '--svg', ...args], { cwd });
    expect({ status, stdout, files: readdirSync(cwd) }).toEqual({
      status: 2,
      stdout: '',
      files: [],
    });
    expect(stderr).toContain(fix);
  });
});
