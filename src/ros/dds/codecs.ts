import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MessageDefinition } from '@foxglove/message-definition';
import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { cdrEncoder } from './cdr-writer.js';

/** Turns one message type into CDR bytes and back, far more cheaply than rclnodejs does. */
export interface Codec {
  /** The bytes are good until the next call. */
  readonly encode: (message: unknown) => Buffer;
  readonly decode: (bytes: Uint8Array) => unknown;
}

/** Reads a `.msg` file. Its name and those of the types that it uses have the form `package/Type`. */
export function readDefinition(name: string, file: string): MessageDefinition {
  const [definition] = parse(readFileSync(file, 'utf8'), { ros2: true, skipTypeFixup: true });
  for (const field of definition.definitions.filter(({ isComplex }) => isComplex)) {
    field.type = field.type.includes('/')
      ? field.type.replace('/msg/', '/')
      : `${name.split('/')[0]}/${field.type}`;
  }
  return { ...definition, name };
}

/** Makes codecs from the installed `.msg` files, since some messages differ between distributions. */
export class Codecs {
  readonly #prefixes: readonly string[];
  readonly #codecs = new Map<string, Codec | undefined>();

  constructor(prefixes: readonly string[]) {
    this.#prefixes = prefixes;
  }

  /** Undefined if the type is not installed. */
  of(type: string): Codec | undefined {
    if (!this.#codecs.has(type)) this.#codecs.set(type, this.#make(type.replace('/msg/', '/')));
    return this.#codecs.get(type);
  }

  #make(name: string): Codec | undefined {
    const definitions = new Map<string, MessageDefinition>();
    if (!this.#collect(name, definitions)) return undefined;
    const reader = new MessageReader([...definitions.values()]);
    return { encode: cdrEncoder(name, definitions), decode: (bytes) => reader.readMessage(bytes) };
  }

  #collect(name: string, definitions: Map<string, MessageDefinition>): boolean {
    if (definitions.has(name)) return true;
    const [packageName, message] = name.split('/');
    const file = this.#prefixes
      .map((prefix) => join(prefix, 'share', packageName, 'msg', `${message}.msg`))
      .find(existsSync);
    if (!file) return false;
    const definition = readDefinition(name, file);
    definitions.set(name, definition);
    return definition.definitions.every(
      ({ isComplex, type }) => !isComplex || this.#collect(type, definitions),
    );
  }
}
