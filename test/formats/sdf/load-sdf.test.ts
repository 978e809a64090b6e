import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { loadWorld } from '../../../src/formats/world/load-world.js';
import { checkSpawn, chooseSpawn } from '../../../src/world/spawn.js';
import { hasSamples, samplePath, scratchFolder } from '../../support/files.js';
import { pgmOf } from '../../support/maps.js';
import { badInput, expectBox, objBox, volumeOf, worldOf } from '../../support/meshes.js';

const QUARTER = Math.PI / 2;
const BOX = '<box><size>2 4 6</size></box>';
const sdf = (content) => `<?xml version="1.0"?>\n<sdf version="1.9">${content}</sdf>`;
const world = (content) => sdf(`<world name="w">\n${content}</world>`);
const shape = (kind, geometry = BOX, more = '') =>
  `<${kind} name="${kind}">${more}<geometry>${geometry}</geometry></${kind}>`;
const link = (more = '', content = shape('visual')) => `<link name="link">${more}${content}</link>`;
const model = (name, more = '', content = link()) =>
  `<model name="${name}">${more}${content}</model>`;
const include = (uri, more = '') => `<include><uri>${uri}</uri>${more}</include>`;
const load = (content, files = {}) => worldOf({ 'worlds/a.world': world(content), ...files });
const around = ([x, y, z], [a, b, c] = [1, 2, 3]) => [x - a, y - b, z - c, x + a, y + b, z + c];
const TURNED = [2, 1, 3];

beforeEach(() => void vi.stubEnv('HOME', scratchFolder()));
afterEach(() => void vi.unstubAllEnvs());

describe('poses', () => {
  const turned = `<pose>10 0 0 0 0 ${QUARTER}</pose>`;
  const ahead = '<pose>1 0 0 0 0 0</pose>';
  test.each([
    [
      'nested',
      model('a', turned, model('b', ahead, link(ahead, shape('visual', BOX, ahead)))),
      around([10, 3, 0], TURNED),
    ],
    [
      'in degrees',
      model('a', '<pose degrees="true">0 0 0 90 0 90</pose>'),
      around([0, 0, 0], [3, 1, 2]),
    ],
    [
      'as a quaternion',
      model('a', '<pose rotation_format="quat_xyzw">1 0 0 0 0 1 1</pose>'),
      around([1, 0, 0], TURNED),
    ],
    [
      'relative to a later frame',
      `${model('a', '<pose relative_to="g">1 0 0 0 0 0</pose>')}<frame name="g" attached_to="f">${ahead}</frame><frame name="f">${turned}</frame>`,
      around([10, 2, 0], TURNED),
    ],
    [
      'relative to a link of another model',
      model('a', turned, link(ahead, '')) + model('b', '<pose relative_to="a::link"/>'),
      around([10, 1, 0], TURNED),
    ],
    [
      'of a visual relative to its model',
      model('a', '', link(turned, shape('visual', BOX, '<pose relative_to="__model__"/>'))),
      around([0, 0, 0]),
    ],
    [
      'relative to a joint',
      model(
        'a',
        `<link name="arm">${turned}</link><joint name="j"><child>arm</child>${ahead}</joint>`,
        link('<pose relative_to="j"/>'),
      ),
      around([10, 1, 0], TURNED),
    ],
    [
      'by a placement frame',
      `<model name="a" placement_frame="foot"><frame name="foot"><pose>0 0 -3 0 0 0</pose></frame>${link()}</model>`,
      around([0, 0, 3]),
    ],
    [
      'saved for a model',
      `${model('a', turned, link(ahead))}<state>${model('a', '<pose>0 5 0 0 0 0</pose>', '')}</state>`,
      around([1, 5, 0]),
    ],
    [
      'saved for a link, with a scale',
      `${model('a')}<state>${model('a', `${ahead}<scale>3 1 1</scale>`, link(turned, ''))}</state>`,
      around([10, 0, 0], [2, 3, 3]),
    ],
  ])('%s', async (_, content, corners) => expectBox((await load(content)).objects, corners));
});

