import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { joinRemaps, parseRemaps } from '../../src/launcher/remaps.js';
import { nameResolver } from '../../src/runtime/names.js';
import { rayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';

test.each([
  ['scan:=front', 'scan', '/r1/front'],
  ['/r1/scan:=/front', 'scan', '/front'],
  ['other:scan:=x, ekf:scan:=y', 'scan', '/r1/y'],
  ['odom:=fused', 'odometry/filtered', '/r1/fused'],
  ['scan:=front', 'odometry/filtered', '/r1/odom'],
])('%s makes %s %s in a node with a remap of its own', (text, name, full) => {
  const remaps = joinRemaps('/r1/ekf', [['odometry/filtered', 'odom']], parseRemaps(text));
  expect(nameResolver('/r1/ekf', remaps)(name)).toBe(full);
});

test.each([
  [['remaps:=scan=front'], 'Did you mean "scan:=front"?'],
  [['--ros-args', '-r', '__ns:=/a'], 'namespace:=NAME'],
  [['--ros-args', '-p', 'seed:=1'], 'takes only -r'],
])('%s is refused', async (words, message) => {
  const { status, stderr } = await rayrover(['launch', 'ros:=false', ...words]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('both forms rename topics, which are then recorded and replayed', async () => {
  const cwd = scratchFolder();
  const run = 'ros:=false cockpit:=false speed:=max duration:=1 record:=a.mcap';
  const words = `launch ${run} remaps:=scan:=front --ros-args -r imu/data:=imu`.split(' ');
  expect((await rayrover(words, { cwd })).status).toBe(0);
  const bag = readFileSync(join(cwd, 'a.mcap'), 'latin1');
  const topics = ['/front', '/imu', '/scan', '/imu/data'];
  // A channel's topic comes after its length.
  const isRecorded = (topic) => bag.includes(`${String.fromCharCode(topic.length)}\0\0\0${topic}`);
  expect(topics.filter(isRecorded)).toEqual(['/front', '/imu']);
  expect((await rayrover(['replay', 'a.mcap'], { cwd })).status).toBe(0);
});
