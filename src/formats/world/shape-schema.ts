import { z } from 'zod';
import {
  block,
  choice,
  coordinate,
  factor,
  flag,
  namedList,
  numeric,
  path,
  size,
} from '../../core/schema.js';
import { materialSchema } from './appearance-schema.js';

/** A block for each type of shape, with `more` keys. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- zod infers it
export function shapeBlocks<More extends z.ZodRawShape>(keys: More) {
  const more = { ...keys, material: materialSchema.optional() };
  return [
    block({ type: z.literal('box'), ...more, size: namedList(size, 'x, y, z') }),
    block({
      type: z.literal(['cylinder', 'cone', 'capsule']),
      ...more,
      radius: size,
      length: size.describe("Along z. A capsule's round ends come on top."),
    }),
    block({ type: z.literal('sphere'), ...more, radius: size }),
    block({ type: z.literal('ellipsoid'), ...more, radii: namedList(size, 'x, y, z') }),
    block({
      type: z.literal('mesh'),
      ...more,
      file: path.describe("An STL, OBJ, PLY, glTF, GLB or COLLADA file, from this file's folder."),
      scale: z
        .union(
          [factor, namedList(factor, 'x, y, z')],
          'a number or a list of [x, y, z], other than 0',
        )
        .optional()
        .describe("Along the file's axes: 0.001 for millimetres."),
      up: choice(['x', 'y', 'z'])
        .optional()
        .describe("Which of the file's axes is up. By default what the file says, or else z."),
    }),
    block({
      type: z.literal('sdf'),
      ...more,
      file: path.describe("An SDF world or model, a model's folder, or model://NAME."),
      loose: flag
        .optional()
        .describe('Among the objects, false leaves out its models that are not static.'),
      actors: flag.optional().describe('Among objects, false leaves out the actors of the file.'),
    }),
    block({
      type: z.literal('triangles'),
      ...more,
      vertices: z.array(namedList(coordinate, 'x, y, z')),
      faces: z
        .array(namedList(numeric(z.int().min(0)), 'a, b, c'))
        .min(1)
        .describe('Three numbers of vertices for each, from 0.'),
    }),
  ] as const;
}

export const shapeSchema = z.discriminatedUnion('type', shapeBlocks({}));
export type ShapeEntry = z.output<typeof shapeSchema>;