describe('shapes', () => {
  const files = {
    'worlds/parts.obj': objBox('low', [0, 0, 0], [1, 1, 1]) + objBox('high', [4, 4, 4], [6, 6, 6]),
    'worlds/hill.pgm': pgmOf([
      [0, 0, 100],
      [0, 50, 0],
      [0, 0, 0],
    ]),
  };
  const loadShape = (geometry) => load(model('a', '', link('', shape('visual', geometry))), files);
  const points = ['0 0', '3 0', '3 1', '1 1', '1 2', '0 2', '0 0']
    .map((point) => `<point>${point}</point>`)
    .join('');

  test.each([
    ['<capsule><radius>1</radius><length>2</length></capsule>', around([0, 0, 0], [1, 1, 2])],
    ['<ellipsoid><radii>1 2 3</radii></ellipsoid>', around([0, 0, 0])],
    ['<plane><normal>0 2 0</normal><size>2 6</size></plane>', around([0, 0, 0], [1, 0, 3])],
    ['<mesh><uri>parts.obj</uri><scale>-1 1 0.5</scale></mesh>', [-6, 0, 0, 0, 6, 3]],
    [
      '<mesh><uri>file://parts.obj</uri><submesh><name>high</name><center>true</center></submesh><scale>1 2 3</scale></mesh>',
      around([0, 0, 0]),
    ],
  ])('%s', async (geometry, corners) => expectBox((await loadShape(geometry)).objects, corners));

  test('a concave polyline is raised from the floor', async () => {
    const { objects } = await loadShape(`<polyline>${points}<height>2</height></polyline>`);
    expectBox(objects, [0, 0, 0, 3, 2, 2]);
    expect(volumeOf(objects[0])).toBeCloseTo(8);
  });

  test("a heightmap has its image's top at +y", async () => {
    const { objects } = await loadShape(
      '<heightmap><uri>hill.pgm</uri><size>4 6 2</size><pos>0 0 -1</pos></heightmap>',
    );
    expect([...objects[0].vertices.subarray(6, 15)]).toEqual([2, 3, 1, -2, 0, -1, 0, 0, 0]);
  });

  test('rays get visuals, and robots get collisions', async () => {
    const both = shape('visual') + shape('collision', '<box><size>1 1 1</size></box>');
    const { objects, solids } = await load(
      model('a', '', link('', both)) +
        model('b', '<rmagine_ignore/>', link('', both)) +
        model('c', '', link('<rmagine_ignore/>')) +
        model('d'),
    );
    expect(objects.map(({ name }) => name)).toEqual(['a::link::visual', 'd::link::visual']);
    expect(solids.map((solid) => Math.round(volumeOf(solid)))).toEqual([1, 1]);
  });
});

