// Runs a shard of a plan, and gathers its results.
import type { ScenarioResult } from '../run/result.js';
import { runScenario } from '../run/run-scenario.js';
import { type Case, isInShard, type Plan, scenarioFor, type Shard, WHOLE } from './plan.js';
import { FEW_CASES, runCases, type SweepOptions } from './run-cases.js';

const TRACED_FAILURES = 20;
const TRACED_SCENARIOS = 50;

export interface CaseResult extends ScenarioResult {
  /** Its place in the whole run. */
  readonly case: number;
}

export interface Run {
  readonly fingerprint: string;
  readonly shard: Shard;
  /** How many cases the shard has. An interrupted run has fewer results. */
  readonly planned: number;
  readonly wall_seconds: number;
  /** Of the files that its cases loaded, each once. */
  readonly warnings?: readonly string[];
  /** In the order of the plan. */
  readonly results: readonly CaseResult[];
}

export interface RunSweepOptions extends Omit<SweepOptions, 'onOutcome'> {
  readonly shard?: Shard;
  /** Whether to keep the paths of the cases that a page shows. */
  readonly traced?: boolean;
  onResult?(result: CaseResult): void;
}

export function hasPassed({ planned, results }: Run): boolean {
  return results.length === planned && results.every(({ passed }) => passed);
}

function firstOfEachFile(cases: readonly Case[]): Case[] {
  return cases.filter(({ yaml }, i) => yaml !== cases[i - 1]?.yaml);
}

/** The cases that name a file which no earlier case names. */
export function casesWithNewFiles(cases: readonly Case[]): Case[] {
  const seen = new Set<string>();
  return cases.filter(({ scenario: { file, values } }) => {
    const known = seen.size;
    // Only text can name a file, and the schema has checked the other values.
    const texts = Object.values(values).filter((value) => typeof value === 'string');
    for (const text of ['', ...texts]) seen.add(`${file}\0${text}`);
    return seen.size > known;
  });
}

/** Loads each world and robot, to throw an InputError now and not in an hour. */
async function rehearse(cases: readonly Case[], signal: AbortSignal): Promise<void> {
  const firsts = casesWithNewFiles(cases.filter(({ scenario }) => !scenario.stack));
  // The very first case is about to do so anyway.
  for (const one of firsts.slice(1)) {
    if (!signal.aborted) await runScenario(scenarioFor(one), { signal: AbortSignal.abort() });
  }
}

/** Bad input that only a running case shows ends the run. Its message is then `badInput`. */
export async function runSweep(
  plan: Plan,
  options: RunSweepOptions,
): Promise<{ run: Run; badInput?: string }> {
  const began = performance.now();
  const { shard = WHOLE, traced = false } = options;
  const cases = plan.cases.filter(({ index }) => isInShard(index, shard));
  const refused = new AbortController();
  const signal = AbortSignal.any([refused.signal, options.signal ?? refused.signal]);
  await rehearse(cases, signal);

  const results = new Map<Case, CaseResult>();
  const firsts = new Set(firstOfEachFile(cases).slice(0, TRACED_SCENARIOS));
  const failures = new Set<Case>();
  const warnings = new Set<string>();
  // To run a failure again costs less than to trace every case, but a stack never runs the same twice.
  const isTracedAtOnce = (one: Case): boolean =>
    cases.length <= FEW_CASES || firsts.has(one) || one.scenario.stack !== undefined;
  await runCases(cases, {
    ...options,
    signal,
    optionsFor: (one) => ({ ...options.optionsFor?.(one), trace: traced && isTracedAtOnce(one) }),
    onOutcome(one, { result: { warnings: own = [], ...result }, isBadInput }) {
      for (const warning of own) warnings.add(warning);
      if (!result.passed && failures.size < TRACED_FAILURES) failures.add(one);
      const trace = firsts.has(one) || failures.has(one) ? result.trace : undefined;
      const kept = { ...result, trace, case: one.index };
      results.set(one, kept);
      if (isBadInput) refused.abort(result.error);
      else options.onResult?.(kept);
    },
  });

  const untraced = [...failures].filter(
    (one) => traced && !isTracedAtOnce(one) && results.get(one)?.error === undefined,
  );
  await runCases(untraced, {
    ...options,
    signal,
    optionsFor: (one) => ({ timeout: options.optionsFor?.(one).timeout, trace: true }),
    onOutcome(one, { result: { digest, trace } }) {
      const first = results.get(one);
      // A user's controller may not repeat itself, and another run's paths would mislead.
      if (first?.digest === digest) results.set(one, { ...first, trace });
    },
  });
  const run = {
    ...{ fingerprint: plan.fingerprint, shard, planned: cases.length },
    wall_seconds: (performance.now() - began) / 1000,
    warnings: [...warnings],
    results: cases.flatMap((one) => results.get(one) ?? []),
  };
  return { run, badInput: refused.signal.reason as string | undefined };
}

/** Drops the paths beyond those that one run would have kept. */
export function withFewTraces(results: readonly CaseResult[]): CaseResult[] {
  const files = new Set<string>();
  let failures = 0;
  return results.map((result) => {
    if (!result.trace) return result;
    const isFirst = !files.has(result.file) && files.add(result.file).size <= TRACED_SCENARIOS;
    const isEarlyFailure = !result.passed && ++failures <= TRACED_FAILURES;
    return isFirst || isEarlyFailure ? result : { ...result, trace: undefined };
  });
}
