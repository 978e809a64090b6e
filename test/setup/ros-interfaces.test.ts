import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { classFolder } from '../../src/ros/dds/environment.js';
import { ensureInterfaces } from '../../src/setup/ros-interfaces.js';
import { scratchFolder } from '../support/files.js';
import { hasRos, ros } from '../support/ros.js';

/** The SHA-256 of the 38 type hashes of simulation_interfaces 1.5.1, sorted, one to a line. */
const PUBLISHED_HASHES = '853c9a4e52f096ee97f1e027b771c5aa144d0bcddfd116377a201643cc3a1165';

it('reports each package that cannot be generated, and removes one that ROS 2 has gained', async () => {
  const installed = scratchFolder({ 'share/tf2_msgs/package.xml': '' });
  const stale = [
    'share/tf2_msgs/package.xml',
    'share/ament_index/resource_index/packages/tf2_msgs',
    'lib/libtf2_msgs__rosidl_typesupport_c.so',
    'lib/python3.12/site-packages/tf2_msgs/__init__.py',
  ];
  const files = [...stale, 'lib/libtf2_msgs_extra__rosidl_typesupport_c.so'];
  const ours = scratchFolder(Object.fromEntries(files.map((file) => [file, ''])));
  const failures = await ensureInterfaces({
    distro: 'jazzy',
    prefixes: [installed, ours],
    interfacesPrefix: ours,
    libraryPath: [],
    variables: { PATH: installed },
  });
  expect([...failures.keys()].sort()).toEqual(['rayrover_msgs', 'simulation_interfaces']);
  expect(failures.get('simulation_interfaces').problem).toBe('cmake could not be run.');
  expect(files.filter((file) => existsSync(join(ours, file)))).toEqual([files.at(-1)]);
});

it.skipIf(!hasRos || ros?.private === false)('generates the types of the published 1.x', () => {
  const share = join(ros.interfacesPrefix, 'share/simulation_interfaces');
  const hashes = readdirSync(share, { recursive: true })
    .filter((file) => file.endsWith('.json'))
    .map((file) => JSON.parse(readFileSync(join(share, file), 'utf8')).type_hashes[0].hash_string);
  expect(createHash('sha256').update(hashes.sort().join('\n')).digest('hex')).toBe(
    PUBLISHED_HASHES,
  );
});

it.skipIf(!hasRos)('leaves none of our services for a launch to generate', () => {
  const folder = classFolder(ros, 'rayrover_msgs');
  const services = readdirSync('msgs/rayrover_msgs/srv').map((file) => file.replace('.srv', ''));
  expect(services).toContain('SaveSnapshot');
  expect(readdirSync(folder)).toEqual(
    expect.arrayContaining(['built', ...services.map((name) => `rayrover_msgs__srv__${name}.js`)]),
  );
});
