import { expect, test } from 'vitest';
import { rayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';

const FILES = {
  'depot.yaml': 'rayrover_world: 1\nmap: wall\nobjects: [{ type: sdf, file: "model://shelf" }]',
  'drive.yaml':
    'rayrover_scenario: 1\nworld: depot.yaml\nduration: 0.1\nexpect: [{ no_contact: true }]',
};

test.each([
  ['launch ros:=false cockpit_port:=0 duration:=0.1 world:=depot.yaml', 'allow_missing:=true'],
  ['test drive.yaml', '--set=launch.allow_missing=true'],
  ['check depot.yaml', '--allow-missing'],
  ['scan depot.yaml --pose=0,0,0 --json', '--allow-missing'],
  ['world depot.yaml', '--allow-missing'],
])('"%s" refuses a world that lacks a model, unless given %s', async (command, allowance) => {
  const cwd = scratchFolder(FILES);
  for (const [more, expected] of [
    [[], 2],
    [[allowance], 0],
  ]) {
    const { status, stdout, stderr } = await rayrover([...command.split(' '), ...more], { cwd });
    expect(stdout + stderr).toContain('depot.yaml:3: model://shelf was not found');
    expect(status).toBe(expected);
  }
});
