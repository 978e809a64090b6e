import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pythonLaunch, wrapperScript } from '../../src/setup/ament.js';
import { findToolchain } from '../../src/setup/toolchain.js';
import { packagePath } from '../../src/core/paths.js';
import { arg } from '../../src/launcher/arguments.js';
import { parseRosArgs } from '../../src/runtime/ros-args.js';
import { scratchFolder } from '../support/files.js';
import { hasRos } from '../support/ros.js';
import { commandOfLaunch } from './launch-command.js';

const TEMPLATE = readFileSync(packagePath('ament/template.launch.py'), 'utf8');
const { cmake, python } = findToolchain();

function script(text, name = 'program') {
  const file = join(scratchFolder({ [name]: text }), name);
  chmodSync(file, 0o755);
  return file;
}

describe('an executable', () => {
  test('becomes Node, with every word unchanged', () => {
    const node = script('#!/bin/sh\nshift; printf "%s\\0" $$ "$@"', "it's a $node");
    const wrapper = script('');
    fc.assert(
      fc.property(fc.array(fc.string()), fc.array(fc.string()), (fixed, given) => {
        writeFileSync(wrapper, wrapperScript(fixed, node));
        const { pid, stdout } = spawnSync(wrapper, given, { encoding: 'utf8' });
        expect(stdout.split('\0')).toEqual([String(pid), ...fixed, ...given, '']);
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test('takes the Node on PATH when its own has gone, and says so when there is none', () => {
    const wrapper = script(wrapperScript([], '/gone/node'));
    const run = (PATH) => spawnSync(wrapper, { env: { PATH }, encoding: 'utf8' });
    expect(run(join(script('#!/bin/sh\necho other', 'node'), '..')).stdout).toBe('other\n');
    expect(run('/gone')).toMatchObject({ status: 1, stderr: expect.stringMatching(/not found/) });
  });

  test('reads what launch_ros writes', () => {
    const folder = scratchFolder({
      launch_params_x:
        '/r1/base:\n  ros__parameters:\n    names: !!python/tuple\n    - a\n    - b\n' +
        "    gains: !!python/tuple\n    - 1.0e-05\n    - .inf\n    none: !!python/tuple []\n    text: ''\n" +
        '    long: a path that is\n      folded\n',
    });
    const words = ['--ros-args', '-r', '__node:=base', '-r', '__ns:=/r1'];
    words.push('-p', 'use_sim_time:=true\n...\n', '-p', 'list:=!!python/tuple\n- 1\n- 2\n');
    words.push('--params-file', join(folder, 'launch_params_x'));
    const { parameters } = parseRosArgs(words, 'sim_base').options;
    expect(Object.fromEntries(parameters.map(({ name, value }) => [name, value]))).toEqual({
      use_sim_time: true,
      list: [1, 2],
      names: ['a', 'b'],
      gains: [0.00001, Infinity],
      none: [],
      text: '',
      long: 'a path that is folded',
    });
  });
});

describe('a Python launch file', () => {
  test.skipIf(!python)('holds any description as it is', () => {
    const texts = fc.sample(fc.string({ unit: 'binary' }), { seed: 1, numRuns: 50 });
    texts.push('"""', "$& $' \\N{", 'two\nlines');
    const declared = Object.fromEntries(texts.map((text, i) => [`a${i}`, arg.string(text, text)]));
    const read =
      'import ast, json, sys; print(json.dumps([ast.literal_eval(line.value) for line in ' +
      'ast.parse(sys.stdin.buffer.read()).body if isinstance(line, ast.Assign)]))';
    const input = pythonLaunch(TEMPLATE, 'slam', declared);
    const [name, rows] = JSON.parse(execFileSync(python, ['-c', read], { input }).toString());
    expect(name).toBe('slam');
    expect(rows.slice(0, texts.length)).toEqual(texts.map((text, i) => [`a${i}`, text, text]));
  });

  test.skipIf(!hasRos).each([
    [{}, []],
    [{ world: 'a b; $(c).yaml', namespace: '', map: 'theirs' }, ['world:=a b; $(c).yaml']],
    [{ global_params: [['use_sim_time', true]] }, ['use_sim_time:=True']],
    [{ global_params: [['use_sim_time', true]], use_sim_time: 'False' }, ['use_sim_time:=False']],
    [{ ros_namespace: '/' }, []],
    [{ ros_namespace: '/r1' }, ['namespace:=/r1']],
    [{ ros_namespace: '/r1', namespace: 'r1' }, ['namespace:=/r1']],
    [{ ros_namespace: '/fleet_r1', namespace: 'r1' }, ['namespace:=/fleet_r1/r1']],
    [{ ros_namespace: '/fleet', namespace: '/r1' }, ['namespace:=/r1']],
  ])('given %j, passes on %j', (configurations, words) => {
    const declared = {
      world: arg.string('wall', ''),
      namespace: arg.string('', ''),
      use_sim_time: arg.boolean(false, ''),
    };
    const prefix = scratchFolder({
      'share/ament_index/resource_index/packages/rayrover': '',
      'x.launch.py': pythonLaunch(TEMPLATE, 'x', declared),
    });
    const command = commandOfLaunch(join(prefix, 'x.launch.py'), configurations, prefix);
    const program = join(prefix, 'lib/rayrover/rayrover');
    expect(command).toEqual([program, 'launch', 'x', 'ros:=true', ...words]);
  });
});

describe('the build', () => {
  test.skipIf(!cmake).each([
    ['#!/bin/sh\necho v12.22.9', /needs Node 20\.20 or later, but .* is 12\.22\.9/],
    ['#!/bin/sh\nexit 127', /needs Node 20\.20 or later, but none was found/],
  ])('refuses an unfit Node, and forgets it', (node, message) => {
    const build = scratchFolder();
    const args = ['-S', packagePath(), '-B', build, `-DRAYROVER_NODE=${script(node)}`];
    const { status, stderr } = spawnSync(cmake, args, { encoding: 'utf8' });
    expect(status).toBe(1);
    expect(stderr.replace(/\s+/g, ' ')).toMatch(message);
    expect(readFileSync(join(build, 'CMakeCache.txt'), 'utf8')).not.toContain('RAYROVER_NODE');
  });

  test('has one version', () => {
    const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
    expect(readFileSync(packagePath('package.xml'), 'utf8')).toContain(`<version>${version}<`);
  });
});
