// A recording describes its own messages, in the text that MCAP calls `ros2msg`.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MessageDefinition, MessageDefinitionField } from '@foxglove/message-definition';
import { parse } from '@foxglove/rosmsg';
import common from '@foxglove/rosmsg-msgs-common';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import { packagePath } from '../core/paths.js';
import { cdrEncoder } from '../ros/dds/cdr-writer.js';
import { type Codec, readDefinition } from '../ros/dds/codecs.js';

const SEPARATOR = '='.repeat(80);
/** The parser's own names for these. */
const BUILT_IN: Partial<Record<string, string>> = {
  time: 'builtin_interfaces/Time',
  duration: 'builtin_interfaces/Duration',
};

/** The fields that are a `byte` in Jazzy, among the definitions that come ready parsed. */
const JAZZY_BYTES: Partial<Record<string, string[]>> = {
  'diagnostic_msgs/DiagnosticStatus': ['OK', 'WARN', 'ERROR', 'STALE', 'level'],
  'rcl_interfaces/ParameterValue': ['byte_array_value'],
  'std_msgs/Byte': ['data'],
  'std_msgs/ByteMultiArray': ['data'],
};

/** The parser makes `byte` a `uint8`. That is the same on the wire, but has another type hash. */
function restoreBytes(
  definition: MessageDefinition | undefined,
  names: readonly string[] = [],
): MessageDefinitionField[] | undefined {
  return definition?.definitions.map((field) =>
    names.includes(field.name) ? { ...field, type: 'byte' } : field,
  );
}

/** The installed definition comes first, since some differ between distributions. Else Jazzy's. */
function findFields(
  name: string,
  prefixes: readonly string[],
): MessageDefinitionField[] | undefined {
  const [packageName, message] = name.split('/');
  const file = [...prefixes.map((prefix) => join(prefix, 'share')), packagePath('msgs')]
    .map((folder) => join(folder, packageName, 'msg', `${message}.msg`))
    .find(existsSync);
  const jazzy = common.ros2jazzy as Partial<Record<string, MessageDefinition>>;
  if (!file) return restoreBytes(jazzy[name], JAZZY_BYTES[name]);
  const bytes = [...readFileSync(file, 'utf8').matchAll(/^\s*byte(?:\[.*?\])?\s+(\w+)/gm)];
  return restoreBytes(
    readDefinition(name, file),
    bytes.map(([, field]) => field),
  );
}

function formatField(field: MessageDefinitionField): string {
  const { name, type, upperBound, arrayLength, arrayUpperBound, defaultValue } = field;
  if (field.isConstant) return `${type} ${name}=${field.valueText ?? String(field.value)}`;
  const item = `${BUILT_IN[type] ?? type}${upperBound ? `<=${upperBound}` : ''}`;
  const size = arrayLength ?? (arrayUpperBound ? `<=${arrayUpperBound}` : '');
  const fallback = typeof defaultValue === 'number' || typeof defaultValue === 'boolean';
  return `${item}${field.isArray ? `[${size}]` : ''} ${name}${fallback ? ` ${defaultValue}` : ''}`;
}

/**
 * A type's definition, followed by all that it uses. Undefined if one of them is not at hand.
 * @param prefixes Those of the ROS 2 in use, if there is one.
 */
export function schemaText(type: string, prefixes: readonly string[]): string | undefined {
  const names = new Set([type.replace('/msg/', '/')]);
  const parts: string[] = [];
  for (const name of names) {
    const fields = findFields(name, prefixes);
    if (!fields) return undefined;
    for (const { type: used, isComplex } of fields)
      if (isComplex || BUILT_IN[used]) names.add(BUILT_IN[used] ?? used);
    const heading = parts.length > 0 ? [SEPARATOR, `MSG: ${name}`] : [];
    parts.push([...heading, ...fields.map(formatField), ''].join('\n'));
  }
  return parts.join('');
}

export function codecOfSchema(text: string): Codec {
  const definitions = parse(text, { ros2: true, skipTypeFixup: true });
  const reader = new MessageReader(definitions, { timeType: 'sec,nanosec' });
  return {
    encode: cdrEncoder('', new Map(definitions.map((one) => [one.name ?? '', one]))),
    decode: (bytes) => reader.readMessage(bytes),
  };
}
