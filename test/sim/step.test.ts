import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/core/paths.js';
import { openSimulation } from './support.js';

async function open(world = 'wall') {
  const { addRobot, ...rest } = await openSimulation(world);
  const add = async (...args) => {
    const added = await addRobot(...args);
    onTestFinished(added.close);
    return added;
  };
  return { ...rest, add };
}

const stateNow = ({ robot, ranges }) => [...robot.body.save(), ...ranges];

it('lets groups pass through each other unseen, while one group stops and sees its own', async () => {
  const run = async (others) => {
    const simulation = await open();
    const own = await simulation.add('own', [-3, 0, 0], { group: 1 });
    for (const [i, group] of others.entries())
      await simulation.add(`other${i}`, [-2, 0, 0], { group });
    own.drive(0.4);
    simulation.run(250);
    return own;
  };
  const alone = await run([]);
  expect(alone.robot.body.x).toBeGreaterThan(-1.2);
  expect(stateNow(await run([0, 2]))).toEqual(stateNow(alone));
  const { robot, ranges } = await run([1]);
  expect(robot.body.x).toBeCloseTo(-2 - 2 * robot.body.shape.radius, 2);
  expect(Math.min(...ranges)).toBeLessThan(0.3);
});

it('resets and reseeds one group, and no other notices', async () => {
  const [mixed, plain, fresh] = [await open(), await open(), await open()];
  const [first, second] = [
    await mixed.add('a', [-3, 0, 0]),
    await mixed.add('b', [-3, 0, 0], { group: 1 }),
  ];
  const untouched = await plain.add('a', [-3, 0, 0]);
  const reseeded = await fresh.add('b', [-3, 0, 0], { seed: 5 });
  for (const { drive } of [first, second, untouched, reseeded]) drive(0.3, 0.5);
  mixed.run(37);
  mixed.table.resetGroup(1, 5);
  second.drive(0.3, 0.5);
  mixed.run(50);
  plain.run(87);
  fresh.run(50);
  expect(stateNow(first)).toEqual(stateNow(untouched));
  expect(stateNow(second)).toEqual(stateNow(reseeded));
});

it('names the stage that made a number which is not finite', async () => {
  const { add, run } = await open();
  const { robot, drive } = await add('robot', [0, 0, 0]);
  drive(0.3);
  run(5);
  robot.base.drive.motors.supply = NaN;
  expect(() => run(1)).toThrow('The drive of robot gave a number that is not finite, at 0.12 s.');
});

it.each([
  ['steps robots, obstacles and doors, and casts,', 'allocations'],
  ['steps vehicles', 'vehicle-allocations'],
])('%s in a few bytes a tick', async (_, script) => {
  // With V8 compiling on the main thread, what is optimised does not depend on the machine's load.
  const flags = [
    '--expose-gc',
    '--no-concurrent-recompilation',
    '--no-concurrent-osr',
    '--min-semi-space-size=64',
  ];
  const { stdout } = await promisify(execFile)(process.execPath, [
    ...flags,
    packagePath(`test/sim/${script}.js`),
  ]);
  // V8 still boxes up to three doubles, of 16 bytes each. An array or an object a robot is more.
  expect(Number(stdout)).toSatisfy((bytes) => bytes >= 0 && bytes < 80);
});
