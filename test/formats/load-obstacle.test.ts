import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readObstacle, SPAWNABLE_PROPS } from '../../src/formats/world/load-obstacle.js';
import { boxOfMeshes } from '../../src/world/bounds.js';
import { scratchFolder } from '../support/files.js';

const BOX = '<box><size>1 2 3</size></box>';
const sdf = (geometry, pose = '') => `<?xml version="1.0"?><sdf version="1.9">
  <model name="red crate">${pose}<link name="l"><pose>1 0 0 0 0 0</pose>
  <visual name="v"><geometry>${geometry}</geometry></visual></link></model></sdf>`;
const TRIANGLE = 'v 1 0 0\nv 2 0 0\nv 1 1 3\nf 1 2 3\n';

function extent({ mesh }) {
  const { minX, maxX, minY, maxY, minZ, maxZ } = boxOfMeshes([mesh]);
  return [minX, maxX, minY, maxY, minZ, maxZ].map((part) => +part.toFixed(6) + 0);
}

test.for([
  ['box:1,0.5,0.3', [-0.5, 0.5, -0.25, 0.25, 0, 0.3]],
  ['Cylinder: 0.3, 1', [-0.3, 0.3, -0.3, 0.3, 0, 1]],
  ['sphere:0.2', [-0.2, 0.2, -0.2, 0.2, 0, 0.4]],
  ['capsule:0.2,1', [-0.2, 0.2, -0.2, 0.2, 0, 1.4]],
  ['ellipsoid:1,2,3', [-1, 1, -2, 2, 0, 6]],
  ['pallet', [-0.6, 0.6, -0.4, 0.4, 0, 0.144]],
  ['forklift', [-1.4, 1.4, -0.55, 0.55, 0, 2.1]],
])('%s stands on the floor, and its twin shares its mesh', async ([uri, wanted]) => {
  const obstacle = await readObstacle({ uri });
  expect(extent(obstacle)).toEqual(wanted);
  expect(obstacle.pose).toEqual({ x: 0, y: 0, z: 0, yaw: 0 });
  expect((await readObstacle({ uri })).mesh).toBe(obstacle.mesh);
});

test('texts share a mesh only where their shapes and origins are alike', async () => {
  const meshOf = async (more) => (await readObstacle({ text: `{ type: sphere, ${more} }` })).mesh;
  const mesh = await meshOf('radius: 1');
  expect(await meshOf('radius: 1, at: [1, 2, 3]')).toBe(mesh);
  expect(await meshOf('radius: 1, pose: [1, 2, 3]')).not.toBe(mesh);
  expect(await meshOf('radius: 2')).not.toBe(mesh);
});

test('all that is offered can be spawned', async () => {
  for (const uri of Object.keys(SPAWNABLE_PROPS))
    expect(extent(await readObstacle({ uri }))[4]).toBe(0);
});

test('an SDF string keeps the frame of its model, whose pose is where it begins', async () => {
  const obstacle = await readObstacle({
    text: `\uFEFF\n${sdf(BOX, '<pose>5 6 1.5 0 0 1</pose>')}`,
  });
  expect(extent(obstacle)).toEqual([0.5, 1.5, -1, 1, -1.5, 1.5]);
  expect(obstacle).toMatchObject({
    name: 'red_crate',
    pose: { x: 5, y: 6, z: 1.5, yaw: expect.closeTo(1) },
  });
});

test('files are found by path, file:// and model://', async () => {
  const folder = scratchFolder({ '2 sails.obj': TRIANGLE, 'crate/model.sdf': sdf(BOX) });
  vi.stubEnv('GZ_SIM_RESOURCE_PATH', folder);
  onTestFinished(() => vi.unstubAllEnvs());
  const mesh = join(folder, '2 sails.obj');
  for (const uri of [mesh, pathToFileURL(mesh).href]) {
    const obstacle = await readObstacle({ uri });
    expect([obstacle.name, extent(obstacle)]).toEqual(['model_2_sails', [1, 2, 0, 1, 0, 3]]);
  }
  for (const uri of ['model://crate', join(folder, 'crate'), `file://${folder}/crate/model.sdf`])
    expect(extent(await readObstacle({ uri }))).toEqual([0.5, 1.5, -1, 1, -1.5, 1.5]);
  const text = '{ type: sdf, file: "model://crate" }';
  expect(extent(await readObstacle({ text }))).toEqual([0.5, 1.5, -1, 1, -1.5, 1.5]);
});

test.for([
  '{"type": "person", "motion": {"type": "circle", "center": [1, 1], "radius": 2, "speed": 3}}',
  '- type: person\r\n  motion: { type: circle, center: [1, 1], radius: "2", speed: 3 }\r\n',
])('an obstacle is read from %j', async (text) => {
  expect(await readObstacle({ text })).toMatchObject({
    name: 'person',
    pose: { x: 3, y: 1 },
    motion: { gait: { speed: 3, turnRate: 4 } },
  });
});

test.for([
  [{}, 'no_resource', 'nothing to spawn'],
  [{ uri: 'persn' }, 'no_resource', 'Did you mean "person"?'],
  [{ uri: 'constructor' }, 'no_resource', 'not found'],
  [{ uri: 'file:///absent/a.stl' }, 'no_resource', 'not found'],
  [{ uri: 'model://absent' }, 'no_resource', 'GZ_SIM_RESOURCE_PATH'],
  [{ uri: 'box' }, 'parse_error', 'box:X,Y,Z'],
  [{ uri: 'box:1,2' }, 'parse_error', 'box:X,Y,Z'],
  [{ uri: 'sphere:-1' }, 'parse_error', 'above 0'],
  [{ file: 'a.fbx' }, 'unsupported_format', 'STL'],
  [{ file: 'a.stl' }, 'parse_error', 'a.stl'],
  [{ text: '<robot name="r"/>' }, 'unsupported_format', 'URDF'],
  [{ text: 'hello' }, 'unsupported_format', 'neither'],
  [{ text: '<sdf><model>' }, 'parse_error', 'not valid XML'],
  [{ text: '<sdf><model name="m"/></sdf>' }, 'parse_error', 'no triangles'],
  [{ text: 'type: box\nsize: [1, 2]' }, 'parse_error', '(text):2'],
  [{ text: sdf('<mesh><uri>model://absent/a.stl</uri></mesh>') }, 'missing_assets', 'a.stl'],
  [{ text: '{ type: mesh, file: absent.stl }' }, 'missing_assets', 'absent.stl'],
])('refuses %j', async ([{ file, ...source }, code, words]) => {
  if (file) source.uri = join(scratchFolder({ [file]: 'rubbish' }), file);
  await expect(readObstacle(source)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
});
