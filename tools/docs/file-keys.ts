// A page of a file's keys: a section for each block, and for each type of a block that has types.
import type { z } from 'zod';
import { type FileSchema, type JsonSchema, toJsonSchema } from './file-schemas.js';
import { code, defaultText, headingLink, type Page, prose, table } from './markdown.js';

/** A bound this large only guards arithmetic, and is not shown. */
const HUGE = 1e7;
const TYPE_NAMES: Record<string, string> = {
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
  object: 'a block',
  string: 'text',
};

/** A schema's own error message completes "It must be ...", so it says what a key takes. */
function noteExpected(json: JsonSchema, part: z.core.$ZodTypes): void {
  const message = part._zod.def.error?.({ code: 'invalid_type' } as never);
  if (typeof message === 'string' && !json.properties) json.expected = message;
}

/** The forms that a value may have, other than being left empty. */
function forms(schema: JsonSchema): JsonSchema[] {
  const several = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  return several ? several.flatMap(forms) : schema.type === 'null' ? [] : [schema];
}

const listItem = ({ items }: JsonSchema): JsonSchema | undefined =>
  typeof items === 'object' && !Array.isArray(items) ? items : undefined;
const keys = (block: JsonSchema): Record<string, JsonSchema> =>
  (block.properties ?? {}) as Record<string, JsonSchema>;
const values = (schema: JsonSchema): unknown[] | undefined =>
  schema.const === undefined ? schema.enum : [schema.const];
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The blocks of keys that a value, or each item of its list, may be. */
function blocks(schema: JsonSchema): JsonSchema[] {
  return forms(schema).flatMap((form) => {
    const item = listItem(form);
    return item ? blocks(item) : form.properties ? [form] : [];
  });
}

function bounds(schema: JsonSchema): string {
  const [least, above, most, below] = (
    ['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum'] as const
  ).map((key) =>
    Math.abs(Number(schema[key])) < HUGE ? `${Number(Number(schema[key]).toPrecision(7))}` : '',
  );
  const words = [least && `from ${least}`, above && `above ${above}`];
  words.push(
    most && `${least ? 'to' : above ? 'and up to' : 'up to'} ${most}`,
    below && `below ${below}`,
  );
  return words.map((word) => word && ` ${word}`).join('');
}

function takes(schema: JsonSchema): string {
  const listed = values(schema);
  if (listed) return listed.map((value) => code(String(value))).join(', ');
  if (typeof schema.expected === 'string') return schema.expected;
  const all = forms(schema);
  if (all[0] !== schema) return [...new Set(all.map(takes))].join(', or ');
  if (schema.properties) return TYPE_NAMES.object;
  if (Array.isArray(schema.items)) return `a list of ${schema.items.length}`;
  const item = listItem(schema);
  if (!item) {
    // Further types are only other spellings, such as `yes` for true.
    const [type = ''] = [schema.type].flat();
    return (TYPE_NAMES[type] ?? '') + bounds(schema);
  }
  const { minItems, maxItems } = schema;
  const count = maxItems ? ` of ${minItems === maxItems ? '' : 'up to '}${maxItems}` : '';
  return `a list${count}, each ${takes(item)}`;
}

class KeysPage {
  readonly page: Page = [];
  /** The heading under which each block was first listed, by its keys. */
  readonly #listed = new Map<string, string>();

  /** A block with several types has a table of their common keys, and then one for each type. */
  addBlock(path: string, types: readonly JsonSchema[]): void {
    const [first] = types;
    const isCommon = (name: string): boolean =>
      types.every((type) => same(keys(type)[name], keys(first)[name]));
    const inner = this.#addTable(path, first, Object.keys(keys(first)).filter(isCommon));
    for (const type of types.length > 1 ? types : []) {
      const own = Object.keys(keys(type)).filter((name) => name !== 'type' && !isCommon(name));
      this.page.push(`### ${code(path)} of type ${takes(keys(type).type ?? {})}`);
      this.page.push(prose(type.description));
      inner.push(...this.#addTable(path, type, own));
    }
    for (const [innerPath, schema] of inner) {
      this.page.push(`## ${code(innerPath)}`, prose(description(schema)));
      this.addBlock(innerPath, blocks(schema));
    }
  }

  /** Returns the blocks within, which need sections of their own. */
  #addTable(path: string, block: JsonSchema, names: readonly string[]): [string, JsonSchema][] {
    const inner: [string, JsonSchema][] = [];
    const rows: string[][] = [];
    for (const name of names) {
      const schema = keys(block)[name];
      const fallback = block.required?.includes(name) ? 'required' : '';
      const row = [
        takes(schema),
        defaultText(schema.default) || fallback,
        prose(description(schema)),
      ];
      if (blocks(schema).length > 0) {
        const content = JSON.stringify(blocks(schema).map(keys));
        if (!this.#listed.has(content)) {
          const innerPath = path ? `${path}.${name}` : name;
          this.#listed.set(content, code(innerPath));
          inner.push([innerPath, schema]);
          row[2] = row[2].replace(/(?<=\.) .*/s, '');
        }
        row[0] = headingLink(this.#listed.get(content) ?? '', row[0]);
      }
      const previous = rows.at(-1);
      if (previous && same(previous.slice(1), row)) previous[0] += `, ${code(name)}`;
      else rows.push([code(name), ...row]);
    }
    this.page.push(table(['Key', 'Takes', 'Default', 'Meaning'], rows));
    return inner;
  }
}

function description(schema: JsonSchema): string {
  const inner = schema.anyOf?.[0] ?? schema.allOf?.[0] ?? listItem(schema);
  return schema.description ?? (inner ? description(inner) : '');
}

export function fileKeysPage({ kind, schema }: FileSchema): Page {
  const json = toJsonSchema(schema, noteExpected);
  const writer = new KeysPage();
  writer.addBlock('', blocks(json));
  return [
    `# The ${kind} file`,
    `These are the keys of a ${kind} file. Units are SI unless stated, and paths start at the file's folder. \`rayrover check FILE\` validates a file, and [the JSON Schema](../../config/schemas/${kind}.schema.json) lets an editor complete one.`,
    prose(json.description),
    ...writer.page,
  ];
}
