import type { BuildCost } from './build-once.js';
import type { Chart } from './chart.js';
import { type League, LEAGUES } from './leagues.js';
import { formatTable, type SectionResult } from './section.js';

export interface ScanRow {
  readonly backend: League['backend'];
  readonly scene: string;
  readonly pattern: string;
  readonly rays: number;
  readonly poses: string;
  /** For the backend, each baseline, `message`, `one_thread` and `two_threads`. */
  readonly seconds_per_scan: Readonly<Record<string, number>>;
}

export interface BuildRow extends BuildCost {
  readonly scene: string;
  readonly contender: string;
}

/** A league, and its rows. */
type Results = readonly [League, ScanRow[]];

/** How many times as fast as `slow` the contender `fast` is in its worst row, if both ran. */
function lead(rows: ScanRow[], fast: string, slow: string): number | null {
  const leads = rows.map(({ seconds_per_scan: time }) => time[slow] / time[fast]);
  return (leads.length > 0 && Math.min(...leads)) || null;
}

function speedRatios([{ backend, baselines }, rows]: Results): (number | null)[] {
  return [lead(rows, backend, Object.keys(baselines)[0]), lead(rows, 'two_threads', 'one_thread')];
}

function scanTable([league, rows]: Results): string {
  const { backend, baselines } = league;
  const times = { ...baselines, [backend]: backend, message: 'message' };
  const leads = (some: ScanRow[]): string[] =>
    speedRatios([league, some]).map((ratio) => ratio?.toFixed(2) ?? '-');
  const heading = ['scene', 'rays', 'poses', ...Object.values(times).map((name) => `${name} ms`)];
  const cells = rows.map((row) => [
    ...[row.scene, row.pattern, row.poses],
    ...Object.keys(times).map((key) => (row.seconds_per_scan[key] * 1e3).toFixed(2)),
    ...leads([row]),
  ]);
  const worst = ['worst', ...heading.slice(1).map(() => ''), ...leads(rows)];
  const [first] = Object.values(baselines);
  const versus = first ? `speed relative to ${first}, ` : '';
  return [
    `3D scans on ${backend}: time per scan on one thread, ${versus}` +
      `and two threads' speed relative to one's`,
    formatTable([[...heading, 'speed', 'two threads'], ...cells, worst], 3),
  ].join('\n');
}

function buildTable(builds: BuildRow[]): string {
  const names = new Map(LEAGUES.flatMap(({ baselines }) => Object.entries(baselines)));
  const cells = builds.map(({ scene, contender, triangles, seconds, bytes }) => [
    ...[scene, names.get(contender) ?? contender, String(triangles)],
    ...[seconds.toFixed(2), (bytes / 1e6).toFixed(0)],
  ]);
  const table = formatTable([['scene', 'built for', 'triangles', 'seconds', 'MB'], ...cells], 2);
  return `Building a scene: time, and memory kept\n${table}`;
}

function makeChart(results: Results[]): Chart {
  return {
    title: 'Million rays a second on one thread, and speed relative to the first bar',
    rows: results[0][1].map(({ scene, pattern, poses }) => `${scene}, ${pattern}, ${poses}`),
    panels: results.map(([{ backend, baselines }, rows]) => ({
      names: [...Object.values(baselines), `rayrover ${backend}`],
      values: rows.map(({ rays, seconds_per_scan: time }) =>
        [...Object.keys(baselines), backend].map((key) => rays / time[key] / 1e6),
      ),
    })),
  };
}

export function report(rows: ScanRow[], builds: BuildRow[], notes: string[]): SectionResult {
  const all = LEAGUES.map((league): Results => [
    league,
    rows.filter((row) => row.backend === league.backend),
  ]);
  const measured = all.filter(([, own]) => own.length > 0);
  return {
    text: [...measured.map(scanTable), [buildTable(builds), ...notes].join('\n')].join('\n\n'),
    ratios: {
      ...Object.fromEntries(all.map((results) => [results[0].ratio, speedRatios(results)[0]])),
      two_threads_vs_one: lead(rows, 'two_threads', 'one_thread'),
    },
    json: { scans_3d: { rows, builds, notes } },
    chart: makeChart(measured),
  };
}
