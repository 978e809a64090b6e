import type { InputError, SourceLocation } from '../../core/errors.js';
import { damaged } from './parts.js';

/** Some exporters follow the locale, and between blanks a comma can only be a decimal point. */
export function toNumber(word: string): number {
  const value = Number(word);
  return Number.isNaN(value) && /\d,\d/.test(word) ? Number(word.replace(',', '.')) : value;
}

export function notANumber(word: string, at: SourceLocation): InputError {
  return damaged(`Expected a finite number, but found "${word.slice(0, 40)}"`, at);
}

/** Walks through a text, from one run of non-blank characters to the next. */
export class Words {
  #position: number;
  #start = 0;

  constructor(
    readonly text: string,
    readonly file: string,
    position = 0,
  ) {
    this.#position = position;
  }

  /** That of the last word. It counts lines, so keep it for messages. */
  get location(): SourceLocation {
    let line = 1;
    for (let i = 0; i < this.#start; i++) if (this.text[i] === '\n') line++;
    return { file: this.file, line };
  }

  /** The next word, which is empty at the end. */
  next(): string {
    const { text } = this;
    let end = this.#position;
    while (isBlank(text.charCodeAt(end))) end++;
    if (end >= text.length) return '';
    this.#start = end;
    while (end < text.length && !isBlank(text.charCodeAt(end))) end++;
    this.#position = end;
    return text.slice(this.#start, end);
  }

  /** @param mayBeNaN For values that are passed over. */
  number(mayBeNaN = false): number {
    const word = this.next();
    if (word === '') throw damaged('The file ends where a number should follow', this.location);
    const value = toNumber(word);
    if (!mayBeNaN && !Number.isFinite(value)) throw notANumber(word, this.location);
    return value;
  }

  restOfLine(): string {
    const from = this.#position;
    const end = this.text.indexOf('\n', from);
    this.#position = end < 0 ? this.text.length : end;
    return this.text.slice(from, this.#position).trim();
  }
}

function isBlank(code: number): boolean {
  return code <= 0x20 || code === 0xa0;
}

/** The first three numbers of a text, if it has as many. */
export function parseColour(text = ''): number[] | undefined {
  const colour = text.trim().split(/\s+/, 3).map(Number);
  return colour.length === 3 && colour.every(Number.isFinite) ? colour : undefined;
}
