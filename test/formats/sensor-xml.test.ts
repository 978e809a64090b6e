import { join } from 'node:path';
import fc from 'fast-check';
import { Euler, Matrix4 } from 'three';
import { expect, test } from 'vitest';
import { loadRangeSensor, loadRangeSensors } from '../../src/formats/sensor/load-range-sensor.js';
import { scratchFolder } from '../support/files.js';

const fileOf = (text) => join(scratchFolder({ 'robot.xml': text }), 'robot.xml');
const load = (text) => loadRangeSensor(fileOf(text));
const near = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 9)]));

const lidar = (inside = '', name = 'front') => `<sensor name="${name}" type="gpu_lidar">
  <update_rate>5</update_rate>
  <lidar>
    <scan><horizontal>
      <samples>5</samples><resolution>1</resolution><min_angle>-1</min_angle><max_angle>1</max_angle>
    </horizontal></scan>
    <range><min>0.1</min><max>8</max></range>
  </lidar>${inside}
</sensor>`;
const joint = (parent, child, origin, type = 'fixed') =>
  `<joint name="to_${child}" type="${type}"><parent link="${parent}"/><child link="${child}"/><origin ${origin}/></joint>`;

test("reads rmagine's form", () => {
  const spec = load(`<gazebo reference="top"><sensor type="rmagine_embree_spherical" name="top">
    <pose>0 0 0 0 0 0</pose><always_on>true</always_on><update_rate>20</update_rate>
    <ray>
      <scan>
        <horizontal><min_angle>-3</min_angle><increment>0.5</increment><samples>12</samples></horizontal>
        <vertical><min_angle>-0.25</min_angle><increment>0.25</increment><samples>3</samples></vertical>
      </scan>
      <range><min>0.2</min><max>70</max></range>
      <noise><type>uniform_dust</type><hit_prob>1e-4</hit_prob><return_prob>0.4</return_prob></noise>
      <noise><type>snow</type><depth>1</depth></noise>
      <noise><type>rel_gaussian</type><stddev>0.003</stddev></noise>
      <compute><normals>1</normals><face_ids>true</face_ids></compute>
    </ray>
    <plugin name="ros" filename="librmagine_embree_ros_gzplugin.so"><frame>head</frame><outputs>
      <output name="a"><msg>sensor_msgs/PointCloud</msg><topic>top/old</topic></output>
      <output name="b"><msg>sensor_msgs/PointCloud2</msg><topic>top/new</topic></output>
    </outputs></plugin>
  </sensor></gazebo>`);
  expect(spec).toMatchObject({
    name: 'top',
    rate: 20,
    frame: 'head',
    mount: undefined,
    pattern: {
      columns: 12,
      angleMin: -3,
      angleIncrement: 0.5,
      elevations: [-0.25, 0, 0.25],
      rangeMin: 0.2,
      rangeMax: 70,
    },
    noise: [
      { type: 'uniform_dust', hit_prob: 1e-4, return_prob: 0.4 },
      { type: 'rel_gaussian', mean: 0, stddev: 0.003, range_exp: 1 },
    ],
    extras: { normals: true, objectIds: false, faceIds: true },
    outputs: [
      { type: 'point_cloud', topic: 'top/old' },
      { type: 'point_cloud2', topic: 'top/new', layout: 'organized' },
    ],
    warnings: [expect.stringMatching(/xml:10: .*"snow"/)],
  });
});

const rayPlugin = (inside) =>
  `<plugin name="p" filename="libgazebo_ros_ray_sensor.so">${inside}</plugin>`;

test.each([
  ['', ['laser_scan scan'], undefined],
  [
    '<topic>lidar</topic><gz_frame_id>eye</gz_frame_id>',
    ['laser_scan lidar', 'point_cloud2 lidar/points'],
    'eye',
  ],
  [rayPlugin(''), ['point_cloud2 points'], undefined],
  [
    rayPlugin(`<ros><namespace>/left</namespace><remapping>~/out:=scan</remapping></ros>
      <output_type>sensor_msgs/LaserScan</output_type><frame_name>eye</frame_name>`),
    ['laser_scan left/scan'],
    'eye',
  ],
  [
    rayPlugin(
      '<output_type>sensor_msgs/Range</output_type><radiation_type>ultrasound</radiation_type>',
    ),
    ['range range'],
    undefined,
  ],
  [
    '<plugin name="p" filename="libgazebo_ros_laser.so"><topicName>/base_scan</topicName><frameName>/eye</frameName></plugin>',
    ['laser_scan /base_scan'],
    'eye',
  ],
])("reads Gazebo's form with %j", (inside, outputs, frame) => {
  const spec = load(lidar(inside));
  expect(spec).toMatchObject({
    rate: 5,
    frame,
    warnings: [],
    pattern: { columns: 5, angleIncrement: 0.5, elevations: [0] },
  });
  expect(spec.outputs.map(({ type, topic }) => `${type} ${topic}`)).toEqual(outputs);
});

