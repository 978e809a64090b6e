import { blankTime } from '../runtime/blank-messages.js';
import type { NodeContext } from '../runtime/node.js';
import type { Topic } from './bag-writer.js';
import type { OutputFile } from './output-file.js';
import { stampSeconds } from '../runtime/stamps.js';
import { type Cell, type Signal, readSignal } from './signals.js';
import type { Sink } from './sink.js';

const BUFFERED_CHARACTERS = 16_384;

/** Text is quoted, and gets an apostrophe where a spreadsheet would take it for a formula. */
export function csvCell(value: Cell): string {
  if (typeof value === 'boolean') return value ? '1' : '0';
  if (typeof value !== 'string') return String(value ?? '');
  if (/^[a-z_/][\w/.[\]]*$/i.test(value)) return value;
  return `"${/^\s*[=+\-@]|^[\t\r]/.test(value) ? "'" : ''}${value.replaceAll('"', '""')}"`;
}

/** A table of each signal's latest value. */
export class CsvSink implements Sink {
  readonly #context: NodeContext;
  readonly #out: OutputFile;
  readonly #signals: readonly Signal[];
  readonly #columnsByTopic = new Map<string, number[]>();
  readonly #cells: Cell[];
  readonly #stamp = blankTime();
  #text: string;

  constructor(context: NodeContext, out: OutputFile, signals: readonly Signal[]) {
    this.#context = context;
    this.#out = out;
    this.#signals = signals;
    this.#cells = signals.map(() => undefined);
    for (const [i, { topic }] of signals.entries())
      this.#columnsByTopic.set(topic, [...(this.#columnsByTopic.get(topic) ?? []), i]);
    this.#text = `${['time', ...signals.map(({ column }) => column)].map(csvCell).join()}\n`;
  }

  takes(topic: string): boolean {
    return this.#columnsByTopic.has(topic);
  }

  write({ name }: Topic, message: unknown): void {
    for (const i of this.#columnsByTopic.get(name) ?? [])
      this.#cells[i] = readSignal(this.#signals[i], message);
  }

  addRow(): void {
    const stamp = this.#stamp;
    this.#context.clock.stamp(stamp);
    const time = stampSeconds(stamp).toFixed(3);
    this.#text += `${time},${this.#cells.map(csvCell).join()}\n`;
    if (this.#text.length >= BUFFERED_CHARACTERS) this.flush();
  }

  flush(): void {
    this.#out.append(Buffer.from(this.#text));
    this.#text = '';
  }

  close(): void {
    this.#out.close();
    const empty = this.#signals.filter((_, i) => this.#cells[i] === undefined).slice(0, 10);
    if (empty.length > 0)
      this.#context.log.warn(`No value came for ${empty.map(({ column }) => column).join(', ')}.`);
  }
}
