// Batches of VLP-16 scans: embree on one thread and by default, and the GPU with its read-back.
import { Failure } from '../src/core/errors.js';
import { BACKEND_TABLE } from '../src/raycast/backends.js';
import { type CasterOptions, createCaster } from '../src/raycast/create-caster.js';
import { openGpu } from '../src/raycast/gpu/device.js';
import { rayCount } from '../src/raycast/pattern.js';
import { raceAsync } from './race.js';
import { casting } from './scans-3d.js';
import { buildScene, SCENES } from './scenes.js';
import { type BenchOptions, formatTable, type SectionResult } from './section.js';
import { LIDARS } from './warehouse.js';

const SIZES = [1, 32, 1024];
/** Small batches take turns among this many poses, so that none finds its part of the scene warm. */
const LEAST_POSES = 128;

interface BatchRow {
  readonly scene: string;
  readonly scans: number;
  readonly rays_per_second: Readonly<Record<string, number>>;
}

/** Why the GPU is left out, or its name. One in software would take hours. */
async function findGpu(): Promise<{ usable: boolean; note: string }> {
  try {
    const lack = BACKEND_TABLE.gpu.lack();
    if (lack) throw lack;
    const { software, description } = await openGpu();
    return { usable: !software, note: `gpu: ${description}` };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { usable: false, note: `gpu is not available: ${error.problem} ${error.fix}` };
  }
}

export async function batches(
  options: BenchOptions,
  plans = SCENES,
  sizes = SIZES,
): Promise<SectionResult> {
  const { usable, note } = await findGpu();
  const contenders: Record<string, CasterOptions> = {
    one_thread: { backend: 'embree', threads: 0 },
    auto: { backend: 'embree' },
    ...(usable && { gpu: { backend: 'gpu' } }),
  };
  const names = Object.keys(contenders);
  const [pattern] = LIDARS;
  const rows: BatchRow[] = [];
  for (const plan of plans) {
    const scene = buildScene(plan);
    options.progress(`Batches of scans in ${scene.name}`);
    const casters = await Promise.all(
      names.map((name) => createCaster(scene, pattern, { ...contenders[name], cacheTree: false })),
    );
    for (const scans of sizes) {
      const poses = scene.courses(Math.max(scans, LEAST_POSES)).random;
      const calls = Array.from({ length: Math.floor(poses.length / scans) }, (_, call) =>
        Float64Array.from(
          poses.slice(call * scans, (call + 1) * scans).flatMap((pose) => [...pose]),
        ),
      );
      const rays = scans * rayCount(pattern);
      const laps = casters.map((caster) => casting(caster, calls, rays));
      const seconds = await raceAsync(laps, calls.length, options.quick ? 2 : 4);
      const speeds = names.map((name, i) => [name, (calls.length * rays) / seconds[i]] as const);
      rows.push({ scene: scene.name, scans, rays_per_second: Object.fromEntries(speeds) });
    }
    for (const caster of casters) await caster.dispose();
  }
  const cells = rows.map(({ scene, scans, rays_per_second: speed }) => [
    ...[scene, String(scans)],
    ...names.map((name) => (speed[name] / 1e6).toFixed(1)),
    (speed.auto / speed.one_thread).toFixed(2),
  ]);
  const table = formatTable([['scene', 'scans', ...names, 'scaling'], ...cells], 1);
  return {
    text: `Batches of 16x900 scans: million rays a second\n${table}\n${note}`,
    json: { batches: { rows, notes: [note] } },
  };
}
