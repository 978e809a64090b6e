// Every parser gives a result or an InputError, whatever is done to a valid file.
// RAYROVER_FUZZ_RUNS makes the run longer.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeTerrain, MESH_WRITERS } from '../../benchmarks/loading/large-files.js';
import { readCapture } from '../../src/cli/ld19/read-capture.js';
import { InputError } from '../../src/core/errors.js';
import { packagePath } from '../../src/core/paths.js';
import { readImage } from '../../src/formats/image/read-image.js';
import { readParamsFile } from '../../src/formats/params/params-file.js';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { loadRangeSensors } from '../../src/formats/sensor/load-range-sensor.js';
import { describeRobot } from '../../src/formats/urdf/describe-robot.js';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { BagReader } from '../../src/recording/bag-reader.js';
import { joined, spin, turnsOf } from '../hardware/ld19/wire.js';
import { scratchFolder } from '../support/files.js';
import { makePng } from '../support/png.js';
import { record } from '../support/recordings.js';

const RUNS = Number(process.env.RAYROVER_FUZZ_RUNS ?? 60);
/** Far more than any of these small files needs, so that only a runaway reaches it. */
const MAX_CPU_SECONDS = 5;

const WORDS = [
  ...'0 -1 1 3 0.5 255 65536 2147483648 99999999999 1e308 1e-320 NaN .inf null true'.split(' '),
  ...['', '[]', '{}', '""', '*a', '&a', '<<', '__proto__', 'constructor', '../', '#', '\0', 'é'],
];

/** Each changes Latin-1 text at a place, with a second number to choose by. */
const CHANGES = {
  byte: (text, at, n) => text.slice(0, at) + String.fromCharCode(n % 256) + text.slice(at + 1),
  field: (text, at, n) => text.slice(0, at) + '\0\x7f\xff'[n % 3].repeat(4) + text.slice(at + 4),
  cut: (text, at) => text.slice(0, at),
  drop: (text, at, n) => text.slice(0, at) + text.slice(at + (n % 50)),
  repeat: (text, at, n) => text.slice(0, at + (n % 50)) + text.slice(at),
  word: (text, at, n) =>
    text.slice(0, at) + text.slice(at).replace(/\b[\w.]+/, WORDS[n % WORDS.length]),
  value: (text, at, n) =>
    text.slice(0, at) +
    text.slice(at).replace(/(?<=="|[ >[:])-?\d[\d.]*|(?<==")[^"]*/, WORDS[n % WORDS.length]),
  line: (text, at) => text.slice(0, at) + text.slice(at).replace(/\n.*/, ''),
  element: (text, at) =>
    text.slice(0, at) + text.slice(at).replace(/<\w[^<>]*\/>|<(\w+)[^]*?<\/\1>|"\w+":[\d.]+,/, ''),
};
const anyNumber = fc.noBias(fc.nat());
const changes = fc.array(fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), anyNumber, anyNumber), {
  minLength: 1,
  maxLength: 3,
});

/** With its checksums right again, so that the damage reaches the decoder. */
function signedPng(bytes) {
  for (let at = 8, end; at + 12 <= bytes.length; at = end + 4) {
    end = at + 8 + bytes.readUInt32BE(at);
    if (end + 4 <= bytes.length) bytes.writeUInt32BE(crc32(bytes.subarray(at + 4, end)), end);
  }
  return bytes;
}

const image = async (file) => {
  const { width, height, grey } = await readImage(file, { file });
  expect(grey).toHaveLength(width * height);
};
const world = async (file) => {
  const { objects } = await loadWorld(file);
  expect(objects.every(({ vertices }) => vertices.every(Number.isFinite))).toBe(true);
};
const capture = (file) => turnsOf(readCapture(file));
const recording = (file) => {
  const reader = new BagReader(file);
  while (reader.next());
  reader.close();
};

