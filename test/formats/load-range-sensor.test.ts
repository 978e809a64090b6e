import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRangeSensor, sensorPresets } from '../../src/formats/sensor/load-range-sensor.js';
import { withOverrides } from '../../src/formats/sensor/sensor-overrides.js';
import { isFan, rayDirections } from '../../src/raycast/pattern.js';
import { scratchFolder } from '../support/files.js';

const SCANNER = `rayrover_sensor: 1
rate: 40
range: { min: 0.1, max: 30 }
pattern:
  type: spherical
  horizontal: { samples: 5, min_angle: -1, increment: 0.5 }
`;

const load = (text) => loadRangeSensor(join(scratchFolder({ 'front.yaml': text }), 'front.yaml'));

test('ld19 has 456 beams round a full circle', () => {
  expect(loadRangeSensor('ld19')).toMatchObject({
    name: 'ld19',
    rate: 10,
    pattern: {
      columns: 456,
      angleMin: -Math.PI,
      angleIncrement: (2 * Math.PI) / 456,
      rangeMin: 0.02,
      rangeMax: 12,
    },
    noise: [{ type: 'uniform', peak: 0.005 }],
  });
});

test("reads a user's file", () => {
  expect(load(SCANNER)).toMatchObject({
    name: 'front',
    rate: 40,
    pattern: { columns: 5, angleMin: -1, angleIncrement: 0.5, rangeMin: 0.1, rangeMax: 30 },
    noise: [],
  });
});

test.each([
  ['sensor: 1', 'sensor: 2\nlater: key', /yaml:1: "rayrover_sensor" must be 1/],
  ['rate:', 'rat:', /yaml:2: "rat" is not a key[^]*Did you mean "rate"/],
  ['max: 30', 'max: 0.1', /yaml:3: "range.max" must be more than "min"/],
  ['spherical', 'conical', /yaml:5: "pattern.type" must be .*spherical/],
  ['samples: 5', 'samples: 0', /yaml:6: .*whole number from 1/],
  ['angle: -1', 'angle: -135', /yaml:6: .*in radians/],
  ['increment', 'incremnt', /yaml:6: [^]*Did you mean "increment"/],
])('refuses "%s" changed to %j', (from, to, message) => {
  expect(() => load(SCANNER.replace(from, to))).toThrow(message);
});

test('suggests a preset', () => {
  expect(() => loadRangeSensor('LD-19')).toThrow('Did you mean "ld19"?');
});

const near = (...values) => values.map((value) => expect.closeTo(value, 9));
const withPattern = (pattern, rest = '') =>
  load(`${SCANNER.split('pattern')[0]}pattern: ${pattern}\n${rest}`);
const CAMERA = '{ type: pinhole, width: 4, height: 2, fx: 3 }';

test.each([
  ['ld19', 1, 456, 'scan'],
  ['stl27l', 1, 2160, 'scan'],
  ['rplidar_a1', 1, 1440, 'scan'],
  ['scanner_270', 1, 1080, 'scan'],
  ['vlp16', 16, 900, 'points'],
  ['os1_64', 64, 1024, 'points'],
  ['depth_camera', 240, 424, 'depth/image_raw'],
  ['sonar', 1, 61, 'sonar'],
  ['tof_8x8', 8, 8, 'tof/points'],
])('the preset %s has %i x %i rays on %s', (name, rows, columns, topic) => {
  const { pattern, outputs, warnings } = loadRangeSensor(name);
  expect([pattern.rows, pattern.columns, outputs[0].topic, warnings]).toEqual([
    rows,
    columns,
    topic,
    [],
  ]);
});

test('vlp16 rises from -15 degrees and turns from -pi', () => {
  expect(loadRangeSensor('vlp16').pattern).toMatchObject({
    angleMin: -Math.PI,
    angleIncrement: expect.closeTo((0.4 * Math.PI) / 180, 12),
    elevations: near(...Array.from({ length: 16 }, (_, row) => ((2 * row - 15) * Math.PI) / 180)),
  });
});

test('SLAM Toolbox expects as many beams as each planar preset has', () => {
  const fans = sensorPresets()
    .map((name) => loadRangeSensor(name).pattern)
    .filter(isFan);
  const expected = fans.map(({ angleMin, angleIncrement, columns }) => {
    const step = Math.fround(angleIncrement);
    const span = Math.fround(angleMin + (columns - 1) * angleIncrement) - Math.fround(angleMin);
    const steps = Math.round(span / step);
    const circle = Math.abs(span - 2 * Math.PI) < step - 7.5e-7;
    return circle && !(span > 6.10865 && steps + 1 === columns) ? steps : steps + 1;
  });
  expect(expected).toEqual([456, 720, 1440, 1080, 16, 2160]);
});

