import type { RosEnvironment } from '../src/ros/dds/environment.js';
import type { WorldModel } from '../src/world/world.js';
import type { Chart } from './chart.js';

export interface BenchOptions {
  /** Fewer repeats, of the same full-size scenes. */
  readonly quick: boolean;
  /** The user's own maps, to measure as well as ours. */
  readonly maps: readonly WorldModel[];
  /** Sets up the ROS 2 in use, if there is one. */
  ros(): Promise<RosEnvironment | undefined>;
  /** Says what is being measured now. */
  progress(text: string): void;
}

export interface SectionResult {
  /** For people to read. */
  readonly text: string;
  /** Joins the `ratios` of the JSON report. Null where a contender is not available. */
  readonly ratios?: Readonly<Record<string, number | null>>;
  /** Joins the top level of the JSON report. */
  readonly json: Readonly<Record<string, unknown>>;
  readonly chart?: Chart;
}

export type Section = (options: BenchOptions) => Promise<SectionResult>;

/** Lines up a Markdown table: the first `labels` columns on the left, and figures on the right. */
export function formatTable(rows: readonly (readonly string[])[], labels: number): string {
  const widths = rows[0].map((_, column) => Math.max(3, ...rows.map((row) => row[column].length)));
  const rule = widths.map((width, column) => (column < labels ? '-' : ':').padStart(width, '-'));
  const pad = (cell: string, column: number): string =>
    column < labels ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return [rows[0], rule, ...rows.slice(1)]
    .map((row) => `| ${row.map(pad).join(' | ')} |`)
    .join('\n');
}
