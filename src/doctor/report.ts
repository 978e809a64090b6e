import { type Finding, isProblem, type Result } from '../ros/checks/finding.js';

const LABEL_WIDTH = 9;

/** Results by their heading. */
export type Sections = Readonly<Record<string, readonly Result[]>>;

/** Frame names and statuses come from other programs, and must not steer the terminal. */
function indented(text: string): string {
  return text
    .replace(/[^\P{Cc}\n]/gu, '\uFFFD')
    .replaceAll('\n', `\n${' '.repeat(LABEL_WIDTH + 2)}`);
}

function formatResult(result: Result): string {
  const text = result.level === 'ok' ? result.message : `${result.message}\nFix: ${result.fix}`;
  const label = isProblem(result) ? 'PROBLEM' : result.level;
  return `  ${label.padEnd(LABEL_WIDTH)}${indented(text)}`;
}

export function asText(sections: Sections): string {
  const order = ['ok', 'advice', 'problem'];
  const blocks = Object.entries(sections).map(([heading, results]) => {
    const sorted = [...results].sort((a, b) => order.indexOf(a.level) - order.indexOf(b.level));
    return [heading, ...sorted.map(formatResult)].join('\n');
  });
  const count = Object.values(sections).flat().filter(isProblem).length;
  const verdict = count === 0 ? 'Nothing is wrong.' : `${count} problem${count === 1 ? '' : 's'}.`;
  return `${[...blocks, verdict].join('\n\n')}\n`;
}

export function asJson(sections: Sections): string {
  const results = Object.entries(sections).flatMap(([heading, all]) =>
    all.map((result) => ({ section: heading.toLowerCase(), ...result })),
  );
  const ofLevel = (level: Finding['level'] | 'ok'): Result[] =>
    results.filter((result) => result.level === level);
  const findings = ofLevel('problem');
  const report = {
    ok: findings.length === 0,
    findings,
    advice: ofLevel('advice'),
    passed: ofLevel('ok'),
  };
  return `${JSON.stringify(report, undefined, 2)}\n`;
}
