import { InputError } from '../core/errors.js';
import { suggestName } from '../core/suggest.js';
import type { ParameterOverride, ParameterValue } from '../formats/params/params-file.js';

interface ValueTypes {
  bool: boolean;
  integer: number;
  double: number;
  string: string;
  integer_array: number[];
  double_array: number[];
  string_array: string[];
}
export type ParameterType = keyof ValueTypes;

interface Constraints {
  /** Inclusive bounds on a number. */
  readonly min?: number;
  readonly max?: number;
  readonly choices?: readonly string[];
  /** May be set while the node runs. Others are read-only once it has started. */
  readonly live?: boolean;
  /** The parameter services give its default, whatever it is. */
  readonly secret?: boolean;
}

export interface ParameterSpec<Type extends ParameterType = ParameterType> extends Constraints {
  readonly type: Type;
  /** A double whose default is NaN is optional: NaN means "not given". */
  readonly default: ValueTypes[Type];
  readonly description: string;
}

/** Throws an InputError to refuse a new value, or else returns what puts it into effect. */
export type ParameterHook = (value: ParameterValue) => () => void;

export type ParameterSchema = Readonly<Record<string, ParameterSpec>>;
export type ParametersOf<Schema extends ParameterSchema> = {
  readonly [Name in keyof Schema]: ValueTypes[Schema[Name]['type']];
};

export function parameter<Type extends ParameterType>(
  type: Type,
  defaultValue: ValueTypes[Type],
  description: string,
  constraints: Constraints = {},
): ParameterSpec<Type> {
  return { type, default: defaultValue, description, ...constraints };
}

const EXPECTED: Record<ParameterType, string> = {
  bool: 'true or false',
  integer: 'a whole number',
  double: 'a number',
  string: 'text',
  integer_array: 'a list of whole numbers',
  double_array: 'a list of numbers',
  string_array: 'a list of texts',
};

function hasType(value: unknown, type: string): boolean {
  if (type.endsWith('_array')) {
    return Array.isArray(value) && value.every((item) => hasType(item, type.replace('_array', '')));
  }
  if (type === 'integer') return Number.isSafeInteger(value);
  return typeof value === { bool: 'boolean', double: 'number', string: 'string' }[type];
}

/** What a value must be, in words. */
export function expectation({ type, min, max, choices }: ParameterSpec): string {
  if (choices) return `one of ${choices.join(', ')}`;
  if (min !== undefined && max !== undefined) return `${EXPECTED[type]} from ${min} to ${max}`;
  if (min !== undefined) return `${EXPECTED[type]} of at least ${min}`;
  return max === undefined ? EXPECTED[type] : `${EXPECTED[type]} of at most ${max}`;
}

function inBounds(value: number, spec: ParameterSpec): boolean {
  if (Number.isNaN(value)) return Number.isNaN(spec.default);
  return Number.isFinite(value) && value >= (spec.min ?? value) && value <= (spec.max ?? value);
}

/** Returns the value in the parameter's own type, or throws an InputError. */
export function checkParameter(spec: ParameterSpec, override: ParameterOverride): ParameterValue {
  const { name, location } = override;
  // YAML reads `threads:=2` as a number and `stamped:=true` as a boolean; both are fine as text.
  const value =
    spec.type === 'string' && !Array.isArray(override.value)
      ? String(override.value)
      : override.value;
  const unlisted = typeof value === 'string' && spec.choices?.includes(value) === false;
  const outside = [value].flat().some((item) => typeof item === 'number' && !inBounds(item, spec));
  if (hasType(value, spec.type) && !unlisted && !outside) return value;
  const given = typeof value === 'number' ? String(value) : JSON.stringify(value);
  throw new InputError(
    `Parameter "${name}" must be ${expectation(spec)}, but is ${given}.`,
    unlisted
      ? suggestName(value, spec.choices ?? [])
      : `Correct it, or leave it out. It means: ${spec.description}`,
    location,
  );
}

export interface ResolvedParameters<Schema extends ParameterSchema> {
  readonly values: ParametersOf<Schema>;
  /** Overrides that name no parameter. ROS passes over these, so they are no error. */
  readonly unknown: readonly ParameterOverride[];
}

export function resolveParameters<Schema extends ParameterSchema>(
  schema: Schema,
  overrides: readonly ParameterOverride[],
): ResolvedParameters<Schema> {
  const latest = new Map(overrides.map((override) => [override.name, override]));
  const values = Object.entries(schema).map(([name, spec]) => {
    const override = latest.get(name);
    return [name, override ? checkParameter(spec, override) : spec.default];
  });
  return {
    values: Object.fromEntries(values) as ParametersOf<Schema>,
    unknown: [...latest.values()].filter(({ name }) => !Object.hasOwn(schema, name)),
  };
}