test('reads depth cameras and sonars', () => {
  const camera = (type, inside) => `<sensor name="eye" type="${type}"><camera>
    <horizontal_fov>${Math.PI / 2}</horizontal_fov><image><width>8</width><height>6</height></image>
    <clip><near>0.3</near><far>90</far></clip><depth_camera><clip><far>9</far></clip></depth_camera>
    <noise type="gaussian"><stddev>0.02</stddev></noise></camera>${inside}</sensor>`;
  expect(load(camera('rgbd_camera', '<topic>cam</topic>'))).toMatchObject({
    pattern: near({
      columns: 8,
      rows: 6,
      fx: 4,
      fy: 4,
      cx: 3.5,
      cy: 2.5,
      rangeMin: 0.3,
      rangeMax: 9,
    }),
    noise: [{ type: 'gaussian', mean: 0, stddev: 0.02 }],
    outputs: [{ topic: 'cam/depth_image' }, { topic: 'cam/points' }, { topic: 'cam/image' }],
    warnings: [expect.stringContaining('no <update_rate>')],
  });
  const plugin =
    '<plugin filename="libgazebo_ros_camera.so"><ros><remapping>eye/points:=cloud</remapping></ros></plugin>';
  expect(load(camera('depth', plugin)).outputs).toMatchObject([
    { topic: 'eye/depth/image_raw' },
    { topic: 'cloud' },
    { topic: 'eye/image_raw' },
  ]);
  const sonar = load('<sensor type="sonar"><sonar><max>2</max><radius>2</radius></sonar></sensor>');
  expect(sonar.outputs).toEqual([{ type: 'range', topic: 'range', radiation: 'ultrasound' }]);
  expect(sonar.pattern.directions.at(-3)).toBeCloseTo(Math.SQRT1_2, 9);
});

test('names all that it passes over', () => {
  const sensor = lidar('<plugin filename="libodd.so"><a/></plugin><shiny/>').replace(
    '<min>',
    '<resolution>0.1</resolution><min>',
  );
  const { warnings } = load(`<robot><link name="base"/>${joint('base', 'top', '', 'continuous')}
    <ros2_control><sensor name="bumper"/></ros2_control>
    <gazebo reference="top">${sensor}<sensor name="tilt" type="imu"/></gazebo></robot>`);
  expect(warnings).toEqual(
    [
      '"libodd.so"',
      '<lidar><range><resolution>, <shiny>',
      '"to_top" is held',
      'imu sensor "tilt"',
    ].map((text) => expect.stringContaining(text)),
  );
});

