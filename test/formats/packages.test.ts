import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findResource } from '../../src/formats/sdf/resources.js';
import { loadRangeSensors } from '../../src/formats/sensor/load-range-sensor.js';
import { readExpandedXml } from '../../src/formats/urdf/xacro.js';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { scratchFolder } from '../support/files.js';

const NS = 'xmlns:xacro="http://www.ros.org/wiki/xacro"';
const manifest = (name, more = '') => `<package><name>${name}</name>${more}</package>`;
const part = (name) => `<robot ${NS}><link name="${name}"/></robot>`;
const including = (name) =>
  `<robot ${NS}><xacro:include filename="$(find ${name})/part.xacro"/></robot>`;

function workspace() {
  const folder = scratchFolder({
    'ws/src/mine/.git/HEAD': '',
    'ws/src/mine/description/package.xml': manifest('my_description'),
    'ws/src/mine/description/urdf/r.xacro': including('lidars'),
    'ws/src/mine/description/urdf/lacking.xacro': including('absent'),
    'ws/src/a_copy/COLCON_IGNORE': '',
    'ws/src/a_copy/package.xml': manifest('lidars'),
    'ws/src/broken/package.xml': '<package>',
    'ws/src/vendor/lidars-main/package.xml': manifest(
      'lidars',
      '<export><gazebo_ros gazebo_model_path="${prefix}/assets"/></export>',
    ),
    'ws/src/vendor/lidars-main/part.xacro': part('source'),
    'ws/src/vendor/lidars-main/assets/cone/model.sdf': '',
    'ws/src/vendor/lidars-main/worlds/yard.world': '<sdf><world/></sdf>',
    'opt/share/lidars/part.xacro': part('installed'),
  });
  return (path) => join(folder, path);
}
afterEach(() => void vi.unstubAllEnvs());

test('$(find) takes a sourced package, else one of the workspace, else names it', () => {
  const path = workspace();
  const link = (file) =>
    readExpandedXml(path(`ws/src/mine/description/urdf/${file}`), 'URDF')
      .element.child('link')
      .attribute('name');
  expect(link('r.xacro')).toBe('source');
  expect(() => link('lacking.xacro')).toThrow(/ROS package "absent"[^]*Clone it/);
  vi.stubEnv('AMENT_PREFIX_PATH', path('opt'));
  expect(link('r.xacro')).toBe('installed');
});

test.each([
  ['package://lidars/part.xacro', 'part.xacro'],
  ['model://lidars/part.xacro', 'part.xacro'],
  ['file://$(find lidars)/part.xacro', 'part.xacro'],
  ['model://cone', 'assets/cone'],
])('%s is found with nothing sourced', (uri, file) => {
  const path = workspace();
  expect(findResource(uri, path('ws/src/mine/description/urdf/r.xacro'))).toBe(
    path(`ws/src/vendor/lidars-main/${file}`),
  );
});

test.each(['yard.world', 'package://lidars/worlds/yard.world'])(
  '%s names a world',
  async (name) => {
    const path = workspace();
    vi.stubEnv('ROS_PACKAGE_PATH', path('ws'));
    expect((await loadWorld(name)).name).toBe(path('ws/src/vendor/lidars-main/worlds/yard.world'));
  },
);

test('worlds and sensor files go through xacro, with arguments', async () => {
  const folder = scratchFolder({
    'w.sdf': `<sdf ${NS}><xacro:arg name="size" default="1"/><world><model name="m"><link name="l">
      <visual name="v"><geometry><box><size>\${2 * $(arg size)} 1 1</size></box></geometry></visual>
      </link></model></world></sdf>`,
    's.xacro': `<robot ${NS}><sensor name="s" type="gpu_lidar"><lidar><scan><horizontal>
      <samples>9</samples><min_angle>-1</min_angle><max_angle>1</max_angle></horizontal></scan>
      <range><min>0.1</min><max>\${2 ** 3}</max></range></lidar></sensor></robot>`,
  });
  expect((await loadWorld(join(folder, 'w.sdf size:=3'))).bounds.maxX).toBe(3);
  expect(loadRangeSensors(join(folder, 's.xacro'))).toMatchObject([{ name: 's' }]);
});
