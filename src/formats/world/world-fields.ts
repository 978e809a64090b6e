// The kinds of value that the blocks of a world file share.
import { z } from 'zod';
import { MAX_COORDINATE } from '../mesh/parts.js';
import { numeric } from '../yaml/validate.js';

/** A full turn, with room for rounding. It catches angles given in degrees. */
export const MAX_ANGLE = 6.3;

export const inRadians = `in radians, from -${MAX_ANGLE} to ${MAX_ANGLE}`;
export const coordinate = numeric(z.number().min(-MAX_COORDINATE).max(MAX_COORDINATE));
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

export const seconds = numeric(z.number().min(0).max(MAX_TIME));
export const point = namedList(coordinate, 'x, y');
export const planarPose = namedList(coordinate, 'x, y, yaw').refine(
  anglesFrom(2),
  `a pose with its yaw ${inRadians}`,
);
export const text = z.union([z.string(), z.number()], 'text').transform(String);

const POSE = 'a list of [x, y, z] or [x, y, z, roll, pitch, yaw]';
export const spatialPose = z
  .array(coordinate, POSE)
  .refine(({ length }) => length === 3 || length === 6, POSE)
  .refine(anglesFrom(3), `a pose with angles ${inRadians}`)
  .describe("Of a shape's centre or a file's origin: x, y, z, and perhaps roll, pitch, yaw.");

/** One of some words, in any case. */
export function word<const Word extends string>(
  words: readonly Word[],
): z.ZodPreprocess<z.ZodEnum<{ [One in Word]: One }>> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.toLowerCase() : value),
    z.enum(words),
  );
}

type Blocks = readonly [z.ZodObject, ...z.ZodObject[]];

function withSmallType(entry: unknown): unknown {
  const type = entry instanceof Object && 'type' in entry ? entry.type : undefined;
  return typeof type === 'string' ? { ...(entry as object), type: type.toLowerCase() } : entry;
}

/** One of some blocks, told apart by their `type` in any case. */
export function byType<const Options extends Blocks>(
  types: readonly string[],
  options: Options,
): z.ZodPreprocess<z.ZodDiscriminatedUnion<Options, 'type'>> {
  const union = z.discriminatedUnion('type', options, {
    error: ({ code }) => (code === 'invalid_union' ? `one of ${types.join(', ')}` : undefined),
  });
  return z.preprocess(withSmallType, union);
}
