import { expect, onTestFinished, test } from 'vitest';
import { startSimulation } from '../../../src/api/index.js';
import { faultText } from '../../../src/cli/sim/fault-command.js';
import { parseFault } from '../../../src/formats/fault/parse-fault.js';
import { at, bytes, driving, runWith } from './faulty.js';

const rangeAhead = ({ ranges, angle_min, angle_increment }) =>
  ranges[Math.round(-angle_min / angle_increment)];
const placeAt = (seen, time) => at(seen.ground_truth, time).pose.pose.position;

async function start(options = {}) {
  const simulation = await startSimulation(options);
  onTestFinished(() => simulation.close());
  return simulation;
}

test('a kidnapped robot is far away, and its odometry does not know', async () => {
  const { seen } = await runWith([{ type: 'kidnap', distance: 2.5 }], { duration: 1.3 }, driving);
  const [before, after] = [placeAt(seen, 0.98), placeAt(seen, 1)];
  expect(Math.hypot(after.x - before.x, after.y - before.y)).toBeGreaterThan(2.49);
  expect(bytes(seen.odom)).toBe(bytes((await runWith([], { duration: 1.3 }, driving)).seen.odom));
});

test('it stays at a given pose, or with a duration is brought back', async () => {
  const pose = [-1, 1, 0];
  const kept = (await runWith([{ type: 'kidnap', pose }])).seen;
  expect(placeAt(kept, 2.9)).toMatchObject({ x: -1, y: 1 });
  const lent = (await runWith([{ type: 'kidnap', pose, duration: 1 }])).seen;
  expect(placeAt(lent, 1.9)).toMatchObject({ x: -1, y: 1 });
  expect(placeAt(lent, 2)).toMatchObject({ x: 0, y: 0 });
});

test('an obstacle is seen at its distance, and then goes', async () => {
  const { seen } = await runWith(
    [{ type: 'obstacle', shape: 'box:0.4,1,1', distance: 0.9, duration: 1 }],
    { noise: false },
  );
  const [before, with_, after] = [0.5, 1.5, 2.5].map((time) => rangeAhead(at(seen.scan, time)));
  expect(Math.abs(with_ - 0.7)).toBeLessThan(0.15);
  expect(before).toBeGreaterThan(1.2);
  expect(after).toBe(before);
});

test.each([
  [0.1, 'on a robot'],
  [50, 'behind a wall'],
])('an obstacle %s m ahead is moved, since that is %s', async (distance, reason) => {
  const { seen, logged } = await runWith([{ type: 'obstacle', distance }], { noise: false });
  expect(logged).toContain(reason);
  expect(rangeAhead(at(seen.scan, 2))).toBeLessThan(rangeAhead(at(seen.scan, 0.5)) - 0.2);
});

test('the client gives one robot of a fleet faults, and a reset clears them', async () => {
  const simulation = await start({ robots: 2 });
  const names = async () => (await simulation.entities()).map(({ name }) => name);
  const [first, second] = await names();
  const scans = { [first]: 0, [second]: 0 };
  for (const name in scans) await simulation.subscribe(`${name}/scan`, () => scans[name]++);
  await simulation.fault(second, { type: 'lidar_dropout' });
  expect(await simulation.fault(second, { type: 'obstacle' })).toHaveLength(2);
  await simulation.step(25);
  expect(scans).toEqual({ [first]: expect.toSatisfy((count) => count > 3), [second]: 0 });
  expect(await names()).toEqual([first, second, 'dropped']);

  await simulation.reset({ state: true });
  await simulation.step(25);
  expect(scans[second]).toBeGreaterThan(3);
  expect(await names()).toEqual([first, second]);
});

test('the client is told of a refusal', async () => {
  const simulation = await start();
  await expect(simulation.fault('robot', { type: 'message_loss', topic: 'scn' })).rejects.toThrow(
    'Did you mean "scan"?',
  );
  await expect(simulation.fault('robt', { type: 'clear' })).rejects.toThrow('no entity');
  await expect(simulation.fault('robot', { type: 'obstacle', shape: 'bx' })).rejects.toThrow(
    'was not found',
  );
  expect(await simulation.fault('robot', { type: 'lidar_freeze' })).toEqual([
    { type: 'lidar_freeze' },
  ]);
  expect(await simulation.fault('robot', { type: 'clear' })).toEqual([]);
});

test('the command takes KEY=VALUE words, or one object', () => {
  const read = (type, ...settings) => parseFault(faultText(type, settings));
  expect(read('lidar_dropout', 'sector=-0.5,0.5', 'duration:=2')).toEqual(
    read('{type: lidar_dropout, sector: [-0.5, 0.5], duration: 2}'),
  );
  expect(read('obstacle', 'shape=box:1,2,3').shape).toBe('box:1,2,3');
  expect(() => read('kidnap', '3')).toThrow('KEY=VALUE');
});

test('a request waits for the faults that were sent before it', async () => {
  const simulation = await start();
  await simulation.step(1);
  const send = (fault) =>
    simulation.publish('fault', { data: JSON.stringify(fault) }, { type: 'std_msgs/msg/String' });
  await send({ type: 'obstacle' });
  await send({ type: 'kidnap' });
  await simulation.setEntityState('robot', { pose: { x: -1, y: 1 } });
  expect(await simulation.entities()).toHaveLength(2);
  await simulation.step(5);
  expect((await simulation.getEntityState('robot')).pose).toMatchObject({ x: -1, y: 1 });
});
