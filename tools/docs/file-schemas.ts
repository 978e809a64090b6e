// Finds the schemas of users' files, and turns them into JSON Schemas.
import { z } from 'zod';
import { SOURCES } from './sources.js';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface FileSchema {
  /** Such as `robot`. */
  readonly kind: string;
  readonly schema: z.ZodType;
}

/** Every schema that the source exports as `KINDFileSchema`. */
export async function findFileSchemas(): Promise<FileSchema[]> {
  const found: FileSchema[] = [];
  for (const [file, text] of SOURCES) {
    for (const [, name, kind] of text.matchAll(/^export const (([a-z]+)FileSchema)\b/gm)) {
      const module = (await import(`../../${file.replace(/ts$/, 'js')}`)) as Record<
        string,
        z.ZodType
      >;
      found.push({ kind, schema: module[name] });
    }
  }
  return found.sort((a, b) => a.kind.localeCompare(b.kind));
}

/** @param annotate May add to what is said of each part of the schema. */
export function toJsonSchema(
  schema: z.ZodType,
  annotate?: (json: JsonSchema, part: z.core.$ZodTypes) => void,
): JsonSchema {
  return z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    override({ zodSchema, jsonSchema }) {
      // zod leaves out the default of a value that is preprocessed, as most of ours are.
      const { def } = zodSchema._zod;
      if (def.type === 'default') jsonSchema.default = def.defaultValue;
      annotate?.(jsonSchema, zodSchema);
    },
  });
}

/** For editors. A list or a block that has no block inside stands on one line. */
export function jsonSchemaText(schema: z.ZodType): string {
  const lines = JSON.stringify(toJsonSchema(schema), null, 2);
  const join = (part: string): string => part.replaceAll(/\n */g, ' ');
  return `${lines.replaceAll(/\[\n(.*[^[{\n]\n)+? *\]/g, join).replaceAll(/\{\n(.*[^[{\n]\n)+? *\}/g, join)}\n`;
}