const ROBOT = loadRobot('2wd');
const FRAMES = joined(spin(0.03));
const DUMP = FRAMES.toString('hex').replace(/.{32}/g, '$&\n');
const SDF = `<sdf version="1.9"><world name="w"><frame name="f"><pose>1 0 0 0 0 1</pose></frame>
<include><uri>b.sdf</uri><name>in</name><pose relative_to="f" degrees="true">0 0 0 0 0 9</pose></include>
<model name="m"><link name="l"><pose rotation_format="quat_xyzw">0 0 1 0 0 0 1</pose>
${[
  '<cylinder><radius>1</radius><length>2</length></cylinder>',
  '<plane><normal>0 0 1</normal><size>9 9</size></plane>',
  '<mesh><uri>c.obj</uri><scale>1 2 3</scale></mesh>',
  '<polyline><point>0 0</point><point>1 0</point><point>0 1</point><height>1</height></polyline>',
]
  .map((shape, i) => `<visual name="v${i}"><geometry>${shape}</geometry></visual>`)
  .join('\n')}
</link></model><state><model name="m"><scale>1 1 2</scale></model></state></world></sdf>`;
const INCLUDED = {
  'b.sdf': `<sdf><model name="b"><link name="l"><collision name="c"><geometry>
    <box><size>1 1 1</size></box></geometry></collision></link></model></sdf>`,
  'c.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
};
const SENSOR = `<sensor name="s" type="gpu_lidar"><pose>0 0 1 0 0 0</pose><update_rate>10</update_rate>
<lidar><scan><horizontal><samples>90</samples><resolution>1</resolution><min_angle>-1</min_angle>
<max_angle>1</max_angle></horizontal></scan><range><min>0.1</min><max>9</max></range>
<noise><type>gaussian</type><stddev>0.01</stddev></noise></lidar></sensor>`;
const BINARY_PLY = Buffer.concat([
  Buffer.from(`ply\nformat binary_little_endian 1.0\nelement vertex 4
property uchar x\nproperty uchar y\nproperty uchar z
element tristrips 1\nproperty list uint char vertex_indices\nend_header\n`),
  Buffer.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 4, 0, 0, 0, 0, 1, 2, 3),
]);
const PARAMS = `/**:\n  ros__parameters:\n    a: [1.0, 2.5,\n  3.0]\n    b: { c: 0x1f, d: "text" }
ns:\n  node:\n    ros__parameters:\n      e: on\n      f: !!str 1\n`;
const WORLD = `rayrover_world: 1\nroom: [9, 9]\nwalls: [[0, 1, 2, 3]]
objects:\n  - &a { type: box, size: [1, 1, 1] }\n  - { <<: *a, pose: [2, 2, 0] }
obstacles:\n  - { name: p, type: cart, motion: { type: waypoints, points: [[3, 3], [3, -3]] } }
doors: [{ name: d, from: [-3, 0], to: [-3, 1] }]\ndocks: [{ name: k, pose: [-2, -2, 0] }]\n`;
const PIXELS = [0, 1, 2].map((y) => [0, 1, 2, 3].map((x) => [80 * x, 99 * y, 7, 255 - x]));
const shipped = (...path) => readFileSync(packagePath('config', ...path));

/** The first of the files is the one that is damaged. */
const PARSERS = [
  ['binary PGM', image, () => ({ a: 'P5\n# c\n3 2\n255\nabcdef' })],
  ['text PPM', image, () => ({ a: 'P3 2 1 1023 1 2 3 400 500 600' })],
  ['PBM', image, () => ({ a: 'P4 9 2 abcd' })],
  [
    'PNG',
    image,
    () => ({ a: makePng(PIXELS, { type: 6, depth: 8, interlaced: true }) }),
    signedPng,
  ],
  ...Object.entries(MESH_WRITERS).map(([name, write]) => [
    name,
    world,
    () => write(makeTerrain(2)),
  ]),
  ['binary PLY', world, () => ({ 'a.ply': BINARY_PLY })],
  ['SDF', world, () => ({ 'a.sdf': SDF, ...INCLUDED })],
  ['SDF sensor', loadRangeSensors, () => ({ 'a.sdf': SENSOR })],
  ['URDF', (file) => loadRobot('2wd', file), () => ({ 'a.urdf': describeRobot(ROBOT).urdf })],
  ['LD19 capture', capture, () => ({ a: FRAMES })],
  ['hex dump', capture, () => ({ a: DUMP })],
  ['MCAP', recording, async () => ({ a: readFileSync(await record((sim) => sim.step(2))) })],
  ['params file', readParamsFile, () => ({ 'a.yaml': PARAMS })],
  ['world file', world, () => ({ 'a.yaml': WORLD })],
  ['robot file', loadRobot, () => ({ 'a.yaml': shipped('robots', 'mecanum.yaml') })],
  ['sensor file', loadRangeSensors, () => ({ 'a.yaml': shipped('sensors', 'vlp16.yaml') })],
];

test.for(PARSERS)(
  'a damaged %s gives a result or an InputError',
  { timeout: 1000 * RUNS },
  async ([, read, write, finish = (bytes) => bytes]) => {
    const files = await write();
    const file = join(scratchFolder(files), Object.keys(files)[0]);
    const valid = readFileSync(file, 'latin1');
    await read(file);

    const property = fc.asyncProperty(changes, async (steps) => {
      const damaged = steps.reduce(
        (text, [kind, at, n]) => CHANGES[kind](text, at % (text.length + 1), n),
        valid,
      );
      writeFileSync(file, finish(Buffer.from(damaged, 'latin1')));
      const before = process.cpuUsage();
      try {
        await read(file);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
      expect(process.cpuUsage(before).user / 1e6).toBeLessThan(MAX_CPU_SECONDS);
    });
    await fc.assert(property, { seed: 9, numRuns: RUNS, endOnFailure: true });
  },
);
