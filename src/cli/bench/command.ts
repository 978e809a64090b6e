import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { runSuite, SECTIONS, USUAL_SECTIONS } from '../../../benchmarks/suite.js';
import { loadWorld } from '../../formats/world/load-world.js';
import { InputError } from '../../core/errors.js';
import { checkOutput, writeOutputs } from '../../core/write-file.js';
import { createLog } from '../../runtime/log.js';
import type { WorldModel } from '../../world/world.js';
import { parsePath, printWarnings } from '../options.js';
import { ensureAddons } from '../../setup/addons.js';
import { prepareRos } from '../../setup/prepare.js';

interface Options {
  readonly quick?: boolean;
  readonly map?: string[];
  readonly only?: string[];
  readonly svg?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

async function loadMap(file: string): Promise<WorldModel> {
  const world = await loadWorld(file);
  if (!world.grid) throw new InputError(`"${file}" is not a map.`, "Give a map's YAML file.");
  printWarnings(world.warnings);
  return world;
}

/** Refuses a chart before the measuring, not after it. */
function checkChart(file: string, sections: string[], force?: boolean): void {
  if (!sections.includes('scans_3d')) {
    throw new InputError('The chart shows 3D scans.', 'Add scans_3d to --only.');
  }
  if (extname(file).toLowerCase() !== '.svg') {
    throw new InputError('The chart is an SVG file.', 'End its name in .svg.', { file });
  }
  checkOutput(file, { force });
}

async function bench(options: Options): Promise<void> {
  const { quick = false, map = [], only = Object.keys(USUAL_SECTIONS), force, json } = options;
  const chartFile = options.svg;
  const maps = await Promise.all(map.map(loadMap));
  if (chartFile !== undefined) checkChart(chartFile, only, force);
  await ensureAddons();
  const report = await runSuite(only, {
    quick,
    maps,
    ros: () => prepareRos('auto', createLog()),
    progress: (text) => console.error(`${text}...`),
  });
  console.log(json ? JSON.stringify(report.json) : report.text);
  const { svg } = report;
  if (chartFile && svg) await writeOutputs([{ file: chartFile, content: svg, force }]);
}

const DETAILS = `
--json has ratios (embree_vs_single_rays, js_vs_three_mesh_bvh,
two_threads_vs_one, planar_vs_embree_packets, js_planar_vs_embree_packets,
camera_vs_real_time), each the worst of its rows or null without that backend;
real_time_factor; and fleet (factor_100_robots, cost_1000_vs_100).`;

export function define(command: Command): void {
  command
    .description('measure how fast rayrover is on this machine')
    .addHelpText('after', DETAILS)
    .option('--quick', 'repeat less often, on the same scenes')
    .option('--map <files...>', 'also measure your own maps, given by their YAML files')
    .addOption(new Option('--only <sections...>', 'run only these').choices(Object.keys(SECTIONS)))
    .option('--svg <file>', 'draw the speed of 3D scans into an SVG file', parsePath)
    .option('--force', 'replace that file if it exists')
    .option('--json', 'print one JSON value')
    .action(bench);
}
