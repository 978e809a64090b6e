/** Paragraphs of Markdown. Empty ones are left out. */
export type Page = string[];

export const code = (text: string | undefined): string => (text ? `\`${text}\`` : '');

/** Keeps a help text's `<sensor>` or `/robot2/*` from being read as markup. */
export function prose(text = ''): string {
  return text.replaceAll(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

/** Cells are not padded, so that a change touches one line. Empty columns are left out. */
export function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  const used = heads.map((_, column) => rows.some((row) => row[column]));
  const line = (cells: readonly string[]): string => {
    const shown = cells.filter((_, column) => used[column]);
    return `| ${shown.map((cell) => cell.replaceAll('|', '\\|').replaceAll(/\s+/g, ' ')).join(' | ')} |`;
  };
  return [heads, heads.map(() => '-'), ...rows].map(line).join('\n');
}

/** A default as it would be typed in YAML. Unset and empty ones give no text. */
export function defaultText(value: unknown): string {
  if (value === undefined || Number.isNaN(value)) return '';
  const text = typeof value === 'string' ? value : JSON.stringify(value).replaceAll(',', ', ');
  return ['{}', '[]'].includes(text) ? '' : code(text);
}

/** A link to a heading of the same page, by the anchor that GitHub gives it. */
export function headingLink(heading: string, text = heading): string {
  const anchor = heading.toLowerCase().replaceAll(/[^\w -]/g, '');
  return `[${text}](#${anchor.replaceAll(' ', '-')})`;
}
