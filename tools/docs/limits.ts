// Lists each constant whose doc comment ends in `@limit GROUP: what is counted.`
import { runInNewContext } from 'node:vm';
import { type Page, prose, table } from './markdown.js';
import { SOURCES } from './sources.js';

const MEBIBYTE = 2 ** 20;
const LIMIT = /@limit ([^:\n]+): ((?:(?!\*\/).)+)\*\/\s*(?:(?:export )?const (\w+) = (.+?);)?/gs;

export function limitsPage(): Page {
  const groups = new Map<string, string[][]>();
  for (const [file, text] of SOURCES) {
    /** A limit may be computed from earlier ones in its file. */
    const known: Record<string, number> = { MEBIBYTE };
    for (const [, group, counted, name, expression] of text.matchAll(LIMIT)) {
      if (!name) throw new Error(`${file}: "@limit ${group}" must stand above a constant.`);
      const value = (known[name] = Number(runInNewContext(expression, known)));
      const most = expression.includes('MEBIBYTE')
        ? `${value / MEBIBYTE} MiB`
        : value.toLocaleString('en');
      const row = [prose(counted.replaceAll(/\n *\*/g, '').trim()), most];
      groups.set(group, [...(groups.get(group) ?? []), row]);
    }
  }
  return [
    '# Limits',
    "These are the largest inputs that rayrover takes. A file past a limit is refused with the limit's name and exit status 2, and `rayrover check FILE` tries a file without starting anything. The range of a single value stands beside its key or parameter.",
    ...[...groups.keys()]
      .sort()
      .flatMap((group) => [`## ${group}`, table(['What', 'At most'], groups.get(group) ?? [])]),
  ];
}
