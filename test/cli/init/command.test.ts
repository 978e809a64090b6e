import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRobot } from '../../../src/formats/robot/load-robot.js';
import { rayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';

test('writes a robot that loads, names a schema that is there, and checks as bare', async () => {
  const cwd = scratchFolder();
  const name = 'no: "#1"\nx';
  const { status, stdout } = await rayrover(
    ['init', 'my bot.yaml', '--base', 'mecanum', '--name', name],
    { cwd },
  );
  expect([status, stdout]).toEqual([
    0,
    expect.stringContaining("rayrover launch 'config_file:=my bot.yaml'"),
  ]);
  const file = join(cwd, 'my bot.yaml');
  expect(loadRobot(file)).toMatchObject({
    name,
    kinematics: { baseType: 'mecanum' },
    warnings: [],
  });
  const [, url] = /^# yaml-language-server: \$schema=(\S+)/.exec(readFileSync(file, 'utf8')) ?? [];
  expect(JSON.parse(readFileSync(new URL(url), 'utf8')).properties).toHaveProperty('kinematics');
  expect((await rayrover(['check', file])).stdout).toMatch(
    /bare module.*sonar, battery \(simulated\).*plain launch simulates/s,
  );
});

test('replaces a file only when forced, and leaves nothing else', async () => {
  const cwd = scratchFolder({ 'robot.yaml': 'mine' });
  expect(await rayrover(['init'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  expect(readFileSync(join(cwd, 'robot.yaml'), 'utf8')).toBe('mine');
  expect((await rayrover(['init', '--force'], { cwd })).status).toBe(0);
  expect(loadRobot(join(cwd, 'robot.yaml'))).toMatchObject({ name: 'robot', warnings: [] });
  expect(readdirSync(cwd)).toEqual(['robot.yaml']);
});
