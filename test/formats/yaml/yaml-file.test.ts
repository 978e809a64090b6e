import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readYamlFile } from '../../../src/formats/yaml/yaml-file.js';
import { scratchFolder } from '../../support/files.js';

const CLEAN = 'name: café\nsize:\n  - 1\n  - 2\n';
const read = (content) =>
  readYamlFile(join(scratchFolder({ 'a.yaml': content }), 'a.yaml'), 'file');

it.each([
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['an empty second document', `${CLEAN}---\n# The end.\n`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
  ['a stray byte in a comment', Buffer.concat([Buffer.from(`${CLEAN}# 90`), Buffer.of(0xb0)])],
])('reads a file with %s like a clean one', (_, content) => {
  const yaml = read(content);
  expect(yaml.value).toEqual({ name: 'café', size: [1, 2] });
  expect(yaml.locate(['size', 1]).line).toBe(4);
});

it.each([
  ['a: 1\nb:\n\tc: 2\n', /a\.yaml:3: .*\n {2}Fix: Indent with spaces/],
  ['a: 1\na: 2\n', /a\.yaml:2: .*\n {2}Fix: Remove one/],
  ['a: 1\nb: &b [*b]\n', /a\.yaml:2: .*inside its own anchor/],
  ['a: 1\n---\nb: 2\n', /a\.yaml:2: A second YAML document/],
  ['a: *nowhere\n', /Define each anchor/],
  [Buffer.from('# é\na: 1\nb: café\n', 'latin1'), /a\.yaml:3: [^]*save as UTF-8/],
  [Buffer.from('a: 1\n"é": 2\n', 'latin1'), /a\.yaml:2: [^]*save as UTF-8/],
  [Buffer.from('a: | # é\n  b\n  é\n', 'latin1'), /a\.yaml:3: [^]*save as UTF-8/],
  [Buffer.from(CLEAN, 'utf16le'), /save as UTF-8/],
  ['a:\n\u00a0\u00a0b: 1\n', /a\.yaml:2: .*no-break spaces/],
  ['a:\n  b:\u00a01\n', /a\.yaml:2: .*no-break spaces/],
  ['a:\n  -\u00a01\n', /a\.yaml:2: .*no-break spaces/],
  ['a: [1,\u00a02]\n', /a\.yaml:1: .*no-break spaces/],
  ['a: b\u00a0# c\n', /a\.yaml:1: .*no-break spaces/],
  [Buffer.of(0x89, 0x50, 0, 0, 1), /binary/],
])('refuses %j', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

it('keeps no-break spaces in text', () => {
  const { value } = read('a: "b:\u00a0c,\u00a0d" #\u00a0e\nf: 5\u00a0m');
  expect(value).toEqual({ a: 'b:\u00a0c,\u00a0d', f: '5\u00a0m' });
});

it('refuses a file over the size limit', () => {
  expect(() => read('#'.repeat(5 * 2 ** 20))).toThrow(/the limit is 4 MiB/);
});
