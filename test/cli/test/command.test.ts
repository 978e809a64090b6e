import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { findScenarios } from '../../../src/cli/test/find-scenarios.js';
import { prepareRecordings, prepareReports } from '../../../src/cli/test/outputs.js';
import { packagePath } from '../../../src/core/paths.js';
import { rayrover, startProgram, startRayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';

function scenario(controller, more = {}) {
  const content = {
    duration: 1,
    robots: [{ controller }],
    expect: [{ path_length: { at_least: 0.05 } }],
  };
  return JSON.stringify({ rayrover_scenario: 1, ...content, ...more });
}

const AHEAD = scenario({ type: 'constant', vx: 0.3 });

/** Runs a line as a shell reads it, with this checkout as its rayrover. */
function shell(line, cwd, env = {}) {
  const script = line.replace(/^(npx rayrover|node \S+rayrover\.js)/, '"$NODE" "$CLI"');
  const places = { NODE: process.execPath, CLI: packagePath('bin/rayrover.js') };
  return startProgram('sh', ['-c', script], { cwd, env: { ...places, ...env } }).ended;
}

it('fails only the cases that fail, and prints a command that repeats one', async () => {
  const cwd = scratchFolder({
    "-it's $HOME.yaml": AHEAD,
    'throws.yaml': scenario({ type: 'module', file: 'throws.js' }),
    'throws.js': 'export function update() { throw new Error("boom"); }',
  });
  const args = [
    '--seed',
    '7',
    '--vary',
    'robots.0.controller.vx=0.3,0.01',
    '--set',
    'description="1; `x`"',
  ];
  const { status, stdout, stderr } = await rayrover(
    ['test', "./-it's $HOME.yaml", ...args, '--json'],
    { cwd },
  );
  const results = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(results).toMatchObject([
    { name: "-it's $HOME", passed: true, sim_seconds: 1, wall_seconds: expect.any(Number) },
    { passed: false, digest: expect.stringMatching(/^[0-9a-f]{16}$/) },
  ]);
  expect(stderr).toContain('[2/2] failed');

  const again = await shell(`${/Repeat: (.*)/.exec(stderr)[1]} --json`, cwd);
  expect(JSON.parse(again.stdout)).toEqual([
    { ...results[1], case: 0, wall_seconds: expect.any(Number) },
  ]);

  const folder = await rayrover(['test', '.'], { cwd });
  expect(folder.stdout).toMatch(
    /^PASS -it's[^]*FAIL throws[^]*throws.js:1: Error: boom[^]*1 passed, 1 failed/,
  );
});

it("runs the example workflow's shards and merge, and refuses to merge without one", async () => {
  const { jobs } = parse(readFileSync(packagePath('examples/ci/github-actions.yml'), 'utf8'));
  const [share, merge] = [jobs.shard, jobs.report].map(
    ({ steps }) => steps.find(({ run }) => run?.includes('rayrover.js test')).run,
  );
  const cwd = scratchFolder({ 'scenarios/ahead.yaml': AHEAD });
  const runShard = (index) => shell(share, cwd, { SHARD: index, SHARDS: 2, SEEDS: 3 });

  expect((await runShard(2)).status).toBe(0);
  expect(await shell(merge, cwd)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('missing: 1'),
  });
  await runShard(1);
  expect(await shell(merge, cwd)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('3/3 passed'),
  });
  expect(readFileSync(join(cwd, 'report/junit.xml'), 'utf8')).toContain('tests="3" failures="0"');
  expect(readFileSync(join(cwd, 'report/index.html'), 'utf8')).toContain('class="map"');
});

it('ends a hung controller at Ctrl-C, and reports the run as unfinished', async () => {
  const cwd = scratchFolder({
    'hangs.yaml': scenario({ type: 'program', command: ['sh', 'hangs.sh'], timeout: 1000 }),
    'hangs.sh': `read hello; echo '{"rayrover_controller":1}'; read step; echo $$ >> pids; sleep 1000`,
  });
  const running = startRayrover(
    ['test', '.', '--seeds', '50', '--jobs', '1', '--junit', 'junit.xml'],
    { cwd },
  );
  await vi.waitUntil(() => existsSync(join(cwd, 'pids')), { timeout: 30_000 });
  expect(await running.stop()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('50 not finished'),
  });
  expect(() => process.kill(Number(readFileSync(join(cwd, 'pids'), 'utf8')), 0)).toThrow('ESRCH');
  expect(readdirSync(cwd).sort()).toEqual(['hangs.sh', 'hangs.yaml', 'junit.xml', 'pids']);
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain('errors="1"');
});

