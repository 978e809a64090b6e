import * as fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { checkPermissions } from '../../src/doctor/hardware-checks.js';
import { checkRos } from '../../src/doctor/ros-checks.js';
import { findRos } from '../../src/ros/dds/environment.js';
import { startProgram } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';

// Root may open anything, so the refusal is mocked.
vi.mock('node:fs', async (original) => ({ ...(await original()), accessSync: vi.fn() }));
afterEach(() => vi.unstubAllEnvs());

it('advises on a USB port that this user may not open', async () => {
  const script = 'import os, time; print(os.ttyname(os.openpty()[1])); time.sleep(60)';
  const [terminal] = await startProgram('python3', ['-u', '-c', script]).printed(/\/dev\/pts\/\d+/);
  const root = scratchFolder({
    'class/tty/ttyUSB0/device/idVendor': '10c4',
    'class/tty/ttyUSB0/device/idProduct': 'ea60',
  });
  const port = join(root, 'ttyUSB0');
  fs.symlinkSync(terminal, port);
  vi.stubEnv('RAYROVER_SYSFS_ROOT', root);
  vi.stubEnv('RAYROVER_DEV_ROOT', root);
  expect(checkPermissions([])).toMatchObject([
    { level: 'ok', message: expect.stringContaining(port) },
  ]);
  vi.mocked(fs.accessSync).mockImplementation(() => {
    throw Object.assign(new Error('denied'), { code: 'EACCES' });
  });
  expect(checkPermissions([])).toMatchObject([
    { level: 'advice', message: `This user may not open ${port}.` },
  ]);
});

it.each([
  ['foxy', '2', '', /ROS 2 foxy is too old/],
  ['jazzy', '2', ':/opt/ros/iron', /ROS_DISTRO is jazzy, but iron is sourced too/],
  ['noetic', '1', undefined, /ROS 1 \(noetic\) is sourced/],
])('finds what is wrong with a shell that has %s', async (distro, version, more, expected) => {
  const prefix = scratchFolder({ 'share/rcl/package.xml': '' });
  vi.stubEnv('RAYROVER_HOME', prefix);
  vi.stubEnv('ROS_DISTRO', distro);
  vi.stubEnv('ROS_VERSION', version);
  vi.stubEnv('AMENT_PREFIX_PATH', more === undefined ? '' : prefix + more);
  const { results } = await checkRos(findRos(), false);
  expect(results[0]).toMatchObject({ level: 'problem', message: expect.stringMatching(expected) });
});
