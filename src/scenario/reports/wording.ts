// The phrases that the reports share.
import { stripVTControlCharacters } from 'node:util';
import type { Verdict } from '../run/run-context.js';
import type { ScenarioResult } from '../run/result.js';
import type { Run } from '../sweep/run-sweep.js';

const MAX_RANGES = 30;

/** Without what would steer a terminal, or what XML cannot hold. Tabs and line ends stay. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** As `--seeds` takes them: 1,4..7,9. */
export function listRanges(numbers: readonly number[]): string {
  const ranges: [number, number][] = [];
  for (const number of [...new Set(numbers)].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  const shown = ranges.slice(0, MAX_RANGES).map(([a, b]) => (a === b ? a : `${a}..${b}`));
  const more = ranges.slice(MAX_RANGES).reduce((sum, [a, b]) => sum + b - a + 1, 0);
  return `${shown.join()}${more > 0 ? ` and ${more} more` : ''}`;
}

export function describeValues(values: ScenarioResult['values']): string[] {
  return Object.entries(values).map(
    ([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
}

export function caseName({ name, seed, values }: ScenarioResult): string {
  return `${name} (${[`seed ${seed}`, ...describeValues(values)].join(', ')})`;
}

export function verdictLines({ expected, happened, at }: Verdict): string[] {
  return [`Expected: ${expected}`, `At ${at.toFixed(2)} s: ${happened}`];
}

/** What was expected, what happened and when, and how to see it again. */
export function failureLines({ error, sim_seconds, verdicts, repeat }: ScenarioResult): string[] {
  return [
    ...(error === undefined ? [] : `Ended at ${sim_seconds.toFixed(2)} s: ${error}`.split('\n')),
    ...verdicts.filter(({ passed }) => !passed).flatMap(verdictLines),
    ...(repeat ? [`Repeat: ${repeat}`] : []),
  ];
}

export function groupBy<Item>(
  items: readonly Item[],
  groupKey: (item: Item) => string,
): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = groupKey(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function byScenario(results: readonly ScenarioResult[]): ScenarioResult[][] {
  return [...groupBy(results, ({ file }) => file).values()];
}

/** The results, and one failure for all the cases that have none, so that half a run is never green. */
export function withUnfinished({ planned, results }: Run): readonly ScenarioResult[] {
  if (results.length >= planned) return results;
  const error = `The run ended early, and ${planned - results.length} of its ${planned} cases did not finish.`;
  const rest = {
    ...{ name: 'unfinished', file: '', seed: 0, values: {}, passed: false, error },
    ...{ verdicts: [], events: [], digest: '', sim_seconds: 0, wall_seconds: 0, repeat: '' },
  };
  return [...results, rest];
}
