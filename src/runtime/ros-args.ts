import { InputError } from '../core/errors.js';
import { resolveUserPath } from '../core/paths.js';
import { suggestName } from '../core/suggest.js';
import {
  missedBlockWarning,
  overridesFor,
  type ParamsBlock,
  parseParameter,
  readParamsFile,
} from '../formats/params/params-file.js';
import { fullNodeName } from './names.js';
import type { NodeOptions } from './node.js';

const SHORT_FLAGS = new Map(
  Object.entries({ '-p': '--param', '-r': '--remap', '-e': '--enclave' }),
);
const WITHOUT_EFFECT = ['--enclave', '--log-config-file', '--log-file-name'];
const WITH_VALUE = ['--param', '--params-file', '--remap', '--log-level', ...WITHOUT_EFFECT];
const SWITCHES = ['stdout', 'rosout', 'external-lib'].flatMap((sink) => [
  `--enable-${sink}-logs`,
  `--disable-${sink}-logs`,
]);
const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'fatal', 'unset'] as const;
const SPECIAL_REMAPS = ['__node', '__name', '__ns'];

interface Flag {
  readonly flag: string;
  readonly value: string;
  /** A remap outside --ros-args, as ROS 1 wrote them. */
  readonly bare?: boolean;
}

/** `[node:]from:=to`, the form of both remaps and parameters. */
export interface Rule {
  readonly node?: string;
  readonly from: string;
  readonly to: string;
}

export interface RosArgs {
  readonly options: NodeOptions;
  /** False after `--disable-stdout-logs`. */
  readonly consoleLogs: boolean;
  /** What was given but has no effect. */
  readonly warnings: readonly string[];
}

function refuseStray(word: string): InputError {
  return new InputError(
    `"${word}" is no argument of a node.`,
    /^[^-].*=/.test(word)
      ? `To set a parameter, write: --ros-args -p ${word.replace(/:?=/, ':=')}`
      : 'ROS flags go after --ros-args, as in: --ros-args -p name:=value -r from:=to',
  );
}

/** rcl would take `world:=rooms` for a remap, and the node would run in the wrong world. */
function isBareRemap(word: string, parameterNames: readonly string[]): boolean {
  return /^[\w~/].*:=./.test(word) && !parameterNames.includes(word.split(':=')[0]);
}

function readFlags(words: readonly string[], parameterNames: readonly string[]): Flag[] {
  const flags: Flag[] = [];
  let inside = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    const flag = SHORT_FLAGS.get(word) ?? word;
    if (word === '--ros-args' || word === '--') inside = word !== '--';
    else if (!inside && isBareRemap(word, parameterNames))
      flags.push({ flag: '--remap', value: word, bare: true });
    else if (!inside || !word.startsWith('-')) throw refuseStray(word);
    else if (SWITCHES.includes(flag)) flags.push({ flag, value: '' });
    else if (!WITH_VALUE.includes(flag)) {
      const fix = suggestName(word, [...WITH_VALUE, ...SWITCHES]);
      throw new InputError(`There is no ROS flag "${word}".`, fix);
    } else if (++index < words.length) flags.push({ flag, value: words[index] });
    else throw new InputError(`"${word}" has no value after it.`, 'Give one, or remove the flag.');
  }
  return flags;
}

function parseRule(text: string, form: string): Rule {
  const rule = /^(?:(\w+):(?!\/\/))?((?:ros(?:topic|service):\/\/(?!__))?[^\s:=]+):=(.+)$/s.exec(
    text,
  );
  if (rule) return { node: rule[1], from: rule[2], to: rule[3] };
  throw new InputError(
    `"${text}" does not have the form ${form}.`,
    /^[^:=]+=./.test(text)
      ? `Did you mean "${text.replace('=', ':=')}"?`
      : 'Give both sides, with no space around ":=".',
  );
}

