import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readParamsFile } from '../../src/formats/params/params-file.js';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { loadRangeSensors } from '../../src/formats/sensor/load-range-sensor.js';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { parseYaml } from '../../src/formats/yaml/yaml-file.js';
import { BagReader } from '../../src/recording/bag-reader.js';
import { loadScenario } from '../../src/scenario/run/load-scenario.js';
import { scratchFolder } from '../support/files.js';
import { areaOf, badInput, worldOf } from '../support/meshes.js';

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const nested = (depth, inside = '1') => '['.repeat(depth) + inside + ']'.repeat(depth);
const valueOf = (text) => parseYaml(text, 'a.yaml').value;
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

describe('YAML', () => {
  test('is read up to its limits', () => {
    expect(valueOf(nested(100)).flat(Infinity)).toEqual([1]);
    expect(valueOf(`[&a 7${', *a'.repeat(9999)}]`)).toEqual(Array(10_000).fill(7));
  });

  test('follows an alias to the anchor before it, wherever it is used', () => {
    const yaml = parseYaml(
      'a: &x 1\nb: &y\n  k: *x\nc: &x 2\nd: { <<: *y, e: *x }\nf: *y',
      'a.yaml',
    );
    expect(yaml.value.d).toEqual({ k: 1, e: 2 });
    expect(yaml.locate(['f', 'k']).line).toBe(3);
  });

  const doubling = (use) =>
    `a0: &a0 { x: 1 }\n${lines(40, (i) => `a${i + 1}: &a${i + 1} ${use(`*a${i}, *a${i}`)}`)}`;

  test.each([
    ['deep lists', nested(101), '100 levels'],
    ['a million open brackets', '['.repeat(1e6), '100 levels'],
    ['deep dashes', '- '.repeat(1e5), '100 levels'],
    ['depth through an alias', `- &a ${nested(60)}\n- ${nested(60, '*a')}`, '100 levels'],
    ['many aliases', `[&a 7${', *a'.repeat(10_000)}]`, '10,000 aliases'],
    ['aliases that double', doubling((two) => `[${two}]`), '10,000 aliases'],
    ['merges that double', doubling((two) => `{ <<: [${two}] }`), '10,000 aliases'],
    ['a long list, often', `[&a [${'1,'.repeat(999)}]${', *a'.repeat(1000)}]`, '1,000,000 values'],
  ])('refuses %s', (_, text, limit) => {
    expect(() => valueOf(text)).toThrow(new RegExp(`^a.yaml:\\d+: There are more than ${limit}`));
  });

  test('in a params file has the same depth', () => {
    const text = `a:\n  ros__parameters: ${'{ a: '.repeat(2000)}`;
    const file = join(scratchFolder({ 'a.yaml': text }), 'a.yaml');
    expect(() => readParamsFile(file)).toThrow(/:2: There are more than 100 levels/);
  });
});

test.each([
  ['a.sdf', `<sdf>${'<a>'.repeat(500)}`, /500 levels of XML/],
  ['a.dae', `<COLLADA>${'<a/>'.repeat(1e6)}`, /1,000,000 XML elements/],
  ['a.yaml', `rayrover_world: 1\nrobots:\n${lines(2001, (i) => `- name: r${i}`)}`, /at most 2000/],
])('%s over a limit is refused', async (name, text, message) => {
  await expect(worldOf({ [name]: text })).rejects.toMatchObject(badInput(message));
});

test("XML's depth is not that of its comments", async () => {
  const world = await worldOf({ 'a.sdf': `<sdf><!-- ${'<a>'.repeat(600)} --><world/></sdf>` });
  expect(world.objects).toEqual([]);
});

test("an OBJ's face may go on over many lines", async () => {
  const { objects } = await worldOf({ 'a.obj': `${TRIANGLE}f 1 2 \\\n${'\\\n'.repeat(1e5)} 3\n` });
  expect(areaOf(objects[0])).toBe(0.5);
});

describe.each([
  ['a FIFO', (file) => execFileSync('mkfifo', [file]), /no ordinary file/],
  ['a device', (file) => symlinkSync('/dev/zero', file), /no ordinary file/],
  ['a folder', mkdirSync, /is a folder/],
  ['a link to itself', (file) => symlinkSync(file, file), /loop of symbolic links/],
])('%s', (_, make, message) => {
  test.each([
    ['robot.yaml', loadRobot],
    ['world.yaml', loadWorld],
    ['world.sdf', loadWorld],
    ['mesh.stl', loadWorld],
    ['sensor.yaml', loadRangeSensors],
    ['scenario.yaml', loadScenario],
    ['params.yaml', readParamsFile],
    ['run.mcap', (file) => new BagReader(file)],
  ])('is refused as %s', async (name, read) => {
    const file = join(scratchFolder(), name);
    make(file);
    await expect(async () => read(file)).rejects.toMatchObject(badInput(message));
  });
});
