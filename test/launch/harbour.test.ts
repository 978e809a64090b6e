import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadRobot } from '../../src/formats/robot/load-robot.js';
import { startSimulation } from '../../src/index.js';
import { play } from '../scenario/expectations/support.js';
import { scratchFolder } from '../support/files.js';

const fileWith = (content) =>
  join(scratchFolder({ 'a.yaml': JSON.stringify(content, null, 1) }), 'a.yaml');

async function start(args) {
  const sim = await startSimulation({ world: 'harbour', ...args });
  onTestFinished(() => sim.close());
  return { sim, pose: async (name = 'robot') => (await sim.getEntityState(name)).pose };
}

it.each([
  ['otter', 0, 0],
  ['bluerov2', -3, -0.1],
  ['x500', 10, 0.1],
])('gives a lone %s 30 m clear ahead, and drives it in three dimensions', async (robot, z, vz) => {
  const { sim, pose } = await start({ config_file: robot });
  await sim.subscribe('contact', ({ touching }) => expect(touching).toBe(false));
  await sim.subscribe('odom');
  expect(await pose()).toMatchObject({ x: 0, y: 0, z });
  await sim.drive('robot', { vx: 0.6, vz });
  await sim.runFor(52);
  const end = await pose();
  expect([end.x, end.z]).toEqual([expect.closeTo(31, 0), expect.closeTo(z + 52 * vz, 0.5)]);
  expect(sim.latest('odom').pose.pose.position.z).toBeCloseTo(end.z, 6);
});

it('has a fleet of all four kinds, whose rover stays on the quay', async () => {
  const { sim, pose } = await start({});
  const robots = await sim.entities({ category: 'robot' });
  expect(robots.map(({ name }) => name)).toEqual(['otter', 'bluerov2', 'x500', 'rover']);
  await sim.drive('rover', { vx: 0.5 });
  await sim.runFor(18);
  expect((await pose('rover')).x).toBeCloseTo(-40.6, 1);
  await expect(sim.spawn({ uri: '2wd', pose: { x: 9 } })).rejects.toThrow('is in the sea');
  await expect(sim.spawn({ uri: 'bluerov2', pose: { x: -50, z: -5 } })).rejects.toThrow('solid');
  await expect(sim.setEntityState('bluerov2', { pose: { x: 9, z: -20 } })).rejects.toThrow(
    'seabed',
  );
  await sim.spawn({ uri: 'x500', name: 'guest', pose: { z: 3 } });
  await sim.runFor(0.5);
  expect((await pose('guest')).z).toBeCloseTo(3, 2);
});

it('takes raw commands until they time out, and ignores those that do not fit', async () => {
  const { sim } = await start({ config_file: 'otter' });
  await sim.subscribe('actuators/state');
  const hold = async (data, seconds) => {
    for (let time = 0; time < seconds; time += 0.1) {
      await sim.publish('actuators/command', { layout: { dim: [], data_offset: 0 }, data });
      await sim.runFor(0.1);
    }
    return Array.from(sim.latest('actuators/state').data, (speed) => Math.round(speed) + 0);
  };
  expect(await hold([500, 80], 1)).toEqual([104, 80]);
  expect(await hold([NaN, 80], 1)).toEqual([0, 0]);
  expect(await hold([80], 0.3)).toEqual([0, 0]);
});

it('changes the environment while it runs, until a reset', async () => {
  const { sim, pose } = await start({ config_file: 'otter', wind_speed: 1 });
  expect(await sim.environment({ current_speed: 0.5, current_to_deg: 90 })).toMatchObject({
    wind_speed: 1,
  });
  await sim.runFor(10);
  expect((await pose()).x).toBeCloseTo(4.45, 0.5);
  await expect(sim.environment({ wind_sped: 3 })).rejects.toThrow('wind_speed');
  await sim.reset();
  expect(await sim.environment()).toMatchObject({ current_speed: 0, wind_speed: 1 });
});

it('saves a scene with its sea, its conditions and its heights', async () => {
  const { sim } = await start({ wind_speed: 4 });
  await sim.setEntityState('bluerov2', { pose: { x: 5, z: -7 } });
  const world = fileWith({});
  writeFileSync(world, (await sim.call('get_world_file', 'std_srvs/srv/Trigger', {})).message);
  const again = await start({ world });
  expect(await again.pose('bluerov2')).toMatchObject({ x: 5, z: -7 });
  expect(await again.sim.environment()).toMatchObject({ wind_speed: 4 });
});