it('exits with 2 for bad input that only a running case shows', async () => {
  const cwd = scratchFolder({ 'a.yaml': scenario({ type: 'module', file: 'missing.ts' }) });
  const { status, stdout, stderr } = await rayrover(['test', 'a.yaml', '--seeds', '3'], { cwd });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/missing.ts.*does not exist/);
});

it('finds the scenarios below a folder once, and passes over no broken one', () => {
  const folder = scratchFolder({ 'b.yml': AHEAD, 'a/c.yaml': AHEAD, 'map.yaml': 'image: map.pgm' });
  const found = findScenarios([folder, join(folder, 'b.yml')]).map(({ file }) => file);
  expect(found).toEqual([join(folder, 'a/c.yaml'), join(folder, 'b.yml')]);
  expect(() =>
    findScenarios([scratchFolder({ 'a.yaml': AHEAD, 'b.yaml': 'rayrover_scenario: [' })]),
  ).toThrow('b.yaml');
  expect(() => findScenarios([scratchFolder()])).toThrow('holds no scenario');
});

it('follows linked folders, each once, and passes over no link that is broken', () => {
  const folder = scratchFolder({ 'suite/ok.yaml': AHEAD, 'shared/crash.yaml': AHEAD });
  const suite = join(folder, 'suite');
  symlinkSync('../shared', join(suite, 'shared'));
  symlinkSync('../shared', join(suite, 'twice'));
  symlinkSync('../suite', join(folder, 'shared/loop'));
  const found = findScenarios([suite]).map(({ file }) => file);
  expect(found).toEqual([join(suite, 'ok.yaml'), join(suite, 'shared/crash.yaml')]);
  symlinkSync('../moved', join(suite, 'gone'));
  expect(() => findScenarios([suite])).toThrow('gone: This link leads nowhere');
});

it("shows each of its files' warnings once, from workers and merged shards too", async () => {
  const cwd = scratchFolder({
    'robot.yaml': 'kinematics: { base_type: 4wd }\nrange_sensors: [lidar.sdf]',
    'lidar.sdf': `<sensor name="front" type="gpu_lidar"><paint/><update_rate>5</update_rate><lidar>
      <scan><horizontal><samples>9</samples><min_angle>-1</min_angle><max_angle>1</max_angle></horizontal></scan>
      <range><min>0.1</min><max>5</max></range></lidar></sensor>`,
    'a.yaml': scenario(undefined, {
      duration: 0.1,
      robots: [{ config_file: 'robot.yaml' }],
      expect: [{ no_contact: true }],
    }),
  });
  const args = ['test', 'a.yaml', '--seeds', '40', '--jobs', '1', '--results', 'r.json'];
  const runs = [
    await rayrover(args, { cwd }),
    await rayrover(['test', '--merge', 'r.json'], { cwd }),
  ];
  for (const { status, stderr } of runs) {
    expect(status).toBe(0);
    expect(stderr.match(/^warning: .*/gm).sort()).toEqual([
      expect.stringMatching(/lidar.sdf.*paint/),
      expect.stringMatching(/robot.yaml:1: The front and rear wheels/),
    ]);
  }
});

it.each([
  [{ robots: [{ config_file: 'robot.yaml' }] }, /robot.yaml:3: "robot_raduis".*\n.*"robot_radius"/],
  [{ robots: [{ name: 'a' }, { name: 'b', config_file: 'robot.yaml' }] }, /"robot_raduis"/],
  [{ launch: { params_file: 'params.yaml' } }, /params.yaml:3: .*"wall_hight".*\n.*"wall_height"/],
])('refuses the misspelt key that %j loads', async (more, message) => {
  const cwd = scratchFolder({
    'robot.yaml': 'base_controller:\n  simulation:\n    robot_raduis: 1.5',
    'params.yaml': 'sim_world:\n  ros__parameters:\n    wall_hight: 0.1',
    'a.yaml': scenario('constant', { expect: [{ no_contact: true }], ...more }),
  });
  expect(await rayrover(['test', 'a.yaml'], { cwd })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

it('refuses outputs that would replace a scenario or each other', () => {
  const folder = scratchFolder();
  const file = join(folder, 'report');
  expect(() => prepareReports({ junit: join(folder, 'a.yaml') })).toThrow('would replace');
  expect(() => prepareReports({ junit: file, html: file })).toThrow('Two outputs');
  expect(() => prepareReports({ html: folder })).toThrow('no ordinary file');
  expect(() => prepareRecordings(`${file}.mcap`, [{}, {}])).toThrow('cannot record 2 cases');
});
