// What a sweep's worker thread runs.
import { parseYaml } from '../../formats/yaml/yaml-file.js';
import { keepModuleHosts } from '../controllers/module-link.js';
import { type Scenario, readScenario } from '../run/load-scenario.js';
import { type CaseOptions, type Outcome, runCase } from './run-case.js';

const LOOK_MS = 100;

export interface CaseJob extends Pick<Scenario, 'file' | 'seed' | 'values'> {
  /** The file as it was when the run began. */
  readonly text: string;
  readonly options: CaseOptions;
  /** Shared memory, which turns from 0 when the run is interrupted. */
  readonly stopped: Int32Array;
}

/** Cases come in order, so the seeds of one scenario follow each other. */
let latest: { readonly key: string; readonly scenario: Scenario } | undefined;

export function ready(): void {}

export const finish = keepModuleHosts();

export default async function run(job: CaseJob): Promise<Outcome> {
  const { file, text, seed, values, options, stopped } = job;
  const key = JSON.stringify([file, values]);
  if (latest?.key !== key)
    latest = { key, scenario: readScenario(parseYaml(text, file), { values }) };
  const stopping = new AbortController();
  const watch = setInterval(() => Atomics.load(stopped, 0) && stopping.abort(), LOOK_MS);
  try {
    return await runCase({ ...latest.scenario, seed }, options, stopping.signal);
  } finally {
    clearInterval(watch);
  }
}
