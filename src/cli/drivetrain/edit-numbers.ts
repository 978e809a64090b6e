import { isDeepStrictEqual } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { isAlias, isCollection, isMap, isNode, isScalar } from 'yaml';
import type { YamlPath } from '../../compat/nav2/nav2-demands.js';
import { InputError } from '../../core/errors.js';
import { decodeText } from '../../core/read-file.js';
import { parseYaml } from '../../formats/yaml/yaml-file.js';
import { type YamlFile } from '../../core/validate.js';

export interface Edit {
  readonly path: YamlPath;
  readonly to: number;
}

/** ROS 2 reads `1` as an integer, and YAML 1.1 reads `1e-7` as text. */
export function asDouble(value: number): string {
  return value.toLocaleString('en-US', {
    useGrouping: false,
    minimumFractionDigits: 1,
    maximumFractionDigits: 20,
    signDisplay: 'negative',
  });
}

export function valueAt(root: unknown, path: YamlPath): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | null)?.[key], root);
}

function nodeAt({ document }: YamlFile, path: YamlPath): unknown {
  const child = (parent: unknown, key: string | number): unknown => {
    const node = isAlias(parent) ? parent.resolve(document) : parent;
    if (!isCollection(node)) return undefined;
    if (node.has(key) || !isMap(node)) return node.get(key, true);
    const merge = node.items.find((pair) => isScalar(pair.key) && pair.key.source === '<<');
    return child(merge?.value, key);
  };
  return path.reduce(child, document.contents);
}

/**
 * Where each visible ASCII character lies. Decoding changes line ends and all that is not ASCII,
 * but keeps these and their order, so they tie a place in the text to its place in the bytes.
 */
function landmarks(length: number, codeAt: (index: number) => number): number[] {
  const found: number[] = [];
  for (let i = 0; i < length; i++) if (codeAt(i) > 0x20 && codeAt(i) < 0x7f) found.push(i);
  return found;
}

interface CodeUnits {
  readonly width: number;
  readonly read: (index: number) => number;
  readonly encode: (ascii: string) => Buffer;
}

function codeUnits(bytes: Buffer): CodeUnits {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  if (encoding === 'utf-8') {
    return { width: 1, read: (i) => bytes[i], encode: (ascii) => Buffer.from(ascii) };
  }
  const wide = (ascii: string): Buffer => Buffer.from(ascii, 'utf16le');
  return encoding === 'utf-16be'
    ? { width: 2, read: (i) => bytes.readUInt16BE(2 * i), encode: (ascii) => wide(ascii).swap16() }
    : { width: 2, read: (i) => bytes.readUInt16LE(2 * i), encode: wide };
}

/** The characters of a value, without its quotes, anchor or tag. */
function sourceSpan(node: unknown, text: string): { start: number; end: number } | undefined {
  if (!isNode(node) || !node.range || isCollection(node)) return undefined;
  const token = /^(['"]?\s*)([^\s'"]+)\s*['"]?$/.exec(text.slice(node.range[0], node.range[1]));
  if (!token) return undefined;
  const start = node.range[0] + token[1].length;
  return { start, end: start + token[2].length };
}

/** As plain data that shares nothing, with quoted numbers read as numbers. */
function plainCopy(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value), (_key, item: unknown) =>
    typeof item === 'string' && /\d/.test(item) && !Number.isNaN(Number(item))
      ? Number(item)
      : item,
  );
}

function firstDifference(a: unknown, b: unknown): YamlPath {
  if (!(a instanceof Object && b instanceof Object)) return [];
  const key = Object.keys(a).find((k) => !isDeepStrictEqual(valueAt(a, [k]), valueAt(b, [k])));
  return key === undefined ? [] : [key, ...firstDifference(valueAt(a, [key]), valueAt(b, [key]))];
}

/** An edit of an anchored value would also change its aliases, which nobody asked for. */
function checkOutcome(before: YamlFile, after: YamlFile, edits: readonly Edit[]): void {
  const [expected, actual] = [plainCopy(before.value), plainCopy(after.value)];
  for (const { path, to } of edits) {
    (valueAt(expected, path.slice(0, -1)) as Record<string, number>)[path[path.length - 1]] = to;
  }
  if (isDeepStrictEqual(expected, actual)) return;
  const path = firstDifference(expected, actual);
  throw new InputError(
    `"${path.join('.')}" cannot be kept right, as it is shared or not written as a plain number.`,
    'Write its value out in place of any alias, then try again. Nothing was changed.',
    before.locate(path),
  );
}

/** A YAML file's bytes with some numbers replaced, and every other byte as it was. */
export function editNumbers(bytes: Buffer, file: string, edits: readonly Edit[]): Buffer {
  const text = decodeText(bytes);
  const yaml = parseYaml(text, file);
  const { width, read, encode } = codeUnits(bytes);
  const inText = landmarks(text.length, (i) => text.charCodeAt(i));
  const inBytes = landmarks(Math.floor(bytes.length / width), read);
  const byteOffsetAt = (offset: number): number => width * inBytes[inText.indexOf(offset)];
  const spans = edits.flatMap(({ path, to }) => {
    const span = sourceSpan(nodeAt(yaml, path), text);
    return span
      ? [{ start: byteOffsetAt(span.start), end: byteOffsetAt(span.end - 1) + width, to }]
      : [];
  });
  const pieces: Buffer[] = [];
  let done = 0;
  for (const { start, end, to } of spans.sort((a, b) => a.start - b.start)) {
    if (!(start >= done && end > start)) continue;
    pieces.push(bytes.subarray(done, start), encode(asDouble(to)));
    done = end;
  }
  const edited = Buffer.concat([...pieces, bytes.subarray(done)]);
  checkOutcome(yaml, parseYaml(decodeText(edited), file), edits);
  return edited;
}
