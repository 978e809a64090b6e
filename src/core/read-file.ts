import { channel } from 'node:diagnostics_channel';
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { errorCode, errorMessage, InputError, type SourceLocation } from './errors.js';
import { resolveUserPath } from './paths.js';

export const MEBIBYTE = 2 ** 20;

/** @limit Worlds and meshes: Metres from the origin, which is enough for UTM coordinates. */
export const MAX_COORDINATE = 1e7;

/** Is told the name of each user's file that is read, so that a recording can list them. */
export const FILE_READS = channel('rayrover:file-read');

export interface ReadOptions {
  /** What the file should be, for messages: "map image". */
  readonly kind: string;
  readonly maxBytes: number;
  /** The line that named the file, if another file did. */
  readonly namedAt?: SourceLocation;
}

/** Reads a user's file whole, or throws an InputError that says why it cannot. */
export function readUserFile(file: string, { kind, maxBytes, namedAt }: ReadOptions): Buffer {
  const refuse = (problem: string, fix: string): InputError =>
    new InputError(`The ${kind} ${namedAt ? `${file} ` : ''}${problem}.`, fix, namedAt ?? { file });
  try {
    const stats = statSync(file);
    if (!stats.isFile()) {
      throw refuse(stats.isDirectory() ? 'is a folder' : 'is no ordinary file', 'Name a file.');
    }
    if (stats.size > maxBytes) {
      const size = (stats.size / MEBIBYTE).toFixed(1);
      throw refuse(
        `has ${size} MiB, and the limit is ${maxBytes / MEBIBYTE} MiB`,
        'Check that this is the right file, or make it smaller.',
      );
    }
    FILE_READS.publish(file);
    return readFileSync(file);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') {
      throw refuse('does not exist', 'Check the path and its spelling.');
    }
    if (errorCode(error) === 'ELOOP') {
      throw refuse('is a loop of symbolic links', 'Point the link at a file.');
    }
    throw refuse(`cannot be read (${errorMessage(error)})`, 'Check its permissions.');
  }
}

/** A file's first bytes, by which to tell its kind. One that cannot be read has none. */
export function readStart(file: string, length: number): Buffer {
  const start = Buffer.alloc(length);
  try {
    if (!statSync(file).isFile()) return Buffer.alloc(0);
    const descriptor = openSync(file, 'r');
    const count = readSync(descriptor, start);
    closeSync(descriptor);
    return start.subarray(0, count);
  } catch {
    return Buffer.alloc(0);
  }
}

/**
 * The WHATWG "decode": UTF-8, unless a byte-order mark says UTF-16. A byte that is neither becomes
 * U+FFFD, for `requireUtf8` to find. Line ends become `\n`.
 */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8').replace(/\r\n?/g, '\n');
}

export function notUtf8(at?: SourceLocation): InputError {
  return new InputError(
    'A value here has a character that is not UTF-8.',
    'Open the file in an editor, retype any character that shows as \ufffd, and save as UTF-8.',
    at,
  );
}

/** Readers pass their values through this, and not their comments, which may hold any bytes. */
export function requireUtf8(value: string, start?: SourceLocation): string {
  const index = value.indexOf('\ufffd');
  if (index < 0) return value;
  const linesBefore = value.slice(0, index).split('\n').length - 1;
  throw notUtf8(start && { file: start.file, line: (start.line ?? 1) + linesBefore });
}

export function readUserText(file: string, options: ReadOptions): string {
  const text = decodeText(readUserFile(file, options));
  if (text.includes('\0')) {
    throw new InputError(
      `The ${options.kind} must be text, but this file is binary.`,
      'Check that this is the right file. If it is UTF-16 text, save as UTF-8.',
      { file },
    );
  }
  return text;
}

/** Changes whenever the file is written, replaced or removed. */
function stamp(file: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return '';
  }
}

/** Keeps what was loaded from users' files, for as long as every file that was read is unchanged. */
export class FileCache<Value> {
  readonly #entries = new Map<string, { value: Value; stamps: [file: string, stamp: string][] }>();

  /** @param settings All that `load` depends on, beside its files and the current folder. */
  get(settings: readonly unknown[], load: () => Value): Value {
    const key = JSON.stringify([resolveUserPath('.'), ...settings]);
    const known = this.#entries.get(key);
    if (known?.stamps.every(([file, then]) => stamp(file) === then)) {
      for (const [file] of known.stamps) FILE_READS.publish(file);
      return known.value;
    }
    const stamps = new Map<string, string>();
    const note = (file: unknown): unknown => stamps.set(file as string, stamp(file as string));
    FILE_READS.subscribe(note);
    try {
      const value = load();
      this.#entries.set(key, { value, stamps: [...stamps] });
      return value;
    } finally {
      FILE_READS.unsubscribe(note);
    }
  }
}
