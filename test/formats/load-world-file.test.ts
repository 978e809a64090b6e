import { expect, test } from 'vitest';
import { loadWorld } from '../../src/formats/world/load-world.js';
import { chooseSpawn } from '../../src/world/spawn.js';
import { pgmOf, writeMap } from '../support/maps.js';
import { badInput, expectBox, objBox, worldOf } from '../support/meshes.js';

const load = (text, files = {}, options = {}) =>
  worldOf({ 'w.yaml': `rayrover_world: 1\n${text}`, ...files }, options);

test('walls get a floor that reaches well past them, and the height asked for', async () => {
  const world = await loadWorld('wall', { wallHeight: 0.5 });
  expectBox(world.objects, [-205, -203, 0, 205, 203, 0]);
  expect(world.wallHeight).toBe(0.5);
  await expect(loadWorld('wall', { wallHeight: NaN })).rejects.toMatchObject(badInput(/height/));
});

test('a world file combines a map, walls, meshes, models and primitives', async () => {
  const text = `map: ${writeMap(pgmOf([[0, 254, 254]]))}
walls: [[0, -1, 3, -1]]
wall_height: 3
start: [2, 0.5, 1]
objects:
  - { type: mesh, file: meshes/a.obj, scale: 0.001, up: y, pose: [10, 0, 0] }
  - { type: cylinder, name: pipe, radius: 1, length: 4, pose: [0, 9, 1, 0, ${Math.PI / 2}, 0] }
  - { type: sdf, file: "model://cube", pose: [-5, 0, 0.5] }`;
  const world = await load(text, {
    'meshes/a.obj': objBox('a', [0, 0, 0], [1000, 2000, 3000]),
    'cube/model.sdf':
      '<sdf><model><link><visual><geometry><box/></geometry></visual></link></model></sdf>',
  });
  expect(world.objects.map(({ name }) => name)).toEqual(['floor', 'a', 'pipe', 'cube']);
  expectBox(world.objects[1], [10, -3, 0, 11, 0, 2]);
  expectBox(world.objects[2], [-2, 8, 0, 2, 10, 2]);
  expectBox(world.objects[3], [-5.5, -0.5, 0, -4.5, 0.5, 1]);
  expect([world.walls.length / 4, world.wallHeight, world.warnings]).toEqual([5, 3, []]);
  expect(chooseSpawn(world, 0.2)).toEqual({ x: 2, y: 0.5, yaw: 1 });
});

test('the storeroom loads by its name, and a large robot can start in it', async () => {
  const world = await loadWorld('storeroom');
  expect([chooseSpawn(world, 0.6, 1.5), world.warnings]).toEqual([{ x: 0, y: 0, yaw: 0 }, []]);
});

test.each([
  ['wall_hight: 3', /w.yaml:2: "wall_hight" is not a key here[^]*"wall_height"/],
  ['objects:\n  - type: sphere\n    raduis: 1', /w.yaml:4: [^]*"radius"/],
  ['objects: [{ type: cube }]', /must be one of box, /],
  ['objects: [{ type: box, size: [1, 1] }]', /a list of \[x, y, z\]/],
  ['objects: [{ type: sphere, radius: 1, pose: [0, 0, 0, 0, 0, 90] }]', /radians/],
  ['objects:\n  - { type: mesh, file: gone.stl }', /w.yaml:3: .*gone.stl was not found/],
  ['map: Rooms', /Did you mean "rooms"/],
  ['map: w.yaml', /"image" is missing/],
])('refuses %j', async (text, message) => {
  await expect(load(text)).rejects.toMatchObject(badInput(message));
});

test('refuses another version before its keys', async () => {
  await expect(worldOf({ 'w.yaml': 'doors: 2\nrayrover_world: 2' })).rejects.toMatchObject(
    badInput(/:2: .*the version/),
  );
});

test.each([
  [[0, 0, 0], [8000, 6000, 2500], 'scale: 0.001'],
  [[-4, 0, -3], [4, 2.5, 3], 'up: y'],
])('a room from %j to %j is warned of, and "%s" mends it', async (low, high, fix) => {
  const files = { 'room.obj': objBox('room', low, high) };
  expect((await worldOf(files)).warnings).toEqual([expect.stringContaining(`"${fix}"`)]);
  const mended = await load(
    `floor: false\nobjects: [{ type: mesh, file: room.obj, ${fix} }]`,
    files,
  );
  expect(mended.warnings).toEqual([]);
});

test.each([
  [12, 15, 12],
  [-1.5, 1.5, -1.5],
  [0, 0.2, 0.2],
])('a room from z = %d to %d has its floor at %d', async (low, high, floor) => {
  const world = await worldOf({ 'room.obj': objBox('room', [-4, -3, low], [4, 3, high]) });
  expect(world.floor).toBeCloseTo(floor);
  expect(world.warnings).toEqual([]);
});
