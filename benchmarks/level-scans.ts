import { basename } from 'node:path';
import { Failure } from '../src/core/errors.js';
import { findAddon } from '../src/raycast/addons.js';
import { packetKernel } from '../src/raycast/baselines.js';
import type { Caster } from '../src/raycast/caster.js';
import { createCaster } from '../src/raycast/create-caster.js';
import { fanPattern } from '../src/raycast/pattern.js';
import { type RayPattern } from '../src/model/ray-pattern.js';
import type { OccupancyGrid } from '../src/world/grid.js';
import { traceWalls } from '../src/world/trace-walls.js';
import { type Scene, WALL_HEIGHT } from '../src/world/scene.js';
import { depotMap, warehouseMap } from './maps.js';
import { drivenPoses, randomPoses } from './poses.js';
import { type Contender, race } from './race.js';
import { type BenchOptions, formatTable, type SectionResult } from './section.js';

const SCANS = 1000;
const SCANS_PER_LAP = 10;
/** The backends, and the baseline: Embree's own coherent packets. */
const CONTENDERS = ['planar', 'embree', 'js', 'packets'] as const;
type Name = (typeof CONTENDERS)[number];

function scanner(count: number, degrees: number, rangeMax: number): RayPattern {
  const span = (degrees * Math.PI) / 180;
  const angles = { angleMin: -span / 2, angleIncrement: span / count };
  return fanPattern({ ...angles, count, rangeMin: 0.02, rangeMax });
}

export const SCANNERS = [scanner(456, 360, 12), scanner(1080, 270, 30)];

export interface BenchScene extends Scene {
  readonly name: string;
  readonly grid: OccupancyGrid;
}

export function generatedScenes(): BenchScene[] {
  return Object.entries({ depot: depotMap(), warehouse: warehouseMap() }).map(([name, grid]) => {
    return { name, grid, walls: traceWalls(grid), wallHeight: WALL_HEIGHT };
  });
}

interface Row {
  readonly scene: string;
  readonly walls: number;
  readonly beams: number;
  readonly poses: string;
  readonly seconds_per_scan: Partial<Record<Name, number>>;
}

/** One scan per call, into one buffer that is read after each, as a sensor does it. */
function makeContender(
  caster: Pick<Caster, 'cast'>,
  beams: number,
  poses: Float64Array[],
): Contender {
  const ranges = new Float32Array(beams);
  const total = new Float64Array(1);
  return (lap) => {
    for (let scan = lap * SCANS_PER_LAP; scan < (lap + 1) * SCANS_PER_LAP; scan++) {
      void caster.cast(poses[scan], ranges);
      for (let beam = scan % 16; beam < beams; beam += 16) total[0] += Math.min(ranges[beam], 100);
    }
  };
}

async function measure(scene: BenchScene, backends: Name[], rounds: number): Promise<Row[]> {
  const rows: Row[] = [];
  const courses = {
    driven: drivenPoses(scene.grid, SCANS),
    random: randomPoses(scene.grid, SCANS),
  };
  for (const pattern of SCANNERS) {
    const beams = pattern.columns;
    const casters = await Promise.all(
      backends.map(async (backend) =>
        backend === 'packets'
          ? packetKernel(scene, pattern)
          : createCaster(scene, pattern, { backend, threads: 0, level: true }),
      ),
    );
    for (const [course, poses] of Object.entries(courses)) {
      const contenders = casters.map((caster) => makeContender(caster, beams, poses));
      const seconds = race(contenders, SCANS / SCANS_PER_LAP, rounds);
      rows.push({
        scene: scene.name,
        walls: scene.walls.length / 4,
        beams,
        poses: course,
        seconds_per_scan: Object.fromEntries(backends.map((name, i) => [name, seconds[i] / SCANS])),
      });
    }
    await Promise.all(casters.map(async (caster) => caster.dispose()));
  }
  return rows;
}

/** How many times as fast as Embree's packets a backend is in its worst row. */
function lead(rows: Row[], backend: Name): number | null {
  const leads = rows.map(
    ({ seconds_per_scan: time }) => (time.packets ?? NaN) / (time[backend] ?? NaN),
  );
  return Math.min(...leads) || null;
}

function figure(value: number | null, digits: number): string {
  return value ? value.toFixed(digits) : '-';
}

function tabulate(rows: Row[]): string {
  const cells = rows.map((row) => [
    row.scene,
    row.poses,
    String(row.walls),
    String(row.beams),
    ...CONTENDERS.map((backend) => figure((row.seconds_per_scan[backend] ?? 0) * 1e6, 1)),
    figure(lead([row], 'planar'), 2),
    figure(lead([row], 'js'), 2),
  ]);
  const heading = ['scene', 'poses', 'walls', 'beams', ...CONTENDERS.map((name) => `${name} µs`)];
  const worst = [figure(lead(rows, 'planar'), 2), figure(lead(rows, 'js'), 2)];
  return formatTable(
    [
      [...heading, 'planar speed', 'js speed'],
      ...cells,
      ['worst', ...heading.slice(1).map(() => ''), ...worst],
    ],
    2,
  );
}

/** The three backends on level scans of maps, on one thread. */
export async function levelScans(
  options: BenchOptions,
  rounds = options.quick ? 6 : 30,
): Promise<SectionResult> {
  const addons = { planar: findAddon('planar'), embree: findAddon('embree'), js: undefined };
  const backends = CONTENDERS.filter(
    (name) => !(addons[name === 'packets' ? 'embree' : name] instanceof Failure),
  );
  const notes = Object.entries(addons).flatMap(([name, addon]) => {
    if (addon instanceof Failure) return `${name} is not available: ${addon.problem} ${addon.fix}`;
    if (!addon) return [];
    return `${name}: ${'version' in addon ? `version ${addon.version}` : addon.instructions}`;
  });
  const own = options.maps.flatMap(({ name, grid, walls, wallHeight }) =>
    grid ? { name: basename(name), grid, walls, wallHeight } : [],
  );
  const rows: Row[] = [];
  for (const scene of [...generatedScenes(), ...own]) {
    options.progress(`Level scans in ${scene.name}`);
    rows.push(...(await measure(scene, backends, rounds)));
  }
  const title = "Level scans: time per scan, and speed relative to Embree's packets";
  return {
    text: [title, tabulate(rows), ...notes].join('\n'),
    ratios: {
      planar_vs_embree_packets: lead(rows, 'planar'),
      js_planar_vs_embree_packets: lead(rows, 'js'),
    },
    json: { level_scans: { rows, notes } },
  };
}
