import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { yamlText } from '../../src/core/parameter-text.js';
import {
  parseParameter,
  readParamsFile,
  selectsNode,
} from '../../src/formats/params/params-file.js';
import { fullNodeName, nameResolver } from '../../src/runtime/names.js';
import { parseRosArgs } from '../../src/runtime/ros-args.js';
import { scratchFolder } from '../support/files.js';
import { hasRos, startPython } from '../support/ros.js';

const fileOf = (text) => join(scratchFolder({ 'p.yaml': text }), 'p.yaml');
const block = (key, body) => `${key}:\n  ros__parameters:\n    ${body}\n`;
const parse = (...words) => parseRosArgs(['--ros-args', ...words], 'base');

function outcomeOf(words) {
  try {
    const { name, namespace, remaps, parameters } = parseRosArgs(words, 'base').options;
    const fullName = fullNodeName(name, namespace);
    const values = parameters.map(({ name, value }) => [
      name,
      typeof value === 'number' && !Number.isFinite(value) ? `<${value}>` : value,
    ]);
    const resolve = nameResolver(fullName, remaps);
    return [fullName, resolve('scan'), resolve('scan', 'service'), Object.fromEntries(values)];
  } catch (error) {
    if (error instanceof InputError) return 'refused';
    throw error;
  }
}

test.skipIf(!hasRos)('command lines and params files mean what they mean to rcl', async () => {
  const scalars = `y N on OFF yEs True 010 08 0x1F -0x10 +5 1_000 0o7 0b1 1. .5 1e3 1e999 .inf -.INF
    inf .nan nan .iNf null ~ 1:30 "1" 'true' [1,2] [1.0,2.5] [a,"1"] [on,off]`.split(/\s+/);
  const file = (text) => `--params-file ${fileOf(text)}`;
  const inFleet = '-r __ns:=/fleet/r1';
  const keys = ['base', '/fleet/r1/base', 'fleet/r1/base', '/**', '/**/base', '/*/base'];
  keys.push('/fleet/*/base', '/fleet/**', '/fleet/r1/*', '/*', '/**/r1/**', '/**/other');
  const lines = [
    file(block('base', scalars.map((text, index) => `v${index}: ${text}`).join('\n    '))),
    file(
      block('base', 'a: !!str 5\n    b: { c: { d: 1 } }\n    e: |\n      x\n    y: 1\n    y: 2'),
    ),
    `${inFleet} ${file(keys.map((key, index) => block(key, `k${index}: 1`)).join(''))}`,
    `${inFleet} ${file('fleet:\n  r1:\n    base:\n      ros__parameters: { a: 1 }')}`,
    `${file(block('base', 'a: 1'))} -p a:=2`,
    `-p a:=2 ${file(block('base', 'a: 1'))}`,
    `${file(block('/**', 'a: 0') + block('base', 'a: 1'))} -p a:=2`,
    file(block('base', 'a: 1') + block('/**', 'a: 2') + block('base', 'a: 3')),
    file(block('base', 'a: [1,\n    2,\n    3\n    ]')),
    file(block('base', 'a: "one\n    two"')),
    `${file(block('base', 'a: 1') + '---\n' + block('base', 'b: 1'))}`,
    '-p base:a:=1 -p other:b:=1 --param c.d:=[1,2] -p e:=x:=y -- --ros-args -p f:=010',
    '-r other:scan:=a -r base:scan:=~/b --remap scan:=c',
    '-r base:__node:=x -r __name:=y -r base:__ns:=/old -r x:__ns:=/new -r x:scan:=s',
    '-r rostopic://scan:=/a -e /cell --log-level WARN --disable-rosout-logs',
    '-r rosservice://scan:=a -r scan:=b',
    '-r base:rostopic:///scan:=~/a -r other:rosservice://scan:=b -r rosservice://~/scan:=c',
    '-r rostopic://__ns:=/a',
    '-- scan:=a __ns:=/r1 __node:=b --ros-args -r scan:=c',
    '-r scan:=a -- rosservice://scan:=b',
    '--log-level unset --log-level base:=UNSET --log-level a.b/c:=debug --ros-args',
    '-p a/b:=1 -p qos_overrides./scan.publisher.depth:=1',
    ...['', '# nothing\n', '{}', 'null\n', 'base: {}', block('base', '{}'), '- a', 'base:'].map(
      file,
    ),
    ...['word', 'scan:=a'],
    ...['a: [1, 2.0]', 'a:', 'a: &x 1\n    b: *x'].map((body) => file(block('base', body))),
    file('base:\n  a: 1'),
    ...['-p a', '-p', '-r a', '--bogus', '-r __node:=1x', '--log-level loud', '-r __ns:=r1'],
  ].map((line) => ['--ros-args', ...line.split(' ')]);

  const script = join(import.meta.dirname, 'read-ros-args.py');
  const { stdout, stderr, status } = await startPython(script, [JSON.stringify(lines)]).ended;
  expect(status, stderr).toBe(0);
  expect(lines.map(outcomeOf)).toEqual(JSON.parse(stdout));
});

