import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';

const GREEDY = `kinematics: {max_rpm: 140}
nav2:
  velocity_smoother:
    ros__parameters:
      max_velocity: [0.5, 0.0, 2.5]
`;

const drivetrain = (cwd, words) => rayrover(['drivetrain', ...words.split(' ')], { cwd });
const read = (...parts) => readFileSync(join(...parts), 'utf8');

it('fails when any robot is over budget, and edits it only when asked', async () => {
  const folder = scratchFolder({ 'greedy.yaml': GREEDY });
  const checked = await drivetrain(folder, 'mecanum greedy.yaml --json');
  expect(checked.status).toBe(1);
  expect(JSON.parse(checked.stdout)).toMatchObject([
    { verdict: 'within_budget', limits: { linear: 0.29, angular: 0.69 } },
    { verdict: 'over_budget', top_speed: expect.closeTo(0.6902, 4) },
  ]);
  expect(read(folder, 'greedy.yaml')).toBe(GREEDY);

  const written = await drivetrain(folder, 'greedy.yaml --write --max-vel 0.4 --t90 0.5');
  expect(written).toMatchObject({ status: 0, stdout: expect.stringMatching(/^VERDICT: within/m) });
  expect(written.stderr).toContain('set max_vel: 0.4, t_to_90: 0.5');
  expect(read(folder, 'greedy.yaml')).toBe(GREEDY.replace('0.5, 0.0, 2.5', '0.18, 0.0, 1.2'));
});

it('writes a chart and params files that pass its own check, and replaces none unasked', async () => {
  const folder = scratchFolder({ 'greedy.yaml': GREEDY });
  const first = await drivetrain(folder, '2wd --json --params-dir out --svg out/step.svg');
  expect(JSON.parse(first.stdout).limits).toMatchObject({ linear_accel: 0.8, angular_accel: 1.5 });
  const names = ['ekf.yaml', 'nav2_params.yaml', 'slam.yaml', 'step.svg'];
  expect(readdirSync(join(folder, 'out'))).toEqual(names);
  const params = read(folder, 'out/nav2_params.yaml');

  const refused = await drivetrain(folder, 'greedy.yaml --write --params-dir out');
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect([read(folder, 'greedy.yaml'), read(folder, 'out/nav2_params.yaml')]).toEqual([
    GREEDY,
    params,
  ]);

  const forced = '2wd --params-dir out --force --distro humble --max-vel 0.4 --t90 0.5';
  expect((await drivetrain(folder, forced)).status).toBe(0);
  const checked = await drivetrain(folder, '2wd --nav2-params out/nav2_params.yaml');
  expect(checked.stdout).toMatch(/velocity_smoother\n +ok +0.18 m\/s with 1.2 rad\/s/);
});

it.each([
  ['2wd --write', /built-in robot/],
  ['2wd --max-vel 0.5', /both --max-vel and --t90/],
  ['2wd 4wd --svg a.svg', /for one robot/],
  ['greedy.yaml --svg greedy.yaml', /would replace an input/],
  ['2wd --params-dir out --distro jazy', /jazzy/],
])('refuses "%s" and writes nothing', async (words, message) => {
  const folder = scratchFolder({ 'greedy.yaml': GREEDY });
  const stderr = expect.stringMatching(message);
  expect(await drivetrain(folder, words)).toMatchObject({ status: 2, stdout: '', stderr });
  expect([readdirSync(folder), read(folder, 'greedy.yaml')]).toEqual([['greedy.yaml'], GREEDY]);
});
