// Spreads scenario files into cases, one for each seed and combination of values.
import { createHash } from 'node:crypto';
import { InputError } from '../../core/errors.js';
import type { YamlFile } from '../../core/validate.js';
import { type Scenario, readScenario } from '../run/load-scenario.js';

/** @limit Scenarios: Cases in one run, over all its shards. */
export const MAX_CASES = 100_000;

type Values = Scenario['values'];
export type ValueLists = Readonly<Record<string, readonly Values[string][]>>;

/** Each takes the place of the same part of a file's `sweep`. */
export interface SweepChoice {
  /** How many, from the file's `seed` on; or which. */
  readonly seeds?: number | readonly number[];
  /** By dotted key. A list of one fixes the value. */
  readonly values?: ValueLists;
}

export interface Case {
  /** Its place in the whole run, whichever shard has it. */
  readonly index: number;
  readonly yaml: YamlFile;
  /** With its values. The seeds of a sweep share it. */
  readonly scenario: Scenario;
  readonly seed: number;
}

export interface Plan {
  readonly cases: readonly Case[];
  /** The same on every machine that was given the same scenarios and sweep. */
  readonly fingerprint: string;
}

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export const WHOLE: Shard = { index: 1, count: 1 };

/** Cases are dealt like cards, so that each shard gets its share of a slow scenario. */
export function isInShard(caseIndex: number, { index, count }: Shard): boolean {
  return caseIndex % count === index - 1;
}

export function scenarioFor({ scenario, seed }: Case): Scenario {
  return { ...scenario, seed };
}

function combinations(lists: ValueLists): Values[] {
  return Object.entries(lists).reduce<Values[]>(
    (sofar, [key, list]) =>
      sofar.flatMap((values) => list.map((value) => ({ ...values, [key]: value }))),
    [{}],
  );
}

/** Checks every combination, and throws an InputError for the first that is wrong. */
export function planCases(files: readonly YamlFile[], choice: SweepChoice = {}): Plan {
  const cases: Case[] = [];
  const hash = createHash('sha256');
  const chosen = Object.entries(choice.values ?? {});
  const firstValues = Object.fromEntries(chosen.map(([key, [first]]) => [key, first]));
  for (const yaml of files) {
    const { sweep } = readScenario(yaml, { values: firstValues });
    const lists = { ...sweep?.values, ...choice.values };
    const seeds = choice.seeds ?? sweep?.seeds ?? 1;
    const total = Object.values(lists).reduce(
      (product, { length }) => product * length,
      typeof seeds === 'number' ? seeds : seeds.length,
    );
    if (cases.length + total > MAX_CASES) {
      throw new InputError(
        `That makes ${cases.length + total} cases, and the limit for one run is ${MAX_CASES}.`,
        'Sweep fewer seeds or values.',
        yaml.locate(['sweep']),
      );
    }
    hash.update(JSON.stringify([yaml.value, lists, seeds]));
    for (const values of combinations(lists)) {
      const scenario = readScenario(yaml, { values });
      const listed =
        typeof seeds === 'number'
          ? Array.from({ length: seeds }, (_, i) => scenario.seed + i)
          : new Set(seeds);
      for (const seed of listed) cases.push({ index: cases.length, yaml, scenario, seed });
    }
  }
  return { cases, fingerprint: hash.digest('hex').slice(0, 16) };
}