describe('params files', () => {
  test('give each value its line, and mark what is meant for every node', () => {
    const file = fileOf(block('/**', 'a: 1') + block('/**/base', 'b: [1, 2]'));
    expect(parse('--params-file', file).options.parameters).toEqual([
      { name: 'a', value: 1, shared: true, location: { file, line: 3 } },
      { name: 'b', value: [1, 2], shared: false, location: { file, line: 6 } },
    ]);
  });

  test("are not spoilt by other nodes' blocks", () => {
    const others = `${block('amcl', 'a: [1, 2.0]\n    b:')}notes:\n  by: me\n`;
    const file = fileOf(others + block('base', 'a: 1'));
    expect(parse('--params-file', file).options.parameters).toMatchObject([{ value: 1 }]);
    expect(() => readParamsFile(file)).toThrow(':3: Parameter "a" mixes integer and double');
  });

  test.each([
    ['base:\n  ros_parameters:\n    a: 1', /:2: .*\n.*two underscores/],
    ['base:\n  a: 1', /:2: "a" is not under/],
    ['ros__parameters:\n  a: 1', /:1: .*no node name/],
    ['base:\n\tros__parameters: 1', /:2: This is not valid YAML/],
    [block('base', 'a: [[1]]'), /:3: .*flat list/],
    [block('base', 'a: [1, 2\n    b: 3'), /:4: This is not valid YAML/],
    [block('base', 'a: "x\n    b: 3'), /Missing closing "quote/],
    ['- a', /:1: This is not a params file/],
  ])('such as %j are refused', (text, message) => {
    expect(() => parse('--params-file', fileOf(text))).toThrow(message);
  });

  test('warn of a block that lacks the namespace', () => {
    const { warnings } = parse('-r', '__ns:=/r1', '--params-file', fileOf(block('base', 'a: 1')));
    expect(warnings).toEqual([expect.stringContaining('Key them "/**/base"')]);
  });

  test('select nodes as the equivalent regular expression does', () => {
    const path = (...parts) =>
      fc
        .array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 })
        .map((p) => `/${p.join('/')}`);
    const agrees = (key, name) =>
      selectsNode(key, name) === new RegExp(`^${key.replaceAll('/*', '(/\\w+)')}$`).test(name);
    fc.assert(fc.property(path('a', 'b', '*', '**'), path('a', 'b'), agrees), {
      seed: 1,
      numRuns: 1000,
    });
  });
});

test('a value that the launcher writes is read back unchanged', () => {
  const scalars = [
    fc.boolean(),
    fc.integer(),
    fc.double().map((x) => x + 0),
    fc.string({ unit: 'binary' }),
  ];
  const value = fc.oneof(...scalars, ...scalars.map((scalar) => fc.array(scalar)));
  const survives = (value) => {
    expect(parseParameter('a', yamlText({ value }))[0].value).toEqual(value);
  };
  fc.assert(fc.property(value, survives), { seed: 1, numRuns: 500 });
});

test("a node's own log level beats the default, and its console log can be turned off", () => {
  const words = '-r __ns:=/r1 --log-level r1.base:=DEBUG --log-level warn --log-level x:=error';
  expect(parse(...words.split(' ')).options.logLevel).toBe('debug');
  expect(parse('--log-level', 'warn', '--log-level', 'x:=error').options.logLevel).toBe('warn');
  expect(parse('--log-level', 'warn', '--log-level', 'base:=unset').options.logLevel).toBe('warn');
  expect(parse('--disable-stdout-logs')).toMatchObject({
    consoleLogs: false,
    options: { rosout: true },
  });
  expect(parse('--disable-rosout-logs')).toMatchObject({
    consoleLogs: true,
    options: { rosout: false },
  });
});

test('a remap outside --ros-args gets a warning, and is refused if it names a parameter', () => {
  const read = (word) => parseRosArgs([word], 'base', ['world']);
  expect(read('scan:=a').warnings).toEqual([expect.stringContaining('--ros-args -r scan:=a')]);
  expect(() => read('world:=rooms')).toThrow('--ros-args -p world:=rooms');
});