test("follows a URDF's joints to the sensor", () => {
  const angle = fc.oneof(
    fc.double({ min: -3, max: 3, noNaN: true }),
    fc.constantFrom(0, Math.PI / 2, Math.PI),
  );
  const pose = fc.array(angle, { minLength: 6, maxLength: 6 });
  const matrix = ([x, y, z, roll, pitch, yaw]) =>
    new Matrix4().makeRotationFromEuler(new Euler(roll, pitch, yaw, 'ZYX')).setPosition(x, y, z);
  const origin = (six) => `xyz="${six.slice(0, 3).join(' ')}" rpy="${six.slice(3).join(' ')}"`;
  const property = fc.property(pose, pose, pose, (mast, head, own) => {
    const { mount } =
      load(`<robot>${joint('mast', 'head', origin(head))}${joint('base', 'mast', origin(mast))}
      <gazebo reference="head">${lidar(`<pose>${own.join(' ')}</pose>`)}</gazebo></robot>`);
    const { elements } = matrix(mast).multiply(matrix(head)).multiply(matrix(own));
    expect(matrix(Object.values(mount)).elements).toEqual(
      elements.map((e) => expect.closeTo(e, 5)),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("places an SDF model's sensors from its root link, and picks one by name", () => {
  const file = fileOf(`<?xml version="1.0"?><sdf version="1.9"><world name="w"><model name="robot">
    <pose>50 50 0 0 0 1</pose>
    <link name="head"><pose relative_to="mast">1 0 0 0 0 0</pose>${lidar()}</link>
    <link name="base"><pose>0 0 0.5 0 0 0</pose>${lidar('<pose>-1 0 0 0 0 3</pose>', 'rear')}</link>
    <frame name="mast" attached_to="base"><pose degrees="true">0 0 2 0 0 90</pose></frame>
    <joint name="neck" type="fixed"><parent>base</parent><child>head</child></joint>
    <model name="arm"><pose>0 3 0 0 0 0</pose><link name="hand">${lidar('', 'rear')}</link></model>
  </model></world></sdf>`);
  expect(loadRangeSensors(file)).toMatchObject([
    {
      name: 'front',
      frame: 'head',
      mount: { ...near({ x: 0, y: 1, z: 2, yaw: Math.PI / 2 }), roll: 0, pitch: 0 },
    },
    { name: 'base_rear', frame: undefined, mount: near({ x: -1, z: 0, yaw: 3 }) },
    { name: 'hand_rear', frame: 'hand', mount: near({ y: 3, z: -0.5 }) },
  ]);
  expect(loadRangeSensor(`${file}#base_rear`).mount.x).toBe(-1);
  expect(() => loadRangeSensor(file)).toThrow('robot.xml#front');
  expect(() => loadRangeSensor(`${file}#frnt`)).toThrow('Did you mean "front"?');
});

const inUrdf = (joints) => `<robot>${joints}<gazebo reference="a">${lidar()}</gazebo></robot>`;

test.each([
  [lidar().replace('>-1<', '>${-pi}<'), /xml:5: <min_angle>[^]*xacro/],
  [lidar().replace('>-1<', '>-135<'), /xml:5: <min_angle> .*radians/],
  [lidar().replace('>-1<', '>1<'), /xml:4: .*at one angle/],
  [lidar().replace('samples>5', 'samples>1e9'), /xml:5: <samples>/],
  [lidar().replace('<max>8</max>', ''), /xml:7: <range> lacks <max>/],
  [lidar().replace('<max>8', '<max>0.05'), /xml:3: .*cannot range/],
  [lidar().replace('rate>5', 'rate>-5'), /xml:1: .*-5 Hz/],
  [lidar().replace('gpu_lidar', 'imu'), /xml:1: .*no range sensor .* only the imu sensor "front"/],
  [lidar().replace('</lidar>', '<noise><stddev>-1</stddev></noise></lidar>'), /xml:8: <stddev>/],
  [lidar().replace('</scan>', ''), /not valid XML/],
  [lidar('<topic>my scan</topic>'), /no ROS name/],
  [
    lidar(rayPlugin('<output_type>sensor_msgs/Laserscan</output_type>')),
    /Did you mean "LaserScan"/,
  ],
  [inUrdf(joint('a', 'b', '') + joint('b', 'a', '')), /loop/],
  [inUrdf(joint('b', 'a', 'xyz="1,2,3"')), /three numbers for xyz/],
  [`<model><link name="a"><pose relative_to="a"/>${lidar()}</link></model>`, /relative to itself/],
  [`<model><link name="a"><pose relative_to="b"/>${lidar()}</link></model>`, /"b"/],
])('refuses faulty definition %#', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

const sdfLink = (name, pose, inside = '') =>
  `<link name="${name}"><pose>${pose}</pose>${inside}</link>`;

test.each([
  ['below', joint('base_link', 'a', 'xyz="0 -1 0.5" rpy="0 0 -1.5707963267948966"'), 'a'],
  ['beside', joint('foot', 'a', 'xyz="2 0 0.75"'), 'a'],
])("measures a URDF's sensor %s base_link from there", (_, toSensor, frame) => {
  const toBase = joint('foot', 'base_link', `xyz="1 0 0.25" rpy="0 0 ${Math.PI / 2}"`);
  expect(
    load(inUrdf(joint('world', 'foot', 'xyz="9 9 9"', 'floating') + toBase + toSensor)),
  ).toMatchObject({
    mount: near({ x: 0, y: -1, z: 0.5, roll: 0, pitch: 0, yaw: -Math.PI / 2 }),
    frame,
    warnings: [],
  });
});

test('measures from a base_link that hangs from the sensor, and warns of one apart from it', () => {
  expect(load(inUrdf(joint('a', 'base_link', 'xyz="1 0 2"', 'prismatic')))).toMatchObject({
    mount: near({ x: -1, z: -2 }),
    frame: undefined,
    warnings: [expect.stringContaining('"to_base_link" is held')],
  });
  expect(load(inUrdf(`<link name="base_link"/>${joint('b', 'a', 'xyz="1 0 0"')}`))).toMatchObject({
    mount: near({ x: 1 }),
    warnings: [expect.stringContaining('placed from "b"')],
  });
});

const BASE_POSE = `1 0 0.25 0 0 ${Math.PI / 2}`;
const HEAD = sdfLink('head', '2 0 0.75 0 0 0', lidar());

test.each([
  ['a link', sdfLink('foot', '') + sdfLink('base_link', BASE_POSE) + HEAD],
  [
    'a frame',
    `${sdfLink('foot', '')}<frame name="base_link"><pose>${BASE_POSE}</pose></frame>${HEAD}`,
  ],
  [
    'nested',
    `<model name="a">${sdfLink('base_link', BASE_POSE)}</model><model name="b">${HEAD}</model>`,
  ],
  [
    "only a part's",
    `${sdfLink('hull', BASE_POSE)}<model name="b">${sdfLink('base_link', '')}${HEAD}</model>`,
  ],
])("measures an SDF model's sensor from the base, where base_link is %s", (_, content) => {
  expect(load(`<model name="m">${content}</model>`)).toMatchObject({
    mount: near({ x: 0, y: -1, z: 0.5, yaw: -Math.PI / 2 }),
    frame: 'head',
  });
});

const gzFrame = (name) => `<gz_frame_id>${name}</gz_frame_id>`;
const cameraPlugin = (name) =>
  `<plugin filename="libgazebo_ros_camera.so"><frame_name>${name}</frame_name></plugin>`;
const opticalId = (name) => `<optical_frame_id>${name}</optical_frame_id>`;

test.each([
  [gzFrame('lens'), '', 'cam', 'lens'],
  [cameraPlugin('lens'), '', 'cam', 'lens'],
  ['', opticalId('lens'), 'cam', 'lens'],
  [gzFrame('shell'), opticalId('lens'), 'shell', 'lens'],
  [gzFrame('far_optical_frame'), '', 'cam', 'far_optical_frame'],
  ['', opticalId('far'), 'cam', 'far'],
  [gzFrame('not_optical'), '', 'not_optical', undefined],
  [cameraPlugin('cam'), opticalId('cam'), 'cam', undefined],
  [`${gzFrame('lens')}<pose>1 0 0 0 0 0</pose>`, '', undefined, 'lens'],
])("tells a camera's frames apart in %s%s", (inSensor, inCamera, frame, opticalFrame) => {
  const sensor = `<sensor name="eye" type="depth"><update_rate>5</update_rate>${inSensor}<camera>${inCamera}</camera></sensor>`;
  const turn = '-1.5708 0 -1.5708';
  const urdf = `<robot>${joint('base_link', 'cam', 'rpy="0 0.5 2"')}${joint('cam', 'lens', `rpy="${turn}"`)}
    ${joint('cam', 'not_optical', '')}<gazebo reference="cam">${sensor}</gazebo></robot>`;
  const sdf = `<model name="m"><link name="base_link"/>${sdfLink('cam', '0 0 0 0 0.5 2', sensor)}
    <frame name="lens" attached_to="cam"><pose>0 0 0 ${turn}</pose></frame>
    <frame name="not_optical" attached_to="cam"/></model>`;
  for (const text of [urdf, sdf]) {
    expect(load(text)).toMatchObject({ frame, opticalFrame, warnings: [] });
  }
});

test('takes no frame of a lidar for an optical one', () => {
  expect(load(lidar(gzFrame('optical')))).toMatchObject({
    frame: 'optical',
    opticalFrame: undefined,
  });
});

const custom = (inside, type = 'rmagine_embree') =>
  `<sensor name="top" type="custom" gz:type="${type}"><update_rate>20</update_rate>${inside}</sensor>`;
const loadRays = (model, yaml) => {
  const sensor = custom(`<model_type>${model}</model_type><rays_file>rays.yaml</rays_file>`);
  return loadRangeSensor(join(scratchFolder({ 'a.sdf': sensor, 'rays.yaml': yaml }), 'a.sdf'));
};

test.each(['rmagine_embree', 'rmagine_optix'])('reads the custom type %s', (type) => {
  const axis = (name, first, samples) =>
    `<${name}><min_angle>${first}</min_angle><increment>0.25</increment><samples>${samples}</samples></${name}>`;
  const settings = (rows) =>
    custom(
      `<map_key>default</map_key><frame>head</frame><topic_scan>/a/scan</topic_scan><range_max>30</range_max>
      <scan>${axis('horizontal', -1, 9)}${rows}</scan><noise><type>gaussian</type><stddev>0.02</stddev></noise>
      <output><topic>more</topic><type>scan</type></output>`,
      type,
    );
  expect(load(settings(''))).toMatchObject({
    rate: 20,
    frame: 'head',
    pattern: {
      columns: 9,
      angleMin: -1,
      angleIncrement: 0.25,
      elevations: [0],
      rangeMin: 0.2,
      rangeMax: 30,
    },
    noise: [{ type: 'gaussian', stddev: 0.02 }],
    extras: { normals: true, objectIds: true, faceIds: true },
    outputs: [
      { type: 'laser_scan', topic: '/a/scan' },
      { type: 'point_cloud2', topic: 'points', layout: 'organized' },
      { type: 'laser_scan', topic: 'more' },
    ],
    warnings: [],
  });
  const declared = `<!-- <a> --><gazebo xmlns:gz="urn:gz">${settings(axis('vertical', -0.25, 3))}</gazebo>`;
  expect(load(declared)).toMatchObject({
    pattern: { elevations: [-0.25, 0, 0.25] },
    outputs: [{ topic: 'points' }],
    warnings: [expect.stringContaining('"more" is left out')],
  });
});

test("reads rmagine's pinhole, o1dn and ondn models", () => {
  const { pattern } = load(
    custom(`<model_type>Pinhole</model_type><pinhole_width>12</pinhole_width>
      <pinhole_height>8</pinhole_height><pinhole_hfov>${Math.PI / 2}</pinhole_hfov>`),
  );
  // 90 degrees across make 60 down.
  expect(pattern).toMatchObject(
    near({ columns: 12, rows: 8, fx: 6, fy: 4 * Math.sqrt(3), cx: 6, cy: 4 }),
  );
  const dirs = 'dirs: [[2, 0, 0], [0, 0, -1]]';
  const directions = Float64Array.of(1, 0, 0, 0, 0, -1);
  expect(loadRays('o1dn', `width: 2\nrays: { orig: [0, 0, 1], ${dirs} }`).pattern).toMatchObject({
    rows: 1,
    directions,
    origins: Float64Array.of(0, 0, 1),
  });
  expect(
    loadRays('ondn', `height: 2\nrays: { origs: [[1, 2, 3], [4, 5, 6]], ${dirs} }`).pattern,
  ).toMatchObject({
    rows: 2,
    directions,
    origins: Float64Array.of(1, 2, 3, 4, 5, 6),
  });
});

test.each([
  ['o1dn', 'width: 3\nrays:\n  dirs: [[1, 0, 0]]', /yaml:3: "dirs" lists 1 rays.* 3 x 1/],
  ['ondn', 'rays: { origs: [], dirs: [[1, 0, 0]] }', /"origs" lists 0/],
  ['ondn', 'rays: { dirs: [[1, 0, 0]] }', /origs/],
  ['o1dn', 'rays: { dirs: [[0, 0, 0]] }', /yaml:1: .*points nowhere/],
  ['pinhol', '', /Did you mean "pinhole"/],
])('refuses the faulty rmagine model %#', (model, yaml, message) => {
  expect(() => loadRays(model, yaml)).toThrow(message);
});

test('names a sensor of a type that it does not read, whichever is picked', () => {
  const radar = custom('', 'radar');
  expect(() => load(radar)).toThrow('radar sensor "top"');
  const file = fileOf(`<gazebo>${lidar()}${lidar('', 'rear')}${radar}</gazebo>`);
  const named = [expect.stringContaining('radar sensor "top" is of no type')];
  expect(loadRangeSensor(`${file}#rear`).warnings).toEqual(named);
  expect(loadRangeSensors(file).flatMap(({ warnings }) => warnings)).toEqual(named);
});
