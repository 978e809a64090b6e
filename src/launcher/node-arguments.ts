import { inspect } from 'node:util';
import { InputError, type SourceLocation } from '../core/errors.js';
import { yamlText } from '../core/parameter-text.js';
import { resolveUserPath } from '../core/paths.js';
import type { Word } from '../core/process/child.js';
import type { ParameterValue } from '../formats/params/params-file.js';
import type { NodeOptions } from '../runtime/node.js';
import { Double, type ParameterSources, type ParameterValues } from './actions.js';
import { isRecord } from './check-settings.js';

export interface NamedValue {
  readonly name: string;
  readonly value: ParameterValue;
  /** Its numbers are written with a point, even whole ones. */
  readonly double?: boolean;
}

export type ParameterSource = ({ readonly file: string } | { readonly values: NamedValue[] }) & {
  readonly location?: SourceLocation;
  /** A group gave it to all its nodes. */
  readonly shared: boolean;
};

function flatten(values: ParameterValues, prefix = ''): NamedValue[] {
  return Object.entries(values).flatMap(([key, given]) => {
    const name = prefix + key;
    const double = given instanceof Double;
    const value: unknown = double ? given.value : given;
    if (value === undefined) return [];
    if (isRecord(value)) return flatten(value as ParameterValues, `${name}.`);
    const items: unknown[] = Array.isArray(value) ? value : [value];
    const types = double ? ['number'] : ['boolean', 'number', 'string'];
    if (types.some((type) => items.every((item) => typeof item === type))) {
      return [{ name, value: value as ParameterValue, double }];
    }
    throw new InputError(
      `Parameter "${name}" is ${inspect(value)}, which no ROS 2 parameter can hold.`,
      'Give a boolean, a number, text, or a list of one of those.',
    );
  });
}

export function readSources(
  sources: ParameterSources | undefined,
  folder: string,
  origin: Pick<ParameterSource, 'location' | 'shared'>,
): ParameterSource[] {
  return [sources].flat().flatMap((source): ParameterSource[] => {
    if (!source) return [];
    return typeof source === 'string'
      ? [{ ...origin, file: resolveUserPath(source, folder) }]
      : [{ ...origin, values: flatten(source) }];
  });
}

/** The most that goes on a command line: Linux refuses a word of 128 KiB, such as a large URDF. */
const MAX_WORD = 4096;

/**
 * The words from `--ros-args` on.
 * @param key What selects the node in a params file.
 */
export function rosArguments(
  { name, namespace, remaps = [], logLevel }: NodeOptions,
  sources: readonly ParameterSource[],
  key: string,
): Word[] {
  const words: Word[] = ['--ros-args'];
  if (logLevel) words.push('--log-level', logLevel);
  if (name) words.push('-r', `__node:=${name}`);
  if (namespace && namespace !== '/') words.push('-r', `__ns:=${namespace}`);
  for (const source of sources) {
    if ('file' in source) {
      words.push('--params-file', source.file);
      continue;
    }
    const pairs = source.values.map((one) => [one.name, yamlText(one)]);
    const short = pairs.every(([, text]) => text.length <= MAX_WORD);
    // A `-p` can lose to a params file before it, so values after one go in a file of their own.
    if (short && !words.includes('--params-file')) {
      words.push(...pairs.flatMap((pair) => ['-p', pair.join(':=')]));
    } else if (pairs.length > 0) {
      const lines = pairs.map(([one, text]) => `    ${JSON.stringify(one)}: ${text}\n`);
      words.push('--params-file', { fileText: `${key}:\n  ros__parameters:\n${lines.join('')}` });
    }
  }
  return [...words, ...remaps.flatMap((remap) => ['-r', remap.join(':=')])];
}
