// Each file is damaged too, so only a count that comes before its reading can name the limit.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadWorld } from '../../src/formats/world/load-world.js';
import * as primitives from '../../src/world/primitives.js';
import { scratchFolder } from '../support/files.js';
import { worldOf } from '../support/meshes.js';

const TOO_MANY = /more than 12,000,000 triangles/;
const SPHERE = '<visual><geometry><sphere/></geometry></visual>';

const uint32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const ply = (format, faces) =>
  `ply\nformat ${format} 1.0\nelement face ${faces}\nproperty list uchar int vertex_indices\nend_header\n`;
const GLTF = JSON.stringify({
  asset: { version: '2.0' },
  nodes: [{ mesh: 0 }, { mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  accessors: [{ bufferView: 9, componentType: 5126, count: 21e6, type: 'VEC3' }],
});
const GLB = Buffer.concat(
  ['glTF', uint32(2), uint32(1e9), uint32(GLTF.length), 'JSON', GLTF].map((one) =>
    Buffer.from(one),
  ),
);
const PNG = Buffer.concat([
  Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'),
  ...[4097, 4097].map((side) => uint32(side).reverse()),
]);

test.each([
  ['a.obj', () => `v bad\n${`f${' 1'.repeat(102)}\n`.repeat(121_000)}`],
  ['a.ply', () => ply('ascii', 1e5) + `${'x '.repeat(124)}\n`.repeat(1e5)],
  ['b.ply', () => ply('binary_little_endian', 7e6), 7e6 * 17 + 200],
  ['a.dae', () => '<COLLADA><triangles count="7000000"><polylist count="7000000">', 5e6],
  ['a.gltf', () => GLTF],
  ['a.glb', () => GLB, 5e6],
  ['a.yaml', () => `rayrover_world: 1\nobjects: [\n${'{ type: sphere },\n'.repeat(40_000)}`],
  ['a.sdf', () => `<sdf>${`<model><link>${SPHERE}</link></model>`.repeat(40_000)}`],
  ['b.sdf', () => `<sdf>${'<include><uri>ball.sdf</uri></include>'.repeat(3100)}</sdf>`],
  [
    'c.sdf',
    () =>
      `<sdf><model><link>${SPHERE.replace('<sphere/>', '<heightmap><uri>a.png</uri></heightmap>')}</link></model></sdf>`,
  ],
])('%s has too many triangles', async (name, content, size = 0) => {
  const ball = `<sdf><model><link><pose>bad</pose>${SPHERE}</link></model></sdf>`;
  const file = join(scratchFolder({ [name]: content(), 'ball.sdf': ball, 'a.png': PNG }), name);
  if (size) truncateSync(file, size);
  await expect(loadWorld(file)).rejects.toThrow(TOO_MANY);
});

test('an OBJ of 200 MB is refused by its size', async () => {
  const file = join(scratchFolder({ 'a.obj': '' }), 'a.obj');
  truncateSync(file, 200e6);
  await expect(loadWorld(file)).rejects.toThrow(/the limit is 128 MiB/);
});

test('shapes in comments, and obstacles that share a mesh, do not count', async () => {
  const balls = Array.from(
    { length: 1300 },
    (_, i) => `- { name: b${i}, type: sphere, radius: 0.1, at: [${i}, 0, 0] }`,
  );
  const world = await worldOf({ 'a.yaml': `rayrover_world: 1\nobstacles:\n${balls.join('\n')}` });
  expect(world.population.obstacles).toHaveLength(1300);
  const yaml = await worldOf({ 'a.yaml': `rayrover_world: 1\n${'# type: sphere\n'.repeat(9999)}` });
  expect(yaml.solids).toEqual([]);
  const sdf = await worldOf({ 'a.sdf': `<sdf><!-- ${SPHERE.repeat(9999)} --></sdf>` });
  expect(sdf.solids).toEqual([]);
});

test.each([...primitives.ROUND_TRIANGLES])('a %s has %i triangles or more', (name, count) => {
  expect(primitives[`${name}Mesh`](1, 0, 1).triangles).toHaveLength(3 * count);
});
