import { codecOfSchema, schemaText } from '../../recording/schemas.js';
import type { Codec } from '../../ros/dds/codecs.js';
import { findRos } from '../../ros/dds/environment.js';

const MESSAGE_TYPE = /^\w+\/msg\/\w+$/;

export interface Schema extends Codec {
  readonly type: string;
  readonly text: string;
}

/** Returns a function from a type to its schema, or to undefined if its definition is not at hand. */
export function schemaFinder(onRos: boolean): (type: string) => Schema | undefined {
  const prefixes = (onRos && findRos()?.prefixes) || [];
  const schemas = new Map<string, Schema>();
  const make = (type: string): Schema | undefined => {
    try {
      const text = MESSAGE_TYPE.test(type) ? schemaText(type, prefixes) : undefined;
      return text === undefined ? undefined : { type, text, ...codecOfSchema(text) };
    } catch {
      // Another package's definition may hold what the parser or the writer lacks, such as wstring.
      return undefined;
    }
  };
  return (type) => {
    const schema = schemas.get(type) ?? make(type);
    if (schema) schemas.set(type, schema);
    return schema;
  };
}
