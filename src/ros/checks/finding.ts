import { describeNode } from '../../runtime/bases.js';

/** Something that is wrong (a `problem`), or merely optional and absent (`advice`). */
export interface Finding {
  /** A stable name for what was checked, such as `qos`. */
  readonly check: string;
  readonly level: 'problem' | 'advice';
  readonly message: string;
  readonly fix: string;
}

/** Something that was checked, and is fine. */
export interface Passed {
  readonly check: string;
  readonly level: 'ok';
  readonly message: string;
}

export type Result = Finding | Passed;

const MOST_NAMES = 8;

export function problem(check: string, message: string, fix: string): Finding {
  return { check, level: 'problem', message, fix };
}

export function advice(check: string, message: string, fix: string): Finding {
  return { check, level: 'advice', message, fix };
}

export function passed(check: string, message: string): Passed {
  return { check, level: 'ok', message };
}

export function isProblem({ level }: Result): boolean {
  return level === 'problem';
}

/** The findings, or where there is none, a line that says so. */
export function orPassed(findings: Result[], check: string, message: string): Result[] {
  return findings.length > 0 ? findings : [passed(check, message)];
}

/** Names for a sentence: sorted, each once, and a long list cut short. */
export function listed(names: Iterable<string>): string {
  const all = [...new Set(Array.from(names, describeNode))].sort();
  const rest = all.length > MOST_NAMES ? [`${all.length - MOST_NAMES} more`] : [];
  return new Intl.ListFormat('en-GB').format([...all.slice(0, MOST_NAMES), ...rest]);
}
