import { InputError } from '../core/errors.js';
import { resolveUserPath } from '../core/paths.js';
import { suggestName } from '../core/suggest.js';

/** One `name:=value` argument of a launch. */
export interface Argument<Value = unknown> {
  /** What it takes, for messages: "a whole number". */
  readonly expected: string;
  readonly choices?: readonly string[];
  readonly default: Value;
  readonly description: string;
  /** Undefined where the text is no such value. */
  parse(text: string): Value | undefined;
}

export type ArgumentDeclarations = Readonly<Record<string, Argument>>;
export type ArgumentValues<Declared extends ArgumentDeclarations> = {
  readonly [Name in keyof Declared]: Declared[Name]['default'];
};

/** An argument with no default is undefined until it is given. */
type Declared<Value, Default> = Argument<undefined extends Default ? Value | undefined : Value>;

function declarer<Value>(expected: string, parse: (text: string) => Value | undefined) {
  return <Default extends Value | undefined>(defaultValue: Default, description: string) =>
    ({ expected, default: defaultValue, description, parse }) as Declared<Value, Default>;
}

const BOOLEANS = new Map(
  Object.entries({ true: true, 1: true, yes: true, false: false, 0: false, no: false }),
);

function parseNumber(text: string): number | undefined {
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** Each takes the default, which may be undefined, and then the help text. */
export const arg = {
  string: declarer('text', (text) => text),
  /** A path that is typed is made absolute, starting at the current folder. */
  path: declarer('a path', (text) => resolveUserPath(text)),
  number: declarer('a number', parseNumber),
  integer: declarer('a whole number', (text) =>
    Number.isSafeInteger(parseNumber(text)) ? Number(text) : undefined,
  ),
  boolean: declarer('true or false', (text) => BOOLEANS.get(text.toLowerCase())),
  choice<const Choice extends string, Default extends NoInfer<Choice> | undefined>(
    choices: readonly Choice[],
    defaultValue: Default,
    description: string,
  ): Declared<Choice, Default> {
    const parse = (text: string): Choice | undefined =>
      choices.find((choice) => choice === text) ??
      choices.find((choice) => choice.toLowerCase() === text.toLowerCase()) ??
      choices.find((choice) => choice === String(BOOLEANS.get(text)));
    const declare = declarer(`one of ${choices.join(', ')}`, parse);
    return { ...declare(defaultValue, description), choices };
  },
};

/** Every launch has these. They hold for all that it includes. */
export const COMMON_ARGUMENTS = {
  ros: arg.choice(
    ['auto', 'true', 'false'],
    'auto',
    'Run on ROS 2 (true), on the in-process bus (false), or on ROS 2 where there is one (auto).',
  ),
  use_composition: arg.boolean(
    true,
    "Run rayrover's nodes in one process. With false each gets its own, which needs ROS 2.",
  ),
  remaps: arg.string(
    undefined,
    'Topics and services to rename in every node, as from:=to,from:=to. NODE:from:=to is for one node.',
  ),
};

/** Splits each word at its first `:=`. Of two with one name, the last wins. */
export function splitAssignments(words: readonly string[]): Map<string, string> {
  return new Map(
    words.map((word) => {
      const [, name, value] = /^([^=]+?):=(.+)$/s.exec(word) ?? [];
      if (name) return [name, value];
      const meant = /^(\w+)(?:=|:)([^=].*)$/s.exec(word);
      throw new InputError(
        `"${word}" is no launch argument, which has the form name:=value.`,
        meant
          ? `Did you mean "${meant[1]}:=${meant[2]}"?`
          : 'Give both a name and a value, with no space around ":=".',
      );
    }),
  );
}

/** What other ROS 2 launches call some of ours. */
const USUAL_NAMES = new Map([
  ['map', 'world'],
  ['x_pose', 'x'],
  ['y_pose', 'y'],
  ['model', 'urdf'],
]);

function fixForUnknown(name: string, known: readonly string[]): string {
  if (known.length === 0) return 'This launch takes no arguments.';
  const ours = USUAL_NAMES.get(name);
  return suggestName(ours && known.includes(ours) ? ours : name, known);
}

export function resolveArguments<Declared extends ArgumentDeclarations>(
  declared: Declared,
  given: ReadonlyMap<string, string>,
): ArgumentValues<Declared> {
  const values = new Map(Object.entries(declared).map(([name, one]) => [name, one.default]));
  for (const [name, text] of given) {
    if (!values.has(name)) {
      throw new InputError(
        `There is no launch argument "${name}".`,
        fixForUnknown(name, [...values.keys()]),
      );
    }
    const { expected, choices, description } = declared[name];
    const value = declared[name].parse(text);
    if (value === undefined) {
      throw new InputError(
        `Argument "${name}" must be ${expected}, but is "${text}".`,
        choices
          ? suggestName(text, choices)
          : `Correct it, or leave it out. It means: ${description}`,
      );
    }
    values.set(name, value);
  }
  return Object.fromEntries(values) as ArgumentValues<Declared>;
}

/** The text of `--show-args`. */
export function describeArguments(declared: ArgumentDeclarations): string {
  const entries = Object.entries(declared).map(([name, one]) => {
    const fallback = one.default === undefined ? 'none' : JSON.stringify(one.default);
    return `  ${name} (${one.expected}; default: ${fallback})\n      ${one.description}\n`;
  });
  return `Arguments (pass them as name:=value):\n\n${entries.join('')}`;
}