describe('includes', () => {
  const table = (folder) => ({
    [`${folder}/model.config`]:
      '<model><sdf version="1.9">old.sdf</sdf><sdf version="1.10">new.sdf</sdf></model>',
    [`${folder}/new.sdf`]: sdf(
      model(
        'table',
        '<pose>7 0 0 0 0 0</pose>',
        link('', shape('visual', '<mesh><uri>model://table/meshes/top.obj</uri></mesh>')),
      ),
    ),
    [`${folder}/meshes/top.obj`]: objBox('top', [-1, -2, -3], [1, 2, 3]),
  });

  test("rename a model, and replace the model's own pose", async () => {
    const { objects } = await load(
      include('model://table') +
        include('model://table/', '<name>desk</name><pose>0 9 0 0 0 0</pose>'),
      table('models/table'),
    );
    expect(objects.map(({ name }) => name)).toEqual(['table::link::visual', 'desk::link::visual']);
    expectBox(objects[0], around([7, 0, 0]));
    expectBox(objects[1], around([0, 9, 0]));
  });

  test.each([
    ['GZ_SIM_RESOURCE_PATH', 'table', 'model://table'],
    ['IGN_GAZEBO_RESOURCE_PATH', 'table', 'model://table'],
    ['GAZEBO_MODEL_PATH', 'table', 'model://table'],
    ['SDF_PATH', 'table', 'table'],
    ['HOME', '.gazebo/models/table', 'model://table'],
    [
      'HOME',
      '.gz/fuel/example.invalid/some%20one/models/table/2',
      'https://example.invalid/1.0/Some One/models/Table',
    ],
  ])('are found through %s in %s', async (variable, folder, uri) => {
    vi.stubEnv(variable, `${variable === 'HOME' ? '' : '/none:'}${scratchFolder(table(folder))}`);
    expectBox((await load(include(uri))).objects, around([7, 0, 0]));
  });

  test('of the stock ground and sun need no files', async () => {
    const { objects, warnings } = await load(
      include('model://sun') + include('model://ground_plane'),
    );
    expectBox(objects, [-50, -50, 0, 50, 50, 0]);
    expect(warnings).toEqual([]);
  });

  test("a model's folder is a world", async () => {
    const { objects } = await loadWorld(join(scratchFolder(table('renamed')), 'renamed'));
    expectBox(objects, around([7, 0, 0]));
  });

  test('that multiply without end are refused', async () => {
    const levels = Array.from({ length: 30 }, (_, i) => [
      `worlds/${i}.sdf`,
      sdf(model('m', '', i < 29 ? include(`${i + 1}.sdf`).repeat(2) : '')),
    ]);
    await expect(load(include('0.sdf'), Object.fromEntries(levels))).rejects.toMatchObject(
      badInput(/more than 100,000 models/),
    );
  });
});

test('what is left out is named, with its line', async () => {
  const lines = [
    '<actor name="walker"/>',
    include('https://example.invalid/1.0/a/models/Chair'),
    include('model://gone'),
    model('a', '', link('', shape('visual', '<mesh><uri>gone.dae</uri></mesh>'))),
    model('b', '', link('', shape('visual', '<image/>'))),
    include('model://ground_plane'),
  ];
  const { warnings } = await worldOf(
    { 'a.world': world(lines.join('\n')) },
    { allowMissing: true },
  );
  const wanted = [
    /:4: .*Chair .*Fuel/,
    /:5: model:..gone/,
    /:6: gone.dae/,
    /:7: .*<image>/,
    /a.world:3: .*"walker"/,
  ];
  expect(warnings).toEqual(wanted.map((pattern) => expect.stringMatching(pattern)));
});

test.each([
  [model('a', '', include('a.sdf')), /a.sdf:2: a.sdf includes itself/],
  [model('a', '<pose>1 2 3</pose>'), /a.sdf:2: <pose> must hold 6 numbers/],
  [model('a', '<frame name="foot"/>', link('<pose relative_to="fot"/>')), /Did you mean "foot"/],
  [
    model('a', '<frame name="f" attached_to="link"/>', link('<pose relative_to="f"/>')),
    /relative to itself/,
  ],
  [
    model('a', '', link('', shape('visual', '<sphere><radius>-1</radius></sphere>'))),
    /<radius> must not be negative/,
  ],
  [model('a', '<pose>1e30 0 0 0 0 0</pose>'), /coordinate of 1e\+30/],
  ['<model name="a">'.repeat(200) + '</model>'.repeat(200), /levels of models/],
])('refuses bad SDF (%#)', async (content, message) => {
  await expect(worldOf({ 'a.sdf': sdf(content) })).rejects.toMatchObject(badInput(message));
});

