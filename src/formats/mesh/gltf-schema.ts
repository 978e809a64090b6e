import { z } from 'zod';

const index = z.int().min(0);
const numbers = (count: number): z.ZodArray<z.ZodNumber> => z.array(z.number()).length(count);
const list = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item).default([]);
const extensions = z.record(z.string(), z.unknown()).default({});
const slice = { bufferView: index, byteOffset: index.default(0) };

/** The part of glTF 2.0 that bears on shape and colour. */
export const gltfSchema = z.object({
  asset: z.object({ version: z.coerce.string().regex(/^2/, 'only glTF 2 is read') }),
  extensionsRequired: list(z.string()),
  scene: index.default(0),
  scenes: list(z.object({ nodes: list(index) })),
  nodes: list(
    z.object({
      name: z.string().optional(),
      children: list(index),
      mesh: index.optional(),
      skin: index.optional(),
      weights: z.array(z.number()).optional(),
      matrix: numbers(16).optional(),
      translation: numbers(3).default([0, 0, 0]),
      rotation: numbers(4).default([0, 0, 0, 1]),
      scale: numbers(3).default([1, 1, 1]),
      extensions: z
        .object({
          EXT_mesh_gpu_instancing: z.object({ attributes: z.record(z.string(), index) }).optional(),
        })
        .optional(),
    }),
  ),
  meshes: list(
    z.object({
      name: z.string().optional(),
      weights: list(z.number()),
      primitives: list(
        z.object({
          attributes: z.object({ POSITION: index.optional(), TEXCOORD_0: index.optional() }),
          material: index.optional(),
          indices: index.optional(),
          mode: index.max(6).default(4),
          extensions,
        }),
      ),
    }),
  ),
  materials: list(
    z.object({
      emissiveFactor: numbers(3).optional(),
      emissiveTexture: z.unknown().optional(),
      pbrMetallicRoughness: z
        .object({
          baseColorFactor: numbers(4).optional(),
          baseColorTexture: z.object({ index }).optional(),
        })
        .optional(),
    }),
  ),
  textures: list(z.object({ source: index.optional() })),
  images: list(z.object({ uri: z.string().optional(), bufferView: index.optional() })),
  accessors: list(
    z.object({
      ...slice,
      bufferView: index.optional(),
      componentType: index,
      normalized: z.boolean().default(false),
      count: index,
      type: z.string(),
      sparse: z
        .object({
          count: index,
          indices: z.object({ ...slice, componentType: index }),
          values: z.object(slice),
        })
        .optional(),
    }),
  ),
  bufferViews: list(
    z.object({
      buffer: index,
      byteOffset: index.default(0),
      byteLength: index,
      byteStride: index.optional(),
      extensions,
    }),
  ),
  buffers: list(z.object({ uri: z.string().optional() })),
});

export type Gltf = z.output<typeof gltfSchema>;
