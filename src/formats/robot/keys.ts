// The kinds of key that a robot file's schema is made of. Each takes the text that editors show.
import { z } from 'zod';
import { describeLocation, type SourceLocation } from '../../core/errors.js';
import { between, flag, lowerCase, row, text } from '../../core/schema.js';
import type { YamlFile } from '../../core/validate.js';

const unlessEmpty = (value: unknown): unknown =>
  value === null || value === '' ? undefined : value;

/** A block that may be missing or empty. Keys that we do not know are passed over. */
export function section<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  shorthand?: { types: string[]; expand: (value: unknown) => unknown },
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const expand = (value: unknown): unknown => shorthand?.expand(value) ?? value ?? {};
  const type = ['object', 'null', ...(shorthand?.types ?? [])];
  return z.preprocess(expand, z.object(shape)).prefault({}).meta({ description, type });
}

/** A value that may be missing or left empty. */
export function optional<Output>(
  schema: z.ZodType<Output>,
  description: string,
): z.ZodOptional<z.ZodType<Output | undefined>> {
  return z.preprocess(unlessEmpty, schema.optional()).optional().describe(description);
}

/** A value with a default. */
export function setting<Output>(
  schema: z.ZodType<Output>,
  fallback: NoInfer<Output>,
  description: string,
): z.ZodType<Output> {
  return schema.prefault(fallback).describe(description);
}

export const PASSED_OVER = z
  .unknown()
  .optional()
  .describe("linorobot2's; rayrover passes it over.");

/** Keys that are known, so that they are not taken for misspellings. */
export function passedOver(names: string): object {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, PASSED_OVER]));
}

/** `length` numbers, from one number or from a list that is repeated to fill them. */
export function spread(item: z.ZodType<number>, length: number, shorter = 1): z.ZodType<number[]> {
  const lengths = shorter > 1 ? `${shorter} or ${length}` : length;
  const expected = `one number, or a list of ${lengths}`;
  const fill = (value: unknown): unknown => {
    const given: unknown[] = Array.isArray(value) ? value : [value];
    if (![1, shorter, length].includes(given.length)) return null;
    return Array.from({ length }, (_, i) => given[i % given.length]);
  };
  return z.preprocess(fill, z.array(item, expected)).meta({ type: ['number', 'array'] });
}

/** Editors read YAML 1.2, where `yes` and `off` are text. */
export const toggle = flag.meta({
  type: ['boolean', 'string'],
  pattern: '^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$',
});
export const isOff = (value: unknown): boolean => flag.safeParse(value).data === false;

export const partSize = between(0.001, 10, 'metres');
export const offset = between(-10, 10, 'metres');
export const angle = between(-7, 7, 'radians');
export const degrees = between(-720, 720, 'degrees');
export const mass = between(0.001, 10_000, 'kg');

const MAX_SECTORS = 64;
export const sectors = z
  .array(
    row('from, to', [degrees, degrees]).refine(
      ([from, to]) => (to - from) % 360 !== 0,
      'a sector that is neither empty nor the whole circle',
    ),
  )
  .max(MAX_SECTORS);

export const stamped = optional(
  z.preprocess(lowerCase, z.union([z.literal('auto'), toggle], 'auto, true or false')),
  'True if cmd_vel carries TwistStamped, false for Twist, or auto.',
);

export type Path = readonly PropertyKey[];

/** Notes something that is allowed but probably not meant, at a dotted path or a list of keys. */
export type Warn = (path: string | Path, text: string) => void;

export function locateKey(yaml: YamlFile, path: string | Path): SourceLocation {
  return yaml.locate(typeof path === 'string' ? path.split('.') : path);
}

export function warnInto(warnings: string[], yaml: YamlFile): Warn {
  return (path, text) => warnings.push(`${describeLocation(locateKey(yaml, path))}: ${text}`);
}

/** The keys of a block. Anything else has none. */
export function asBlock(value: unknown): Record<string, unknown> {
  return value instanceof Object && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

/** Text that may be left empty. */
export const label = text.meta({ type: ['string', 'number', 'null'] });
