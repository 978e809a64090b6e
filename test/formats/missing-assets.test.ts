import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readObstacle } from '../../src/formats/world/load-obstacle.js';
import { scratchFolder } from '../support/files.js';
import { objBox, worldOf } from '../support/meshes.js';

const model = (shape) =>
  `<model name="m"><link name="l"><visual name="v"><geometry>${shape}</geometry></visual></link></model>`;
const mesh = (uri, more = '') => model(`<mesh><uri>${uri}</uri>${more}</mesh>`);
const sdf = (inside) => `<sdf>${model('<box/>')}${inside}</sdf>`;
const yaml = (keys) => `rayrover_world: 1\nfloor: false\n${keys}`;
const FILES = {
  'box.obj': objBox('box', [0, 0, 0], [1, 1, 1]),
  'points.obj': 'v 0 0 0',
  'shelf.fbx': 'x',
  'arm.urdf': '<robot name="arm"/>',
  'holed.sdf': sdf(mesh('gone.stl')),
};
const [MISSING, UNSUPPORTED] = ['missing_assets', 'unsupported_assets'];

test.each([
  ['a.sdf', sdf('<include><uri>model://gone</uri></include>'), MISSING, 'model://gone', 1],
  ['a.sdf', sdf(mesh('gone.stl')), MISSING, 'gone.stl', 1],
  ['a.sdf', sdf(mesh('box.obj', '<submesh><name>lid</name></submesh>')), MISSING, '"lid"', 1],
  ['a.sdf', sdf(model('<heightmap><uri>gone.png</uri></heightmap>')), MISSING, 'gone.png', 1],
  ['a.sdf', sdf(mesh('shelf.fbx')), UNSUPPORTED, 'shelf.fbx', 1],
  ['a.sdf', sdf(mesh('points.obj')), UNSUPPORTED, 'points.obj', 1],
  ['a.sdf', sdf('<include><uri>arm.urdf</uri></include>'), UNSUPPORTED, 'arm.urdf', 1],
  ['a.yaml', yaml('objects: [{ type: sdf, file: holed.sdf }]'), MISSING, 'gone.stl', 1],
  ['a.yaml', yaml('objects: [{ type: sdf, file: "model://gone" }]'), MISSING, 'model://gone', 0],
  ['a.yaml', yaml('obstacles: [{ name: a, type: sdf, file: holed.sdf }]'), MISSING, 'gone.stl', 1],
  ['a.yaml', yaml('obstacles: [{ name: a, type: mesh, file: gone.stl }]'), MISSING, 'gone.stl', 0],
])('%s with %s is refused unless that is allowed', async (name, text, code, named, left) => {
  const files = { [name]: text, ...FILES };
  await expect(worldOf(files)).rejects.toMatchObject({
    code,
    problem: expect.stringContaining(named),
    fix: expect.stringContaining('allow_missing:=true'),
  });
  const { objects, population, warnings } = await worldOf(files, { allowMissing: true });
  expect(objects.length + (population?.obstacles.length ?? 0)).toBe(left);
  expect(warnings.join()).toContain(named);
});

test('each thing that is missing is named, with its line', async () => {
  const text = yaml(`objects:
  - { type: mesh, file: one.stl }
  - { type: sdf, file: two.sdf }
obstacles:
  - { name: a, type: mesh, file: three.obj }`);
  await expect(worldOf({ 'a.yaml': text })).rejects.toThrow(
    /a.yaml:4: .*one.stl.*\n.*a.yaml:5: .*two.sdf.*\n.*a.yaml:7: .*three.obj/,
  );
});

test('a model whose mesh cannot be read is not spawned', async () => {
  const folder = scratchFolder({ 'a.sdf': sdf(mesh('shelf.fbx')), ...FILES });
  await expect(readObstacle({ uri: join(folder, 'a.sdf') })).rejects.toMatchObject({
    code: UNSUPPORTED,
  });
});
