import { isAlias, isMap, isNode, isScalar, isSeq, type YAMLError } from 'yaml';
import { InputError, type SourceLocation } from '../../core/errors.js';
import { MEBIBYTE, readUserText } from '../../core/read-file.js';
import { nearestName } from '../../core/suggest.js';
import {
  fixForSyntax,
  MAX_YAML_BYTES,
  parseDocuments,
  type ParsedYaml,
} from '../yaml/yaml-syntax.js';

// rcl types scalars by its own rules and lets keys repeat, so our other YAML reader does not fit.

const MARKER = 'ros__parameters';
/** Characters that may be parsed again while mending indentation. */
const MENDING_BUDGET = MEBIBYTE;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^([+-]?)(0x[\da-f]+|0[0-7]*|[1-9]\d*)$/i;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const INFINITE = /^[+-]?(\.?(inf|Inf|INF)|infinity|Infinity|INFINITY)$/;
const NOT_A_NUMBER = /^[.+-]?(nan|NaN|NAN)$/;

export type ParameterValue = boolean | number | string | boolean[] | number[] | string[];

/** One value that the user gave. Of several with one name, the last wins. */
export interface ParameterOverride {
  readonly name: string;
  readonly value: ParameterValue;
  /** The params file that it came from. */
  readonly location?: SourceLocation;
  /** Given to every node, as under `/**`, so a node that does not know it passes over it. */
  readonly shared?: boolean;
}

/** The parameters under one node key. */
export interface ParamsBlock {
  /** The key as written, with nested keys joined: `sim_base`, `/robot1/*`, `/**`. */
  readonly node: string;
  readonly parameters: readonly ParameterOverride[];
}

interface TypedScalar {
  readonly type: 'boolean' | 'integer' | 'double' | 'text';
  readonly value: boolean | number | string;
}
type Locate = (node: unknown) => SourceLocation | undefined;

function typeOfPlain(text: string): TypedScalar {
  if (TRUE.test(text) || FALSE.test(text)) return { type: 'boolean', value: TRUE.test(text) };
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits) {
    const size = /^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits);
    return { type: 'integer', value: sign === '-' ? 0 - size : size };
  }
  if (DECIMAL.test(text) && Number.isFinite(Number(text))) {
    return { type: 'double', value: Number(text) };
  }
  if (INFINITE.test(text)) return { type: 'double', value: text[0] === '-' ? -Infinity : Infinity };
  return NOT_A_NUMBER.test(text) ? { type: 'double', value: NaN } : { type: 'text', value: text };
}

function readValue(name: string, node: unknown, at?: SourceLocation): ParameterValue {
  const refuse = (problem: string, fix: string): InputError =>
    new InputError(`Parameter "${name}" ${problem}.`, fix, at);
  const readScalar = (item: unknown): TypedScalar => {
    if (isAlias(item)) throw refuse('is an alias, which ROS 2 refuses', 'Write the value out.');
    if (isMap(item) || isSeq(item)) {
      throw refuse('must be a value or a flat list of values', 'If it is text, put it in quotes.');
    }
    const text = isScalar(item) ? (item.source ?? '') : '';
    if (isScalar(item) && (item.type?.startsWith('QUOTE') || item.tag?.endsWith(':str'))) {
      return { type: 'text', value: text };
    }
    if (text === '') throw refuse('has no value', 'Give it one, or remove it. Empty text is "".');
    return typeOfPlain(text);
  };
  if (!isSeq(node)) return readScalar(node).value;
  const items = node.items.map(readScalar);
  const types = [...new Set(items.map(({ type }) => type))];
  if (types.length > 1) {
    throw refuse(
      `mixes ${types.join(' and ')} items, but a ROS 2 list has one type`,
      'Write every item alike, as in [1.0, 2.5].',
    );
  }
  return items.map(({ value }) => value) as ParameterValue;
}

/** rcl's parser lets a [list] or a quoted text go on at any indentation, and ours does not. */
function indentContinuation(text: string, { message, pos }: YAMLError): string | undefined {
  let start = 0;
  if (/^Flow .* sufficiently indented/.test(message)) start = text.lastIndexOf('\n', pos[0]) + 1;
  if (/^Missing closing .quote/.test(message)) start = text.indexOf('\n', pos[0]) + 1;
  return start > 0 ? text.slice(0, start) + ' '.repeat(80) + text.slice(start) : undefined;
}

function parse(text: string, file?: string): { roots: unknown[]; locate: Locate } {
  const parseOnce = (source: string): ParsedYaml =>
    parseDocuments(source, { schema: 'failsafe' }, file);
  const first = parseOnce(text);
  let [parsed, mended] = [first, text];
  for (let budget = MENDING_BUDGET; parsed.error && budget > 0; budget -= mended.length) {
    const next = indentContinuation(mended, parsed.error);
    if (next === undefined) break;
    [parsed, mended] = [parseOnce(next), next];
  }
  const at = ({ lineAt }: ParsedYaml, offset = 0): SourceLocation | undefined =>
    file === undefined ? undefined : { file, line: lineAt(offset) };
  if (first.error && parsed.error) {
    throw new InputError(
      `${file ? 'This' : `"${text}"`} is not valid YAML: ${first.error.message}.`,
      file ? fixForSyntax(first.error, text) : 'Quote it.',
      at(first, first.error.pos[0]),
    );
  }
  const roots = parsed.documents.map(({ contents }) => contents);
  return { roots, locate: (node) => at(parsed, isNode(node) ? node.range?.[0] : 0) };
}

