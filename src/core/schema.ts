// The kinds of value that the schemas of all our files are made of.
import { z } from 'zod';
import { MAX_COORDINATE } from './read-file.js';
import { suggestName } from './suggest.js';

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const TRUE = /^(y|yes|true|on|1)$/i;
const FALSE = /^(n|no|false|off|0)$/i;

/** Lets a number schema take a quoted number too. */
export function numeric<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<Schema> {
  return z.preprocess(
    (value) => (typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value),
    schema,
  );
}

/** A boolean in any of YAML 1.1's spellings, or 0 or 1. */
export const flag = z.preprocess((value) => {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  if (TRUE.test(String(value))) return true;
  return FALSE.test(String(value)) ? false : value;
}, z.boolean());

/** A block that refuses unknown keys. The issue's message is the fix. */
export function block<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? suggestName(issue.keys[0], Object.keys(shape))
        : undefined,
  });
}

export const lowerCase = (value: unknown): unknown =>
  typeof value === 'string' ? value.trim().toLowerCase() : value;

export function between(least: number, most: number, unit = ''): z.ZodType<number> {
  const expected = `a number from ${least} to ${most}${unit && ` (${unit})`}`;
  return numeric(z.number(expected).min(least, expected).max(most, expected));
}

export function whole(least: number, most: number): z.ZodType<number> {
  const expected = `a whole number from ${least} to ${most}`;
  return numeric(z.int(expected).min(least, expected).max(most, expected));
}

/** One of some names, in any case, or another spelling of one. */
export function choice<const Name extends string>(
  names: readonly Name[],
  spellings: Readonly<Record<string, NoInfer<Name>>> = {},
): z.ZodType<Name> {
  const usual = new Map<unknown, Name>(Object.entries(spellings));
  return z
    .preprocess((value) => usual.get(lowerCase(value)) ?? lowerCase(value), z.enum(names))
    .meta({ enum: [...names, ...Object.keys(spellings)] });
}

export const text = z
  .preprocess((value) => (typeof value === 'number' ? `${value}` : value), z.string())
  .meta({ type: ['string', 'number'] });

/** A list of fixed length. Its own message is clearer than one about a missing item. */
export function row<Items extends [z.ZodType, ...z.ZodType[]]>(
  names: string,
  items: Items,
): z.ZodPreprocess<z.ZodTuple<Items, null>> {
  return z.preprocess(
    (value) => (Array.isArray(value) && value.length === items.length ? (value as unknown) : null),
    z.tuple(items, `a list of [${names}]`),
  );
}

/** A full turn, with room for rounding. It catches angles given in degrees. */
export const MAX_ANGLE = 6.3;

export const inRadians = `in radians, from -${MAX_ANGLE} to ${MAX_ANGLE}`;
export const coordinate = between(-MAX_COORDINATE, MAX_COORDINATE);
export const size = numeric(z.number().positive().max(MAX_COORDINATE));
export const factor = coordinate.refine((value) => value !== 0, 'other than 0');
export const path = z.string().min(1);

export function namedList<Item extends z.ZodType>(item: Item, names: string): z.ZodArray<Item> {
  const wanted = `a list of [${names}]`;
  return z.array(item, wanted).length(names.split(',').length, wanted);
}

export const anglesFrom = (first: number) => (values: number[]) =>
  values.slice(first).every((angle) => Math.abs(angle) <= MAX_ANGLE);

/** Seconds: a day. */
const MAX_TIME = 86_400;

export const seconds = between(0, MAX_TIME);
export const point = namedList(coordinate, 'x, y');
export const planarPose = namedList(coordinate, 'x, y, yaw').refine(
  anglesFrom(2),
  `a pose with its yaw ${inRadians}`,
);

const POSE = 'a list of [x, y, z] or [x, y, z, roll, pitch, yaw]';
export const spatialPose = z
  .array(coordinate, POSE)
  .refine(({ length }) => length === 3 || length === 6, POSE)
  .refine(anglesFrom(3), `a pose with angles ${inRadians}`)
  .describe("Of a shape's centre or a file's origin: x, y, z, and perhaps roll, pitch, yaw.");

function withSmallType(entry: unknown): unknown {
  const type = entry instanceof Object && 'type' in entry ? entry.type : undefined;
  return typeof type === 'string' ? { ...(entry as object), type: type.toLowerCase() } : entry;
}

/** One of some blocks, told apart by their `type` in any case. */
export function byType<const Blocks extends readonly [z.ZodObject, ...z.ZodObject[]]>(
  blocks: Blocks,
): z.ZodPreprocess<z.ZodDiscriminatedUnion<Blocks, 'type'>> {
  const types = blocks.flatMap(({ shape }) => [...(shape.type as z.ZodLiteral<string>).values]);
  const union = z.discriminatedUnion('type', blocks, {
    error: ({ code }) => (code === 'invalid_union' ? `one of ${types.join(', ')}` : undefined),
  });
  return z.preprocess(withSmallType, union);
}
