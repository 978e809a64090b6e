import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { codecOfSchema, schemaText } from '../../src/recording/schemas.js';
import { hasRos, ros } from '../support/ros.js';

/** From type_description_interfaces/msg/FieldType. A .msg file's `char` is a `uint8`. */
const TYPE_IDS = {
  ...{ int8: 2, uint8: 3, char: 3, int16: 4, uint16: 5, int32: 6, uint32: 7, int64: 8, uint64: 9 },
  ...{ float32: 10, float64: 11, bool: 15, byte: 16, string: 17 },
};
const fullName = (name) => name.replace('/', '/msg/');

function describeField(line) {
  const [, item, bound, array, atMost, size, name] =
    /^([\w/]+)(?:<=(\d+))?(\[(<=)?(\d*)\])? (\w+)/.exec(line);
  const shape = !array ? 0 : atMost ? 96 : size ? 48 : 144;
  const type = {
    type_id: (bound ? 21 : (TYPE_IDS[item] ?? 1)) + shape,
    capacity: Number(size ?? 0),
    string_capacity: Number(bound ?? 0),
    nested_type_name: item in TYPE_IDS ? '' : fullName(item),
  };
  return { name, type };
}

/** RIHS01, from a recording's text alone. */
function typeHash(type, text) {
  const [own, ...used] = `MSG: ${type.replace('/msg/', '/')}\n${text}`
    .split(/^=+\n/m)
    .map((part) => {
      const [heading, ...lines] = part.trim().split('\n');
      const fields = lines.filter((line) => !/ \w+=/.test(line));
      if (fields.length === 0) fields.push('uint8 structure_needs_at_least_one_member');
      return { type_name: fullName(heading.slice(5)), fields: fields.map(describeField) };
    });
  used.sort((a, b) => (a.type_name < b.type_name ? -1 : 1));
  const json = JSON.stringify({ type_description: own, referenced_type_descriptions: used });
  return `RIHS01_${createHash('sha256').update(json.replace(/[,:]/g, '$& ')).digest('hex')}`;
}

/** The hash that ROS 2's own build gave each installed message. */
function installedHashes() {
  const shares = ros.prefixes.map((prefix) => join(prefix, 'share')).filter(existsSync);
  const folders = shares.flatMap((share) =>
    readdirSync(share).map((one) => join(share, one, 'msg')),
  );
  return folders.filter(existsSync).flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => file.endsWith('.json'))
      .map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).type_hashes[0]),
  );
}

describe.skipIf(!hasRos || ros?.distro !== 'jazzy')(
  "a recording's schemas have ROS 2's type hashes",
  () => {
    it.each([
      ['on ROS 2', () => ros.prefixes],
      ['without it', () => []],
    ])('when made %s', (_, prefixes) => {
      const known = installedHashes()
        .map((one) => ({ ...one, text: schemaText(one.type_name, prefixes()) }))
        .filter(({ text }) => text !== undefined);
      expect(known.map(({ type_name }) => type_name)).toContain(
        'diagnostic_msgs/msg/DiagnosticArray',
      );
      const wrong = known.filter((one) => typeHash(one.type_name, one.text) !== one.hash_string);
      expect(wrong.map(({ type_name }) => type_name)).toEqual([]);
    });
  },
);

it('a byte is read and written as the uint8 that older recordings call it', () => {
  const text = schemaText('diagnostic_msgs/msg/DiagnosticStatus', []);
  expect(text).toMatch(/^byte level$/m);
  const status = { level: 200, name: 'a', message: '', hardware_id: '', values: [] };
  const older = codecOfSchema(text.replaceAll('byte', 'uint8'));
  expect(older.decode(codecOfSchema(text).encode(status))).toEqual(status);
});
