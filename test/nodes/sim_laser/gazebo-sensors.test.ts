// Sensors as Gazebo's files give them, in worlds whose visuals and collision shapes differ.
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startSimulation } from '../../../src/api/start-simulation.js';
import { hiddenLinks } from '../../../src/formats/sensor-xml/hidden-links.js';
import { loadRangeSensor } from '../../../src/formats/sensor/load-range-sensor.js';
import { parseXml } from '../../../src/formats/xml/xml-file.js';
import { rayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';

const slab = (x, ...parts) =>
  `<model name="at${x}"><pose>${x + 0.05} 0 1 0 0 0</pose><link name="l">${parts
    .map(
      ([kind, more = '']) =>
        `<${kind} name="${kind}"><geometry><box><size>0.1 8 2</size></box></geometry>${more}</${kind}>`,
    )
    .join('')}</link></model>`;
const WORLD = `<sdf><world name="w"><include><uri>model://ground_plane</uri></include>
  ${slab(1, ['visual', '<visibility_flags>2</visibility_flags><material><diffuse>1 0 0 1</diffuse></material>'])}
  ${slab(2, ['collision', '<laser_retro>900</laser_retro>'])}
  ${slab(4, ['visual', '<laser_retro>40</laser_retro>'], ['collision'])}</world></sdf>`;

const lidar = (
  type,
  name,
  more = '',
) => `<sensor name="${name}" type="${type}"><update_rate>10</update_rate>
  <topic>${name}</topic><ray><scan><horizontal><samples>1</samples></horizontal></scan>
  <range><min>0.05</min><max>25</max></range>${more}</ray></sensor>`;
const camera = (plugin, more = '') => `<sensor name="eye" type="depth"><update_rate>15</update_rate>
  <camera><horizontal_fov>0.1</horizontal_fov><image><width>3</width><height>3</height></image>${more}</camera>
  <plugin name="eye_ros" filename="libgazebo_ros_camera.so">${plugin}</plugin></sensor>`;
const LIDARS = `<gazebo>${lidar('ray', 'classic')}${lidar('gpu_lidar', 'gpu')}
  ${lidar('gpu_lidar', 'masked', '<visibility_mask>1</visibility_mask>')}</gazebo>`;

async function start(sensors, topics) {
  const folder = scratchFolder({ 'w.sdf': WORLD, 's.sdf': sensors });
  const sim = await startSimulation({
    world: join(folder, 'w.sdf'),
    sensors: join(folder, 's.sdf'),
    x: 0,
    y: 0,
    yaw: 0,
  });
  onTestFinished(() => sim.close());
  for (const topic of topics) await sim.subscribe(topic);
  await sim.runFor(0.2);
  return sim;
}

it('hits collision shapes or visuals, and bumps only into collision shapes', async () => {
  const sim = await start(LIDARS, ['classic', 'gpu', 'masked', 'masked/points']);
  const near = sim.latest('gpu').ranges[0];
  expect(near).toBeCloseTo(1, 0);
  expect(sim.latest('classic').ranges[0] - near).toBeCloseTo(1, 5);
  expect(sim.latest('masked').ranges[0] - near).toBeCloseTo(3, 5);
  expect(['classic', 'gpu', 'masked'].map((topic) => sim.latest(topic).intensities[0])).toEqual([
    900, 100, 40,
  ]);
  expect(Buffer.from(sim.latest('masked/points').data).readFloatLE(12)).toBe(40);

  await sim.drive('robot', { vx: 0.5 });
  await sim.runFor(6);
  expect((await sim.getEntityState('robot')).pose.x).toBeCloseTo(1.8, 2);
});

it('scans the same from the command line', async () => {
  const cwd = scratchFolder({ 'w.sdf': WORLD, 's.sdf': LIDARS });
  const { stdout } = await rayrover(
    ['scan', 'w.sdf', '--sensor', 's.sdf#classic', '--pose=0,0,0', '--json'],
    { cwd },
  );
  expect(JSON.parse(stdout).ranges.flat()).toEqual([2]);
});

it("publishes an RGBD camera's images, and cuts only its depth at max_depth", async () => {
  const topics = ['eye/image_raw', 'eye/camera_info', 'eye/depth/image_raw', '/cloud'];
  const remap = '<ros><remapping>/eye/points:=/cloud</remapping></ros>';
  const depth = (sim) => Buffer.from(sim.latest('eye/depth/image_raw').data).readFloatLE(16);
  const sim = await start(camera(`${remap}<max_depth>1.5</max_depth>`), topics);
  const { header, encoding, step, data } = sim.latest('eye/image_raw');
  expect([encoding, step, data[12] > 100, data[13], data[14]]).toEqual(['rgb8', 9, true, 0, 0]);
  expect(sim.latest('eye/camera_info').header).toEqual(header);
  expect(header.frame_id).toMatch(/optical/);
  expect(depth(sim)).toBeCloseTo(1, 0);
  const cloud = sim.latest('/cloud');
  const { offset } = cloud.fields.find(({ name }) => name === 'rgb');
  expect(Buffer.from(cloud.data).readUInt32LE(4 * cloud.point_step + offset)).toBe(data[12] << 16);

  for (const short of [
    camera(`${remap}<max_depth>0.5</max_depth>`),
    camera(remap, '<clip><far>0.5</far></clip>'),
  ]) {
    const cut = await start(short, topics);
    expect(depth(cut)).toBe(Infinity);
    expect(cut.latest('eye/image_raw').data).toEqual(data);
  }
});

it('takes a remapping from <argument>s, by its resolved name', () => {
  const words = ['--ros-args', '-r', '/head/out:=/front'].map(
    (word) => `<argument>${word}</argument>`,
  );
  const plugin = `<plugin name="head" filename="libgazebo_ros_ray_sensor.so"><ros>${words.join('')}</ros></plugin></sensor>`;
  const folder = scratchFolder({ 's.sdf': lidar('ray', 'a').replace('</sensor>', plugin) });
  expect(loadRangeSensor(join(folder, 's.sdf')).outputs).toMatchObject([{ topic: '/front' }]);
});

it('finds the links that <rmagine_ignore/> hides in a URDF', () => {
  const hidden = (more) => [
    ...hiddenLinks(parseXml(`<robot><link name="a"/><link name="b"/>${more}</robot>`, 'r')),
  ];
  expect(hidden('<gazebo reference="a"/>')).toEqual([]);
  expect(hidden('<gazebo reference="b"><rmagine_ignore/></gazebo>')).toEqual(['b']);
  expect(hidden('<gazebo><rmagine_ignore/></gazebo>')).toEqual(['a', 'b']);
});