export function parseRemap(text: string): Rule {
  const rule = parseRule(text, '[node:]from:=to');
  if (rule.from.startsWith('__') && !SPECIAL_REMAPS.includes(rule.from)) {
    const fix = suggestName(rule.from, SPECIAL_REMAPS);
    throw new InputError(`There is no special remap "${rule.from}".`, fix);
  }
  if (rule.from === '__ns' && !rule.to.startsWith('/')) {
    const fix = `Write __ns:=/${rule.to}`;
    throw new InputError(`The namespace "${rule.to}" must begin with a slash.`, fix);
  }
  return rule;
}

/** Each text is `level` or `logger:=level`. A node's own logger beats the default, unless it is unset. */
function readLogLevel(texts: readonly string[], fullName: string): NodeOptions['logLevel'] {
  const levels = new Map(
    texts.map((text) => {
      const [typed, logger = ''] = text.split(':=').reverse();
      const level = LOG_LEVELS.find((known) => known === typed.toLowerCase());
      if (level) return [logger, level];
      throw new InputError(`There is no log level "${typed}".`, suggestName(typed, LOG_LEVELS));
    }),
  );
  const parts = fullName.split('/').slice(1);
  const loggers = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('.'));
  return [...loggers, '']
    .map((logger) => levels.get(logger))
    .filter((level) => level !== 'unset')
    .find(Boolean);
}

function readBlocks({ flag, value }: Flag, fullName: string): ParamsBlock[] {
  if (flag === '--params-file') return readParamsFile(resolveUserPath(value), { node: fullName });
  if (flag !== '--param') return [];
  const { node = '/**', from, to } = parseRule(value, '[node:]name:=value');
  return [{ node, parameters: parseParameter(from, to) }];
}

/**
 * Reads a node's command line as rcl does, params files included, or throws an InputError.
 * @param parameterNames The node's own.
 */
export function parseRosArgs(
  words: readonly string[],
  defaultName: string,
  parameterNames: readonly string[] = [],
): RosArgs {
  const flags = readFlags(words, parameterNames);
  const listValues = (wanted: string): string[] =>
    flags.filter(({ flag }) => flag === wanted).map(({ value }) => value);

  // A `node:` prefix means the default name on a `__node` rule, and the new name on all others.
  const rules = listValues('--remap').map(parseRemap);
  const rulesFor = (name: string): Rule[] => rules.filter(({ node = name }) => node === name);
  const renaming = rulesFor(defaultName).find(({ from }) => from === '__node' || from === '__name');
  const name = renaming?.to ?? defaultName;
  const namespace = rulesFor(name).find(({ from }) => from === '__ns')?.to ?? '/';
  const fullName = fullNodeName(name, namespace);

  const blocks = flags.flatMap((flag) => readBlocks(flag, fullName));
  const logsTo = (sink: string): boolean =>
    flags.findLast(({ flag }) => flag.endsWith(`-${sink}-logs`))?.flag !== `--disable-${sink}-logs`;
  const ignored = WITHOUT_EFFECT.filter((flag) => listValues(flag).length > 0);
  return {
    options: {
      name,
      namespace,
      remaps: rulesFor(name)
        .filter(({ from }) => !SPECIAL_REMAPS.includes(from))
        .map(({ from, to }) => [from, to]),
      parameters: overridesFor(blocks, fullName),
      logLevel: readLogLevel(listValues('--log-level'), fullName),
      rosout: logsTo('rosout'),
    },
    consoleLogs: logsTo('stdout'),
    warnings: [
      ...ignored.map((flag) => `${flag} has no effect on rayrover's nodes.`),
      ...flags
        .filter(({ bare }) => bare)
        .map(
          ({ value }) =>
            `"${value}" is taken for a remap, in a form that ROS 2 deprecates. Write: --ros-args -r ${value}`,
        ),
      missedBlockWarning(blocks, fullName),
    ].filter((warning) => warning !== undefined),
  };
}
