import { availableParallelism, cpus } from 'node:os';
import { agent } from './agent.js';
import { batches } from './batches.js';
import { camera } from './camera.js';
import { drawChart } from './chart.js';
import { fleets } from './fleets.js';
import { ld19Decoding } from './ld19-decoding.js';
import { levelScans } from './level-scans.js';
import { longRun, rosLongRun } from './long-runs.js';
import { rigid } from './rigid.js';
import { rosFleet } from './ros-fleet.js';
import { rosRobot } from './ros-robot.js';
import { scans3d } from './scans-3d.js';
import type { BenchOptions, Section } from './section.js';
import { sweeps } from './sweeps.js';
import { vessels } from './vessels.js';

/** In the order in which they run. */
export const USUAL_SECTIONS: Readonly<Record<string, Section>> = {
  level_scans: levelScans,
  scans_3d: scans3d,
  camera,
  fleets,
  vessels,
  sweeps,
  ros_robot: rosRobot,
  ros_fleet: rosFleet,
  ld19_decoding: ld19Decoding,
  agent,
};

/** With those that take so long that they run only when they are named. */
export const SECTIONS: Readonly<Record<string, Section>> = {
  ...USUAL_SECTIONS,
  rigid,
  batches,
  long_run: longRun,
  ros_long_run: rosLongRun,
};

export async function runSuite(
  names: readonly string[],
  options: BenchOptions,
): Promise<{ text: string; json: object; svg?: string }> {
  const machine = {
    cpu: cpus()[0]?.model ?? process.arch,
    cores: availableParallelism(),
    node: process.versions.node,
  };
  const texts = [`${machine.cpu}, ${machine.cores} cores, Node ${machine.node}`];
  const json = { version: 1, machine, ratios: {} };
  let svg: string | undefined;
  for (const name of names) {
    const result = await SECTIONS[name](options);
    texts.push(result.text);
    Object.assign(json.ratios, result.ratios);
    Object.assign(json, result.json);
    if (result.chart) svg = drawChart(result.chart, texts[0]);
  }
  return { text: texts.join('\n\n'), json, svg };
}
