import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { withRelativePaths } from '../../../src/formats/world/write-world-file.js';
import { startSimulation } from '../../../src/index.js';
import { scratchFolder } from '../../support/files.js';

async function start(options = {}) {
  const sim = await startSimulation({ noise: false, backend: 'js', ...options });
  onTestFinished(() => sim.close());
  return sim;
}

describe('the speed', () => {
  it.each([true, false])('changes while it plays, with use_sim_time %s', async (use_sim_time) => {
    const sim = await start({ use_sim_time, speed: 1, lidar: false });
    await sim.play();
    const began = sim.time;
    await sim.setSpeed('MAX');
    await expect.poll(() => sim.time - began, { timeout: 15_000 }).toBeGreaterThan(30);
    expect(await sim.speed()).toBe('max');

    // As "ros2 param set /sim_world speed 0.001" sends it.
    const parameters = [{ name: 'speed', value: { type: 3, double_value: 0.001 } }];
    await sim.call('sim_world/set_parameters', 'rcl_interfaces/srv/SetParameters', { parameters });
    const slowed = sim.time;
    for (const bad of [0, -1, 'fast', '', NaN])
      await expect(sim.setSpeed(bad)).rejects.toMatchObject({
        problem: expect.stringContaining('above 0'),
        fix: 'Give a factor on real time, such as 5 or 0.5, or max.',
      });
    await sleep(100);
    expect(sim.time - slowed).toBeLessThan(0.02);
    expect(await sim.speed()).toBe(0.001);
  });
});

const WEDGE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n';
const MODEL = `<sdf version="1.9"><model name="m"><pose>0.2 0 0.3 0 0 0.5</pose><link name="l">
  <visual name="v"><geometry><box><size>0.4 0.3 0.6</size></box></geometry></visual>
  </link></model></sdf>`;
const FILES = {
  'wedge.obj': WEDGE,
  'model.sdf': MODEL,
  'map.pgm': 'P2 4 3 255\n0 0 0 0\n0 254 254 205\n0 0 0 0\n',
  'map.yaml':
    '{image: map.pgm, resolution: 2, origin: [-4, -3, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.1}',
  'robot.yaml': 'base_controller: {simulation: {map_width: 7, walls: [[-1, 1, 1, 2]]}}',
  'world.yaml': `rayrover_world: 1
map: map.yaml
objects: [{type: mesh, file: wedge.obj, scale: 0.5, pose: [1, 0, 0]}]
obstacles: [{name: model, type: sdf, file: model.sdf, at: [-1.5, 0, 1]}]`,
};

async function reloaded(sim, options = {}) {
  const text = await sim.worldFile();
  const world = join(scratchFolder(), 'saved.yaml');
  writeFileSync(world, text);
  return { text, again: await start({ world, ...options }) };
}

const roughly = (value) =>
  JSON.parse(JSON.stringify(value), (_, part) =>
    typeof part === 'number' ? expect.closeTo(part, 5) : part,
  );

async function entitiesOf(sim, others = []) {
  const names = (await sim.entities()).map(({ name }) => name).sort();
  const all = names.filter((name) => !others.includes(name)).map((name) => sim.entity(name));
  return (await Promise.all(all)).map((entity) => ({ ...entity, twist: undefined }));
}

async function expectSameScans(sims, topic = 'scan') {
  const [first, second] = await Promise.all(
    sims.map(async (sim) => {
      await sim.subscribe(topic);
      await sim.runFor(0.3);
      return Array.from(sim.latest(topic).ranges, (range) => (range < 100 ? range : -1));
    }),
  );
  expect(first.filter((range) => range > 0).length).toBeGreaterThan(5);
  expect(second).toEqual(first.map((range) => expect.closeTo(range, 3)));
}