test.each([
  [
    '{ type: spherical, horizontal: { samples: 3, min_angle: 90°, max_angle: -90 deg }, elevations: [0.2, -45 deg] }',
    { rows: 2, angleIncrement: -Math.PI / 2, elevations: [0.2, -Math.PI / 4] },
  ],
  [CAMERA, { rows: 2, columns: 4, fx: 3, fy: 3, cx: 1.5, cy: 0.5 }],
  [
    '{ type: pinhole, width: 8, height: 6, horizontal_fov: 90 deg, fy: 5, cx: 1 }',
    { fx: expect.closeTo(4, 9), fy: 5, cx: 1 },
  ],
  [
    '{ type: rays, origin: [1, 2, 3], directions: [[0, 0, 2], [0, -5, 0]] }',
    {
      columns: 2,
      origins: Float64Array.of(1, 2, 3),
      directions: Float64Array.of(0, 0, 1, 0, -1, 0),
    },
  ],
  [
    '{ type: rays, rows: 2, origins: [[0, 1, 0], [0, 2, 0]], directions: [[1, 0, 0], [1, 0, 0]] }',
    { rows: 2, columns: 1, origins: Float64Array.of(0, 1, 0, 0, 2, 0) },
  ],
])('reads the pattern %s', (text, pattern) => {
  expect(withPattern(text).pattern).toMatchObject(pattern);
});

test("a cone's rings are evenly spread", () => {
  const { pattern } = withPattern('{ type: cone, fov: 0.8, rings: 2 }');
  const angles = [...rayDirections(pattern)].filter((_, i) => i % 3 === 0).map(Math.acos);
  expect(angles).toEqual(near(0, ...Array(6).fill(0.2), ...Array(12).fill(0.4)));
});

test('fills in the defaults of noise and outputs', () => {
  const rest = `skew: yes
extras: { face_ids: true }
noise: [{ type: rel_gaussian, stddev: 0.1 }]
outputs: [{ type: point_cloud2 }, { type: range, radiation: infrared }]`;
  expect(withPattern(CAMERA, rest)).toMatchObject({
    skew: true,
    extras: { normals: false, objectIds: false, faceIds: true },
    noise: [{ type: 'rel_gaussian', mean: 0, stddev: 0.1, range_exp: 1 }],
    outputs: [
      { type: 'point_cloud2', topic: 'points', layout: 'organized' },
      { type: 'range', topic: 'range', radiation: 'infrared' },
    ],
  });
});

test.each([
  ['{ type: pinhole, width: 4, height: 2 }', '', /yaml:4: The camera has no focal length/],
  ['{ type: pinhole, width: 4, height: 2, horizontal_fov: 60 }', '', /yaml:4: .*"60 deg"/],
  ['{ type: pinhole, width: 4000, height: 4000, fx: 1 }', '', /yaml:4: .*4000 x 4000 rays/],
  [
    '{ type: spherical, horizontal: { samples: 4, increment: 1, max_angle: 1 } }',
    '',
    /yaml:4: .*both/,
  ],
  ['{ type: spherical, horizontal: { samples: 4 }, vertical: { samples: 2 } }', '', /no spacing/],
  ['{ type: rays, directions: [[0, 0, 0]] }', '', /yaml:4: Direction 0 points nowhere/],
  ['{ type: rays, directions: [[1, 0]] }', '', /three numbers/],
  [
    '{ type: rays, directions: [[1, 0, 0], [1, 0, 0]], origins: [[0, 0, 0]] }',
    '',
    /1 origins for 2/,
  ],
  [CAMERA, 'outputs: [{ type: laser_scan }]', /yaml:5: .*one level row/],
  [CAMERA, 'outputs: [{ type: range, layout: ouster }]', /yaml:5: "layout" is not a key/],
  [CAMERA, 'outputs: [{ type: range, topic: a b }]', /yaml:5: .*a ROS topic name/],
  [CAMERA, 'outputs: [{ type: range }, { type: range }]', /two outputs on "range"/],
  [
    CAMERA,
    'noise: [{ type: gauss }]',
    /yaml:5: .*one of uniform, gaussian, rel_gaussian, uniform_dust/,
  ],
  [CAMERA, 'noise: [{ type: gaussian, stdev: 1 }]', /Did you mean "stddev"/],
  [CAMERA, 'noise: [{ type: uniform_dust, hit_prob: 2, return_prob: 1 }]', /from 0 to 1/],
])('refuses %s %s', (pattern, rest, message) => {
  expect(() => withPattern(pattern, rest)).toThrow(message);
});

test('overrides change only what they name, and are checked', () => {
  const ouster = loadRangeSensor('os1_64');
  const at = { file: 'robot.yaml', line: 9 };
  expect(withOverrides(ouster, { rate: 20, noise: [] })).toEqual({
    ...ouster,
    rate: 20,
    noise: [],
  });
  expect(() => withOverrides(ouster, { rate: 0.1, skew: true }, at)).toThrow(/yaml:9: .*4.29 s/);
  expect(() => withOverrides(ouster, { outputs: [{ type: 'depth_image' }] })).toThrow('pinhole');
  expect(() => withOverrides(ouster, { outputs: [{ type: 'range' }] })).toThrow('point ahead');
});