it('flies a drone in a room, and refuses a boat there', async () => {
  const { sim, pose } = await start({ world: 'wall', config_file: 'x500' });
  await sim.drive('robot', { vz: -0.5 });
  await sim.runFor(4);
  expect((await pose()).z).toBeCloseTo(0.23, 2);
  await expect(start({ world: 'wall', config_file: 'otter' })).rejects.toThrow('has no sea');
});

it.each([
  [{ domain: 'surface' }, 'Nothing would slow'],
  [{ domain: 'air' }, 'The rotors lift 0.0 N'],
  [{ domain: 'air', displacement: 1 }, 'no effect in the domain air'],
  [{ domain: 'air', inertia: [1, 1, 1, 5, 0, 0] }, 'No body has this inertia'],
  [{ domain: 'air', thruster: [] }, 'Did you mean "thrusters"?'],
])('refuses the vehicle %j', (keys, problem) => {
  const file = fileWith({ vehicle: { size: [1, 1, 1], mass: 5, ...keys } });
  expect(() => loadRobot(file)).toThrow(problem);
  expect(() => loadRobot(file)).toThrow(/a\.yaml:\d+/);
});

describe('the waypoint follower', () => {
  it.each(['pid', 'bang_bang'])(
    'steers an obstacle to a latitude by %s, within its limits',
    async (mode) => {
      const limits = {
        max_speed: 5,
        acceleration: 0.5,
        max_turn_rate: 0.2,
        turn_acceleration: 0.1,
      };
      // 100 m east and 200 m north, a tenth of the way to a place that PROJ gives.
      const points = [[60, 0], { latitude: 1.243908729, longitude: 103.720698531 }];
      const motion = { type: 'guided', mode, points, ...limits };
      const ship = { name: 'ship', type: 'box', size: [8, 3, 2], at: [20, 0, 3], motion };
      const origin = { latitude: 1.2421, longitude: 103.7198 };
      const world = fileWith({ rayrover_world: 1, sea: {}, origin, obstacles: [ship] });
      const { sim, pose } = await start({ world, robots: 0 });
      let last = { vx: 0, wz: 0 };
      let snapshot;
      for (let second = 0; second < 110; second++) {
        await sim.runFor(1);
        if (second === 40) snapshot = await sim.snapshot();
        const { twist } = await sim.getEntityState('ship');
        expect(twist.vx).toBeLessThan(Math.min(last.vx + 0.5, 5) + 1e-3);
        expect(Math.abs(twist.wz)).toBeLessThan(Math.min(Math.abs(last.wz) + 0.1, 0.2) + 1e-3);
        last = twist;
      }
      const end = await pose('ship');
      expect(Math.hypot(end.x - 100, end.y - 200)).toBeLessThan(0.52);
      expect(last).toMatchObject({ vx: 0, wz: 0 });
      await sim.restore(snapshot);
      await sim.runFor(69);
      expect(await pose('ship')).toEqual(end);
    },
  );

  it.each(['2wd', 'otter'])('takes a %s round a corner by bang_bang', async (config_file) => {
    const [x, y] = config_file === 'otter' ? [0, 0] : [-48, 0];
    const points = [
      [x + 4, y],
      [x + 4, y + 4],
    ];
    const controller = { type: 'guided', mode: 'bang_bang', max_speed: 0.5, points };
    const { passed } = await play({
      ...{ world: 'harbour', robots: [{ config_file, controller }] },
      expect: [{ reaches: { poses: points, tolerance: 0.6 } }],
    });
    expect(passed).toBe(true);
  });
});

it('judges depth, distance and clearance in space', async () => {
  const { verdicts } = await play({
    ...{ world: 'harbour', duration: 1 },
    robots: [
      { name: 'boat', config_file: 'otter', start: [-35, 0, 0] },
      { name: 'diver', config_file: 'bluerov2', start: [0, 0, 0], z: -13 },
      { name: 'drone', config_file: 'x500', start: [-35, 0, 0], z: 3 },
    ],
    expect: [
      { robot: 'diver', depth: { at_most: 12 } },
      { robot: 'diver', clearance: { at_least: 1 } },
      { robot: 'diver', reaches: { pose: [0, 0], z: -10 } },
      { robot: 'drone', distance: { to: 'boat', at_least: 2 } },
      { robot: 'drone', clearance: { at_least: 3 } },
    ],
  });
  expect(verdicts.map(({ passed, score }) => [passed, score.value])).toEqual([
    [false, expect.closeTo(-1, 2)],
    [true, expect.closeTo(2 - 0.19, 2)],
    [false, expect.closeTo(3, 2)],
    [true, expect.closeTo(1, 2)],
    [false, expect.closeTo(3 - 0.23 - 0.405, 2)],
  ]);
});