describe('a saved scene', () => {
  it.each([
    ['a room with extra walls', { config_file: 'robot.yaml' }],
    ['a map', { world: 'map.yaml', unknown_is_solid: true }],
    ['a mesh', { world: 'wedge.obj', x: -1, y: 0 }],
    ['an SDF file', { world: 'model.sdf', x: -1, y: 0 }],
    ['a world file', { world: 'world.yaml' }],
  ])('brings back %s, and a lone robot', async (_, given) => {
    const folder = scratchFolder(FILES);
    const options = Object.entries(given).map(([key, value]) => [
      key,
      value in FILES ? join(folder, value) : value,
    ]);
    const sim = await start(Object.fromEntries(options));
    await sim.setEntityState('robot', { pose: { x: -0.5, y: 0.2, yaw: 2 } });
    await sim.step(10);
    const { again } = await reloaded(sim);
    expect((await again.getEntityState('robot')).pose).toMatchObject({ x: -0.5, y: 0.2, yaw: 2 });
    await expectSameScans([sim, again]);
  });

  it('holds the robot whole, unless the launch names another', async () => {
    const sim = await start({ config_file: 'mecanum', sensors: 'vlp16', sim_tof: true });
    const { text, again } = await reloaded(sim);
    expect(text).toMatch(
      /robot:\n {2}config_file: mecanum\n {2}sensors:\s+- vlp16\n {2}sim_tof: true/,
    );
    expect(await again.worldFile()).toBe(text);
    await again.drive('robot', { vy: 0.2 });
    await again.runFor(1);
    expect((await again.getEntityState('robot')).twist.vy).toBeCloseTo(0.2, 1);
    const refitted = (await reloaded(sim, { sensors: 'ld19' })).again;
    expect(await refitted.worldFile()).toMatch(/mecanum\n {2}sensors:\s+- ld19/);
    const other = (await reloaded(sim, { config_file: '4wd' })).again;
    expect(await other.worldFile()).not.toMatch(/mecanum|vlp16/);
  });

  it('holds no robot if there was none, and a spawned one with its own sensors', async () => {
    const sim = await start({ robots: 2, lidar: false });
    await sim.spawn({ uri: '2wd', name: 'late', pose: { x: -3, y: 2 } });
    const { text, again } = await reloaded(sim);
    expect(await again.worldFile()).toBe(text);
    await expectSameScans([sim, again], 'late/scan');
    for (const name of ['robot1', 'robot2', 'late']) await sim.delete(name);
    expect(await (await reloaded(sim)).again.entities()).toEqual([]);
  });

  it('moves with its folder, once its paths are relative', async () => {
    const [folder, moved] = [scratchFolder(FILES), join(scratchFolder(), 'moved')];
    const [world, config_file] = ['world.yaml', 'robot.yaml'].map((name) => join(folder, name));
    const sim = await start({ world, config_file });
    const text = withRelativePaths(await sim.worldFile(), folder);
    expect(text).not.toContain(folder);
    writeFileSync(join(folder, 'saved.yaml'), text);
    renameSync(folder, moved);
    const again = await start({ world: join(moved, 'saved.yaml') });
    expect(await again.worldFile()).toContain(join(moved, 'robot.yaml'));
    await expectSameScans([sim, again]);
  });

  it('brings back what was spawned, however it was', async () => {
    const folder = scratchFolder(FILES);
    const sim = await start({ x: 0, y: 0 });
    const spawns = [
      { uri: 'person' },
      { uri: 'box:0.3,0.4,0.5' },
      { uri: 'cone:0.3,0.5' },
      { uri: join(folder, 'wedge.obj') },
      { text: MODEL },
      { text: '{type: sphere, radius: 0.3, pose: [0, 0, 0], tags: ["yes", "a: b"]}' },
      { uri: join(folder, 'model.sdf') },
      { uri: 'capsule:0.2,0.4', tilt: { z: 0.2, roll: 0.4, pitch: Math.PI / 2 } },
    ];
    for (const [i, { tilt, ...what }] of spawns.entries()) {
      const pose = { x: 1.6 * Math.cos(0.75 * i), y: 1.6 * Math.sin(0.75 * i), yaw: i, ...tilt };
      await sim.spawn({ ...what, name: `thing${i}`, pose });
    }
    await sim.setEntityInfo('thing1', { category: 'human', description: 'No. #1', tags: ['x'] });
    await sim.step(10);
    const { text, again } = await reloaded(sim);
    expect(text).not.toContain('cannot say');
    // A file places these two by another point of theirs.
    const others = ['thing6', 'thing7'];
    expect(await entitiesOf(again, others)).toEqual(roughly(await entitiesOf(sim, others)));
    await expectSameScans([sim, again]);
  });

  it('lets a fleet, doors and moving obstacles go on from where they are', async () => {
    const sim = await start({ world: 'warehouse', lidar: false });
    const [door] = await sim.entities({ tags: ['door'] });
    const [first] = await sim.entities({ category: 'robot' });
    await sim.delete(first.name);
    await sim.spawn({ uri: 'mecanum', name: 'late' });
    for (const name of ['drifter', 'sent'])
      await sim.spawn({ uri: 'cart', name, pose: { x: 40, y: 40 } });
    await sim.setEntityState('drifter', { twist: { vx: 0.3, wz: 0.2 } });
    const poses = [41, 42, 60].map((x) => ({
      pose: { position: { x, y: x % 2 ? 40 : 41 }, orientation: { x: 0, y: 0, z: 0, w: 1 } },
    }));
    await sim.publish('sent/route', { header: { frame_id: '' }, poses });
    await sim.runFor(7);
    await sim.call(`${door.name}/open`, 'std_srvs/srv/SetBool', { data: true });
    await sim.runFor(0.5);
    const { text, again } = await reloaded(sim, { lidar: false });
    expect(text).toMatch(/ajar: 0\.\d/);
    expect(text).toMatch(/next: 1/);
    const fixed = async (one) => (await one.namedPoses()).filter(({ tags }) => tags[0] !== 'start');
    expect(await fixed(again)).toEqual(await fixed(sim));
    expect(await entitiesOf(again)).toEqual(roughly(await entitiesOf(sim)));
    await Promise.all([sim, again].map((one) => one.runFor(1)));
    // The picker was part way through a wait, which begins afresh.
    const going = (one) => entitiesOf(one, ['picker']);
    expect(await going(again)).toEqual(roughly(await going(sim)));
  });

  it.each(['2wd', 'mecanum'])(
    'loads with %s robots pressed against things',
    async (config_file) => {
      const sim = await start({ config_file, robots: 4, lidar: false });
      const places = [
        { x: 1.3, y: 0, yaw: 0.1 },
        { x: -3, y: 2, yaw: 0 },
        { x: -2, y: 2, yaw: Math.PI },
        { x: -3, y: -2, yaw: 0.1 },
      ];
      await sim.spawn({ uri: 'box:0.4,2,1', name: 'crate', pose: { x: -2.2, y: -2, yaw: 0.1 } });
      for (const [i, pose] of places.entries()) {
        await sim.setEntityState(`robot${i + 1}`, { pose });
        await sim.drive(`robot${i + 1}`, { vx: 0.3 });
      }
      await sim.runFor(3);
      const { again } = await reloaded(sim);
      expect(await entitiesOf(again)).toEqual(roughly(await entitiesOf(sim)));
    },
  );

  it('says what it cannot bring back, and refuses where there is no world', async () => {
    const world = join(
      scratchFolder({ 'w.yaml': 'rayrover_world: 1\nposes: [{name: bench, pose: [1, 1, 0]}]' }),
      'w.yaml',
    );
    const sim = await start({ world, config_file: '4wd' });
    await sim.spawn({ uri: 'cart', name: 'bench', pose: { x: 3 } });
    await sim.spawn({ uri: '2wd', name: 'scout', namespace: 'team/a', pose: { x: -3 } });
    const { text, again } = await reloaded(sim);
    expect(text).toMatch(/^# - bench is called bench_2 /m);
    expect(text).toMatch(/^# - scout had the namespace \/team\/a,/m);
    expect((await entitiesOf(again)).map(({ name }) => name)).toEqual([
      'bench_2',
      'robot',
      'scout',
    ]);
    await sim.unloadWorld();
    await expect(sim.worldFile()).rejects.toMatchObject({ problem: 'No world is loaded.' });
  });
});
