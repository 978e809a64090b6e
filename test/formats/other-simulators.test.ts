// Where Gazebo or rmagine departs from a format's rule, we keep the rule and say so.
import { expect, test } from 'vitest';
import { expectBox, worldOf } from '../support/meshes.js';

const remarks = ({ warnings }) => warnings.filter((text) => /Gazebo|rmagine/.test(text));
const sdf = (pose, shape) => `<sdf><model name="m"><pose>${pose} 0 0 0</pose>
  <link name="l"><visual name="v"><geometry>${shape}</geometry></visual></link></model></sdf>`;
const hill = (pos) => `<heightmap><uri>a.pgm</uri><size>4 4 2</size><pos>${pos}</pos></heightmap>`;

test.each([
  [sdf('0 100 0', hill('0 0 0')), 255, [/a.sdf:2: .*rmagine .*by <pos> alone/]],
  [sdf('0 0 0', hill('0 100 0')), 255, []],
  [sdf('0 0 0', hill('0 100 0')), 128, [/rmagine .*lower/]],
])('a heightmap %#', async (text, peak, expected) => {
  const world = await worldOf({ 'a.sdf': text, 'a.pgm': `P2 2 2 255 0 0 0 ${peak}\n` });
  expectBox(world.objects, [-2, 98, 0, 2, 102, 2]);
  expect(remarks(world)).toEqual(expected.map((one) => expect.stringMatching(one)));
});

test('a plane that does not face up', async () => {
  const world = await worldOf({ 'a.sdf': sdf('0 0 0', '<plane><normal>1 0 0</normal></plane>') });
  expect(remarks(world)).toEqual([expect.stringMatching(/rmagine .*0 0 1/)]);
});

const MATRIX = '<matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix>';
const [SCALE, SHIFT] = ['<scale>3 3 3</scale>', '<translate>1 0 0</translate>'];

test.each([
  [MATRIX + SCALE, 3, 1],
  [SCALE + SHIFT, 6, 1],
  [SHIFT + SHIFT, 3, 1],
  ['<instance_node url="#empty"/>', 1, 1],
  [SHIFT + SCALE, 4, 0],
  [`${MATRIX}<scale>1 1 1</scale>`, 1, 0],
])('a COLLADA node with %s', async (steps, x, count) => {
  const world = await worldOf({
    'a.sdf': sdf('0 0 0', '<mesh><uri>a.dae</uri></mesh>'),
    'a.dae': `<COLLADA><library_geometries><geometry id="g"><mesh>
      <source id="p"><float_array>1 -1 0 1 1 0 1 0 1</float_array></source>
      <vertices><input semantic="POSITION" source="#p"/></vertices>
      <triangles><input semantic="VERTEX" offset="0"/><p>0 1 2</p></triangles>
      </mesh></geometry></library_geometries><library_nodes><node id="empty"/></library_nodes>
      <library_visual_scenes><visual_scene><node name="fin">${steps}<instance_geometry url="#g"/></node>
      </visual_scene></library_visual_scenes></COLLADA>`,
  });
  expect(world.objects[0].vertices[0]).toBe(x);
  expect(remarks(world)).toEqual(Array(count).fill(expect.stringMatching(/a.dae:6: .*"fin"/)));
});
