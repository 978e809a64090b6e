import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { findRos } from '../../../src/ros/dds/environment.js';
import { scratchFolder } from '../../support/files.js';

afterEach(() => vi.unstubAllEnvs());

function machine(files) {
  const root = scratchFolder(files);
  vi.stubEnv('RAYROVER_HOME', join(root, 'home'));
  const source = (distro, prefix) => {
    vi.stubEnv('ROS_DISTRO', distro);
    vi.stubEnv('AMENT_PREFIX_PATH', prefix && join(root, prefix));
    return findRos();
  };
  return { root, source };
}

it('finds no ROS 2 in a private install that was interrupted', () => {
  const { source } = machine({ 'home/ros/jazzy/share/rcl/package.xml': '' });
  expect(source(undefined, undefined)).toBeUndefined();
});

it('prefers a sourced ROS 2, and keeps a binding for each', () => {
  const { root, source } = machine({
    'home/ros/jazzy/built': '',
    'home/ros/jazzy/share/rcl/package.xml': '',
    'humble/share/rcl/package.xml': '',
    'kilted/share/rcl/package.xml': '',
  });
  const found = [
    source(undefined, undefined),
    source('humble', 'humble'),
    source('kilted', 'kilted'),
  ];
  expect(found).toMatchObject([
    { distro: 'jazzy', private: true },
    { distro: 'humble', private: false },
    { distro: 'kilted', private: false },
  ]);
  expect(found[1].prefixes[0]).toBe(join(root, 'humble'));
  expect(new Set(found.map(({ bindingFolder }) => bindingFolder)).size).toBe(3);

  // A child process is given these variables, and must come to the same answer.
  for (const [name, value] of Object.entries(found[0].variables)) vi.stubEnv(name, value);
  expect(findRos()).toEqual(found[0]);
});
