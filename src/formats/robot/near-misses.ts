// Unknown keys are passed over, so a misspelt one would change nothing and say nothing.
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { nearestName } from '../../core/suggest.js';
import type { YamlFile } from '../../core/validate.js';
import { asBlock, PASSED_OVER } from './keys.js';
import { robotFileSchema } from './schema.js';

type SchemaKeys = Readonly<Record<string, z.core.$ZodType>>;

/** Nav2 has hundreds of keys that we do not list. Of those that we read, only spelling is checked. */
const OPEN_BLOCK = 'nav2';
const MAX_LISTED = 20;
const SHORT_KEY = 5;

function schemaKeys(schema: z.core.$ZodType): SchemaKeys | undefined {
  if (schema instanceof z.ZodPrefault) return schemaKeys(schema.unwrap());
  if (schema instanceof z.ZodPipe) return schemaKeys(schema.out);
  return schema instanceof z.ZodObject ? schema.shape : undefined;
}

/** Each block of the schema, by its path. */
function listBlocks(shape: SchemaKeys, path: string[] = []): [path: string[], shape: SchemaKeys][] {
  const inner = Object.entries(shape).flatMap(([key, schema]) => {
    const block = schemaKeys(schema);
    return block ? listBlocks(block, [...path, key]) : [];
  });
  return [[path, shape], ...inner];
}

const BLOCKS = listBlocks(robotFileSchema.shape);
const OWN_BLOCKS = BLOCKS.filter(([path]) => path[0] !== OPEN_BLOCK);

const reads = (shape: SchemaKeys, key: string): boolean =>
  Object.hasOwn(shape, key) && shape[key] !== PASSED_OVER;

/** Two edits make another word of a short one, unless they only swap letters. */
function isSlip(typed: string, key: string): boolean {
  const letters = (name: string): string => name.split('').sort().join('');
  return key.length > SHORT_KEY || distance(typed, key) <= 1 || letters(typed) === letters(key);
}

function adviceOn(key: string, shape: SchemaKeys, isOpen: boolean): string | undefined {
  const homes = OWN_BLOCKS.filter(([, other]) => reads(other, key)).map(([path]) => path.join('.'));
  if (homes.length === 1 && !isOpen) {
    return homes[0] ? `It belongs under "${homes[0]}".` : 'It belongs at the top, not indented.';
  }
  const nearest = nearestName(key, Object.keys(shape));
  const meant = nearest && reads(shape, nearest) && isSlip(key.toLowerCase(), nearest);
  return meant ? `Did you mean "${nearest}"?` : undefined;
}

/** Each unknown key that is nearly one that we read, or is one from another block. */
export function findNearMisses(yaml: YamlFile): InputError[] {
  const found: InputError[] = [];
  for (const [path, shape] of BLOCKS) {
    const given = path.reduce((block, key) => asBlock(block[key]), asBlock(yaml.value));
    for (const key of Object.keys(given)) {
      const advice = !Object.hasOwn(shape, key) && adviceOn(key, shape, path[0] === OPEN_BLOCK);
      if (!advice) continue;
      const problem = `"${key}" is not a key here, and has no effect.`;
      found.push(new InputError(problem, advice, yaml.locate([...path, key])));
      if (found.length === MAX_LISTED) return found;
    }
  }
  return found;
}