test.skipIf(!hasSamples)(
  'shapes.sdf has its published figures, and no start in its box',
  async () => {
    const shapes = await loadWorld(samplePath('worlds', 'shapes.sdf'));
    const [ground, ...others] = shapes.objects;
    expectBox(ground, [-50, -50, 0, 50, 50, 0]);
    expectBox(others, [-0.5, -3.2, 0, 0.5, 5, 1]);
    expect([others.length, shapes.warnings]).toEqual([6, []]);
    expect(() => checkSpawn(shapes, { x: 0, y: 0, yaw: 0 }, 0.2)).toThrow(/inside a solid/);
    expect(Math.abs(chooseSpawn(shapes, 0.2).x)).toSatisfy((x) => x > 1 && x < 3);
  },
);

test("hides what rmagine's map plugin lists from rays, but not from the robot", async () => {
  const other = `<link name="other">${shape('visual')}</link>`;
  const { objects, solids, warnings } = await load(
    `<plugin name="map" filename="librmagine_embree_map_system.so">
      <ignore_model>a</ignore_model><ignore_model>inner</ignore_model><ignore_model>spawned</ignore_model>
      <ignore_link>b::link</ignore_link><ignore_link>other</ignore_link></plugin>
    <plugin name="else" filename="libelse.so"><ignore_model>c</ignore_model></plugin>` +
      model('a', '', model('part', '', link('', shape('visual') + shape('collision')))) +
      model('b', '', link() + other) +
      model('c', '', link() + model('inner')),
  );
  expect(objects.map(({ name }) => name)).toEqual(['b::other::visual', 'c::link::visual']);
  expect(solids).toHaveLength(1);
  expect(warnings).toContainEqual(expect.stringContaining('"other" hides nothing'));
});

test.each([
  ['<box size="4 4 4"/>', '', /world:3: <box> has no attribute "size".*Write it as <size>/],
  ['<box sise="4 4 4"/>', '', /attribute "sise".*Write it as <size>/],
  ['<cylinder radius="2"><length>1</length></cylinder>', '', /attribute "radius"/],
  ['<box><sise>4 4 4</sise></box>', '', /no <sise>.*Write it as <size>/],
  ['<sphere><length>2</length></sphere>', '', /no <length>.*takes <radius>/],
  ['<box>4 4 4</box>', '', /no text.*takes <size>/],
  ['<plane><size>1 1</size><size>2 2</size></plane>', '', /second <size>/],
  ['<mesh scale="2 2 2"><uri>a.obj</uri></mesh>', '', /attribute "scale"/],
  ['<mesh><uri>a.obj</uri><submesh><nam>a</nam></submesh></mesh>', '', /<submesh> has no <nam>/],
  [`${BOX}<sphere/>`, '', /<sphere> is left out/],
  [BOX, '<origin xyz="1 0 0"/>', /<origin> in <visual>.*<pose>/],
  [BOX, '<pose xyz="1 0 0"/>', /xyz or rpy/],
  [BOX, '<scale>2 2 2</scale>', /<scale> in <visual>/],
])('warns of what SDF does not have in %s%s', async (geometry, more, message) => {
  const { warnings } = await load(model('a', '', link('', shape('visual', geometry, more))), {
    'worlds/a.obj': objBox('a', [0, 0, 0], [1, 1, 1]),
  });
  expect(warnings).toEqual([expect.stringMatching(message)]);
});

test('names the sensors that may measure ranges and that nothing reads', async () => {
  const sensors = '<sensor name="r" type="custom" gz:type="radar"/><sensor name="i" type="imu"/>';
  const { warnings } = await load(model('a', '', link(sensors)) + include('bot.sdf'), {
    'worlds/bot.sdf': sdf(model('bot', '', link('<sensor name="eye" type="gpu_lidar"/>'))),
  });
  expect(warnings.filter((text) => text.includes('sensor'))).toEqual([
    expect.stringMatching(/a.world:3: The radar sensor "r"/),
    expect.stringMatching(/bot.sdf:2: The gpu_lidar sensor "eye" of an included model/),
  ]);
});