function flatten(name: string, node: unknown, locate: Locate, key?: unknown): ParameterOverride[] {
  if (!isMap(node)) {
    const location = locate(key);
    return [{ name, value: readValue(name, node, location), location }];
  }
  return node.items.flatMap((pair) =>
    flatten(`${name}${name && '.'}${String(pair.key)}`, pair.value, locate, pair.key),
  );
}

/** Reads the value of `-p name:=text`. A map gives one parameter for each of its keys. */
export function parseParameter(name: string, text: string): ParameterOverride[] {
  const { roots, locate } = parse(text);
  return flatten(name, roots[0], locate);
}

/** Whether a block's key selects the node. `*` stands for one part of a name, `**` for any. */
export function selectsNode(key: string, fullName: string): boolean {
  const names = fullName.split('/').filter(Boolean);
  // The numbers of name parts that the key so far can stand for.
  let matched = [0];
  for (const part of key.split('/').filter(Boolean)) {
    matched =
      part === '**'
        ? [...names.keys(), names.length].filter((count) => count >= matched[0])
        : matched.filter((count) => part === '*' || part === names[count]).map((n) => n + 1);
  }
  return matched.includes(names.length);
}

export interface ParamsFileOptions {
  /** A node's full name. Blocks for other nodes are then left unchecked, and come back empty. */
  readonly node?: string;
  readonly namedAt?: SourceLocation;
}

/** Reads a ROS 2 params file by rcl's rules, or throws an InputError with the line. */
export function readParamsFile(file: string, options: ParamsFileOptions = {}): ParamsBlock[] {
  const text = readUserText(file, { ...options, kind: 'params file', maxBytes: MAX_YAML_BYTES });
  const { roots, locate } = parse(text, file);
  const refuse = (problem: string, at: unknown, fix?: string): InputError =>
    new InputError(
      problem,
      fix ?? `Nest the values under a node's name (or /**), and then "${MARKER}:".`,
      locate(at),
    );
  const concerns = (key: string): boolean => !options.node || selectsNode(key, options.node);

  const blocksUnder = (path: string[], node: unknown, key: unknown): ParamsBlock[] => {
    if (path.at(-1) === MARKER) {
      const name = path.slice(0, -1).join('/').replace(/\/+/g, '/');
      if (name === '') throw refuse(`"${MARKER}" has no node name above it.`, key);
      if (!concerns(name)) return [{ node: name, parameters: [] }];
      if (!isMap(node)) throw refuse(`"${MARKER}" must hold names with values.`, key);
      const shared = name.endsWith('*');
      const parameters = flatten('', node, locate).map((one) => ({ ...one, shared }));
      return [{ node: name, parameters }];
    }
    const nearMiss = path.length > 1 && nearestName(String(key), [MARKER]);
    if (isMap(node) && !nearMiss) {
      return node.items.flatMap((pair) =>
        blocksUnder([...path, String(pair.key)], pair.value, pair.key),
      );
    }
    const owners = path.map((_, depth) => path.slice(0, depth).join('/')).slice(1);
    if (owners.length > 0 && !owners.some(concerns)) return [];
    throw refuse(
      `"${String(key)}" is not under "${MARKER}".`,
      key,
      nearMiss ? `Did you mean "${MARKER}", with two underscores?` : undefined,
    );
  };
  // YAML writers put `null` in a file that holds nothing.
  const filled = roots.filter((root) => !(isScalar(root) && /^(null|~)$/.test(root.source ?? '')));
  if (!filled.every(isMap)) {
    throw refuse(
      'This is not a params file: it must hold names with values, or nothing at all.',
      filled.find((root) => !isMap(root)),
    );
  }
  return filled.flatMap((root) => blocksUnder([], root, root));
}

/** As in rcl, blocks apply in the order of their key's first appearance, however specific. */
export function overridesFor(
  blocks: readonly ParamsBlock[],
  fullName: string,
): ParameterOverride[] {
  const selected = blocks.filter(({ node }) => selectsNode(node, fullName));
  return [...new Set(selected.map(({ node }) => node))].flatMap((key) =>
    selected.filter(({ node }) => node === key).flatMap(({ parameters }) => parameters),
  );
}

/** Words for the commonest surprise: a block that names the node, but not its namespace. */
export function missedBlockWarning(
  blocks: readonly ParamsBlock[],
  fullName: string,
): string | undefined {
  const name = fullName.slice(fullName.lastIndexOf('/') + 1);
  const keys = blocks.map(({ node }) => node);
  if (keys.some((key) => key.endsWith(name) && selectsNode(key, fullName))) return undefined;
  if (!keys.includes(name) && !keys.includes(`/${name}`)) return undefined;
  return `The parameters for "${name}" do not apply to ${fullName}. Key them "/**/${name}".`;
}
