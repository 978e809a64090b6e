import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../../src/core/paths.js';
import { rayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { pgmOf, writeMap } from '../../support/maps.js';
import { objBox } from '../../support/meshes.js';

const simulation = (keys) => `base_controller:\n  simulation: { ${keys} }\n`;

test('tells each kind of file by its content', async () => {
  const cwd = scratchFolder({
    wall: 'robot:\n  sim_base:\n    ros__parameters: { seed: 1 }\n',
    'both.yaml': 'kinematics: { base_type: 4wd }\nekf:\n  ros__parameters: { frequency: 50 }\n',
  });
  const files = [
    writeMap(pgmOf([[0]])),
    packagePath('config/sensors/ld19.yaml'),
    'both.yaml',
    'wall',
  ];
  const { status, stdout } = await rayrover(['check', '--json', ...files], { cwd });
  expect(JSON.parse(stdout)).toMatchObject(
    ['map', 'sensor', 'robot', 'ROS parameters'].map((kind) => ({ kind, ok: true })),
  );
  expect(status).toBe(0);
});

test('says why a robot is real, and what launching it would do', async () => {
  const real = 'base_controller:\n  serial_port: ./unplugged\n  pins: { battery: 26 }\n';
  const { status, stdout } = await rayrover(['check', 'real.yaml'], {
    cwd: scratchFolder({ 'real.yaml': real }),
  });
  expect(stdout).toMatch(
    /real robot: pins.battery.pin .*real.yaml:3.*battery \(real\).*\[NO BOARD]/s,
  );
  expect(status).toBe(0);
});

test('reports on every file, and fails if any is bad', async () => {
  const files = {
    'wheel.yaml': 'kinematics:\n  wheel_diameter: -0.1\n',
    'lost.yaml': simulation('world: map, world_map: gone.yaml'),
    'stuck.yaml': simulation('world_start: [2, 0, 0]'),
    'list.yaml': '- 1\n',
    'loop.yaml': '&all { a: *all, b: *all }\n',
    'empty.yaml': '',
    'good.yaml': simulation('world: rooms'),
  };
  const { status, stdout, stderr } = await rayrover(['check', 'none.yaml', ...Object.keys(files)], {
    cwd: scratchFolder(files),
  });
  expect(status).toBe(2);
  expect(stdout.match(/^\w+/gm)).toEqual([...Array(6).fill('BAD'), 'ok', 'ok']);
  expect(stderr).toMatch(/none.yaml: .*does not exist/);
  expect(stderr).toMatch(/wheel.yaml:2: .*wheel_diameter/);
  expect(stderr).toMatch(/lost.yaml:2: .*gone.yaml does not exist/);
  expect(stderr).toMatch(/stuck.yaml.*inside a wall/);
  expect(stderr).toMatch(/list.yaml: This is no kind of file/);
  expect(stdout).toMatch(/empty.yaml: ROS parameters: none set/);
});

test('tells meshes, worlds, models and sensors in XML apart', async () => {
  const sensor = `<sensor name="eye" type="ray"><update_rate>5</update_rate><ray><scan><horizontal>
    <samples>9</samples><min_angle>-1</min_angle><max_angle>1</max_angle></horizontal></scan>
    <range><min>0.1</min><max>9</max></range></ray></sensor>`;
  const model = `<model name="m"><link name="l"><visual><geometry><box/></geometry></visual>${sensor}</link></model>`;
  const files = {
    'a.obj': objBox('crate', [0, 0, 0], [1, 1, 1]),
    'a.yaml': 'rayrover_world: 1\nmap: rooms\n',
    'a.txt': `<sdf><world name="w">${model}</world></sdf>`,
    'a.sdf': `<sdf>${model}</sdf>`,
    'a.urdf': `<robot><link name="l"/><gazebo reference="l">${sensor}</gazebo></robot>`,
    'stuck.yaml': 'rayrover_world: 1\nmap: rooms\nstart: [9, 0, 0]\n',
  };
  const { stdout } = await rayrover(['check', '--json', ...Object.keys(files)], {
    cwd: scratchFolder(files),
  });
  expect(JSON.parse(stdout)).toMatchObject([
    { kind: 'mesh', summary: '1 object, 12 triangles' },
    { kind: 'world', ok: true },
    { kind: 'SDF world', summary: '1 object, 12 triangles; eye, 9 rays at 5 Hz' },
    { kind: 'SDF model', ok: true },
    { kind: 'sensor', ok: true },
    { kind: 'world', error: expect.stringMatching(/stuck.yaml:3: .*outside the room/) },
  ]);
});

test('reads or names every custom sensor, once', async () => {
  const custom = (type) =>
    `<sensor name="${type}" type="custom" gz:type="${type}"><update_rate>5</update_rate></sensor>`;
  const model = (sensors) =>
    `<sdf><model name="m"><link name="l"><visual><geometry><box/></geometry></visual>${sensors}</link></model></sdf>`;
  const files = {
    'both.sdf': model(custom('rmagine_embree') + custom('radar')),
    'radar.sdf': model(custom('radar')),
    'bare.sdf': custom('radar'),
  };
  const { stdout } = await rayrover(['check', '--json', ...Object.keys(files)], {
    cwd: scratchFolder(files),
  });
  const named = expect.stringContaining('radar sensor "radar"');
  expect(JSON.parse(stdout)).toMatchObject([
    { summary: expect.stringContaining('rmagine_embree, 400 rays at 5 Hz'), warnings: [named] },
    { ok: true, warnings: [named] },
    { ok: false, error: named },
  ]);
});

test('follows what a scenario, a world, a robot or a params file refers to', async () => {
  const scenario = (more) =>
    JSON.stringify({ rayrover_scenario: 1, expect: [{ no_contact: true }], ...more });
  const driven = (controller) => scenario({ robots: [{ controller }] });
  const bad = [
    [scenario({ world: 'nowhere.yaml' }), /nowhere.yaml.*does not exist/],
    [scenario({ sweep: { values: { world: ['wall', 'swept.yaml'] } } }), /swept.yaml/],
    [scenario({ robots: [{ config_file: 'typo.yaml' }] }), /"wheel_diamter"/],
    [scenario({ timeline: [{ at: 1, spawn: { uri: 'crate.sdf', pose: [1, 1] } }] }), /crate.sdf/],
    [scenario({ expect: [{ robot: 'nobody', no_contact: true }] }), /no robot "nobody"/],
    [scenario({ stack: { launch: 'gone.launch.ts' } }), /gone.launch.ts/],
    [scenario({ stack: { launch: 'navigation' }, launch: { map: 'lost.yaml' } }), /lost.yaml/],
    [driven({ type: 'module', file: 'imports.js' }), /helper.js/],
    [driven({ type: 'program', command: ['./drive'] }), /drive/],
    ['sim_world: { ros__parameters: { world: absent.yaml } }', /absent.yaml/],
  ];
  const doubtful = [
    ['rayrover_world: 1\nrobots: [{ name: a, config_file: typo.yaml }]', /"wheel_diamter"/],
    ['geometry: { mesh: { base: body.stl } }', /body.stl does not exist/],
  ];
  const files = Object.fromEntries([...bad, ...doubtful].map(([text], i) => [`${i}.yaml`, text]));
  const cwd = scratchFolder({
    ...files,
    'typo.yaml': 'kinematics: { wheel_diamter: 0.2 }',
    'imports.js': 'import "./helper.js";',
    'good.yaml': scenario({
      robots: [{ controller: { type: 'program', command: ['touch', 'ran'] } }],
      launch: { record: 'run.mcap' },
    }),
  });
  const before = readdirSync(cwd);
  const { status, stdout } = await rayrover(
    ['check', '--json', ...Object.keys(files), 'good.yaml'],
    { cwd },
  );
  expect(JSON.parse(stdout)).toMatchObject([
    ...bad.map(([, error]) => ({ ok: false, error: expect.stringMatching(error) })),
    ...doubtful.map(([, warning]) => ({ ok: true, warnings: [expect.stringMatching(warning)] })),
    { ok: true, warnings: [] },
  ]);
  expect(status).toBe(2);
  expect(readdirSync(cwd)).toEqual(before);
});
