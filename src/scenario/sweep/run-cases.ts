// Shares cases out among this thread and workers.
import { setMaxListeners } from 'node:events';
import type { RosEnvironment } from '../../ros/dds/environment.js';
import { keepModuleHosts } from '../controllers/module-link.js';
import type { Scenario } from '../run/load-scenario.js';
import { CaseThread, type ThreadOptions } from './case-thread.js';
import { type Case, scenarioFor } from './plan.js';
import { type CaseOptions, type Outcome, runCase } from './run-case.js';

/** Up to this many cases begin on this thread, which saves a worker's start and warming up. */
export const FEW_CASES = 32;
/** How long a few cases may take before workers join in. */
const PATIENCE_MS = 1000;
/** Wall seconds. Timers cannot wait much longer. */
export const MAX_TIMEOUT = 2_000_000;

export interface SweepOptions extends ThreadOptions {
  /** How many cases run at once. */
  readonly jobs: number;
  /** For the scenarios that have a stack. */
  readonly ros?: RosEnvironment;
  /** Ends the cases under way, which then have no outcome, and starts no more. */
  readonly signal?: AbortSignal;
  optionsFor?(one: Case): Partial<CaseOptions>;
  onOutcome(one: Case, outcome: Outcome): void;
}

/** Generous, since it is there for hangs: a tenth of real time, and five minutes more. */
function usualTimeout({ duration, stack }: Scenario): number {
  return Math.min(300 + 10 * duration + (stack?.ready.timeout ?? 0), MAX_TIMEOUT);
}

type Runner = (one: Case, options: CaseOptions, stop: AbortSignal) => Promise<Outcome>;

export async function runCases(cases: readonly Case[], sweep: SweepOptions): Promise<void> {
  const { jobs, ros, signal = new AbortController().signal } = sweep;
  setMaxListeners(0, signal);
  const drain = async (queue: Case[], run: Runner): Promise<void> => {
    for (let one; !signal.aborted && (one = queue.pop());) {
      const chosen = sweep.optionsFor?.(one);
      const timeout = chosen?.timeout ?? usualTimeout(one.scenario);
      const outcome = await run(one, { ...chosen, timeout }, signal);
      if (!signal.aborted || outcome.result.error === undefined) sweep.onOutcome(one, outcome);
    }
  };
  const here: Runner = (one, options, stop) => runCase(scenarioFor(one), options, stop, ros);
  const inProcess = cases.filter(({ scenario }) => !scenario.stack).reverse();
  const work = async (): Promise<void> => {
    const thread = new CaseThread(sweep);
    try {
      await thread.ready();
      await drain(inProcess, (...given) => thread.run(...given));
    } finally {
      await thread.finish();
    }
  };
  const startWorkers = (most: number): Promise<unknown> =>
    Promise.all(Array.from({ length: Math.min(most, inProcess.length) }, work));

  if (inProcess.length > FEW_CASES) await startWorkers(jobs);
  else {
    let helpers: Promise<unknown> | undefined;
    const timer = setTimeout(() => void (helpers = startWorkers(jobs - 1)), PATIENCE_MS);
    const endHosts = keepModuleHosts();
    await drain(inProcess, here).finally(() => {
      clearTimeout(timer);
      return endHosts();
    });
    await helpers;
  }
  // ROS 2 needs the main thread, and a stack on wall time should have the cores to itself.
  await drain(cases.filter(({ scenario }) => scenario.stack).reverse(), here);
}
