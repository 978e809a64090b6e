import { styleText } from 'node:util';
import { type Level, type Logger, pino } from 'pino';
import { InputError } from '../core/errors.js';
import { writeOrDrop } from '../core/process/write-or-drop.js';
import { suggestName } from '../core/suggest.js';

export const LOG_FORMATS = ['text', 'json'] as const;
export type LogFormat = (typeof LOG_FORMATS)[number];

/** Takes the cursor back and wipes the line, where a status line may stand. */
export const CLEAR_LINE = '\r\x1b[K';

export function chooseLogFormat(option?: string): LogFormat {
  const asked = option ?? (process.env.RAYROVER_LOG_FORMAT || 'text');
  const format = LOG_FORMATS.find((known) => known === asked);
  if (!format)
    throw new InputError(`Unknown log format "${asked}".`, suggestName(asked, LOG_FORMATS));
  return format;
}

interface LogRecord {
  readonly level: Level;
  readonly node?: string;
  readonly msg?: string;
  readonly err?: { readonly stack?: string };
}

function asText(line: string): string {
  const { level, node = 'rayrover', msg = '', err } = JSON.parse(line) as LogRecord;
  const terminal = process.stderr.isTTY;
  const paint = (style: 'dim' | 'yellow' | 'red', text: string): string =>
    terminal && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text;
  let label = '';
  if (level === 'warn') label = paint('yellow', 'warning: ');
  if (level === 'error' || level === 'fatal') label = paint('red', 'error: ');
  const stack = err?.stack ? `\n${err.stack}` : '';
  return `${terminal ? CLEAR_LINE : ''}${paint('dim', `[${node}]`)} ${label}${msg}${stack}\n`;
}

/** Logs to stderr. `log.child({ node })` names who speaks. */
export function createLog(options: { format?: LogFormat; level?: Level | 'silent' } = {}): Logger {
  const { format = 'text', level = 'info' } = options;
  const warn = (notice: string): void => log.warn(notice);
  const log: Logger = pino(
    { level, base: undefined, formatters: { level: (label) => ({ level: label }) } },
    { write: (line) => writeOrDrop(process.stderr, format === 'json' ? line : asText(line), warn) },
  );
  return log;
}
