import { describe, expect, it, vi } from 'vitest';
import { generatedScenes, levelScans, SCANNERS } from '../../benchmarks/level-scans.js';
import { drivenPoses, randomPoses } from '../../benchmarks/poses.js';
import { race } from '../../benchmarks/race.js';
import { packetKernel } from '../../src/raycast/baselines.js';
import { createCaster } from '../../src/raycast/create-caster.js';
import { cellAt, countCells, FREE } from '../../src/world/grid.js';
import { lacks } from '../raycast/backends.js';
import { rayrover } from '../support/cli.js';

/** Occupied cells and walls in Nav2's maps of the same names. */
const REAL = { depot: [5947, 3868], warehouse: [30_951, 7586] };

describe.each(generatedScenes())('the generated $name', (scene) => {
  it('has the cells and walls of the real one, within a tenth', () => {
    const [occupied, walls] = REAL[scene.name];
    expect(Math.abs(countCells(scene.grid).occupied / occupied - 1)).toBeLessThan(0.1);
    expect(Math.abs(scene.walls.length / 4 / walls - 1)).toBeLessThan(0.1);
  });

  it('is driven through at 1 m/s, in free cells', () => {
    const poses = drivenPoses(scene.grid, 100);
    for (const [i, [x, y]] of poses.slice(1).entries()) {
      expect(Math.hypot(x - poses[i][0], y - poses[i][1])).toBeCloseTo(0.1);
      expect(cellAt(scene.grid, x, y)).toBe(FREE);
    }
  });

  it.skipIf(lacks('planar') || lacks('embree'))(
    'gives every contender the same ranges',
    async () => {
      const poses = [...drivenPoses(scene.grid, 100), ...randomPoses(scene.grid, 100)];
      for (const pattern of SCANNERS) {
        const scans = {};
        for (const backend of ['packets', 'embree', 'planar', 'js']) {
          const caster =
            backend === 'packets'
              ? packetKernel(scene, pattern)
              : await createCaster(scene, pattern, { backend, threads: 0, level: true });
          scans[backend] = new Float32Array(poses.length * pattern.columns);
          caster.cast(Float64Array.from(poses.flatMap((pose) => [...pose])), scans[backend]);
          await caster.dispose();
        }
        for (const ranges of [scans.embree, scans.planar, scans.js]) {
          // Only a beam that brushes an edge may differ.
          const differing = ranges.filter((range, i) => Math.abs(range - scans.packets[i]) > 1e-3);
          expect(differing.length / ranges.length).toBeLessThan(1e-4);
          expect(ranges.filter(Number.isFinite).length / ranges.length).toBeGreaterThan(0.5);
        }
      }
    },
  );
});

it('counts each lap of a race at its quickest', () => {
  let clock = 0;
  const now = vi.spyOn(performance, 'now').mockImplementation(() => clock);
  const taking =
    (...times) =>
    () =>
      (clock += times.shift());
  const seconds = race([taking(10, 900, 700, 20), taking(1, 2, 3, 4)], 2, 2);
  now.mockRestore();
  expect(seconds).toEqual([0.03, 0.003]);
});

describe('rayrover bench', () => {
  it.skipIf(lacks('planar') || lacks('embree'))('reports the worst ratio of its rows', async () => {
    const { ratios, json } = await levelScans({ maps: [], progress() {} }, 1);
    const times = json.level_scans.rows.map((row) => row.seconds_per_scan);
    const worst = (backend) => Math.min(...times.map((time) => time.packets / time[backend]));
    expect(times).toHaveLength(8);
    expect(ratios.planar_vs_embree_packets).toBe(worst('planar'));
    expect(ratios.js_planar_vs_embree_packets).toBe(worst('js'));
  });

  it('prints one JSON value', async () => {
    const { status, stdout } = await rayrover([
      'bench',
      '--quick',
      '--json',
      '--only=ld19_decoding',
    ]);
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ version: 1, ld19_decoding: expect.any(Object) });
  });

  it.each(['no-such-map.yaml', 'rooms'])('refuses --map %s before it starts', async (map) => {
    const { status, stdout, stderr } = await rayrover(['bench', '--map', map]);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toContain(map);
  });
});
