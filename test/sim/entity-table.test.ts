import { expect, it, onTestFinished } from 'vitest';
import { startSimulation } from '../../src/api/index.js';

async function start() {
  const sim = await startSimulation({ world: 'wall', robots: 2 });
  onTestFinished(() => sim.close());
  return sim;
}

it.each(['box:0.4,0.4,1', 'cylinder:0.2,1', '4wd'])(
  'ends a contact at once when the %s that is touched moves or goes, and only then',
  async (uri) => {
    const sim = await start();
    await sim.setEntityState('robot2', { pose: { x: -3, y: 2 } });
    await sim.spawn({ uri, name: 'ahead', pose: { x: 0.7 } });
    await sim.subscribe('robot1/contact');
    const isTouching = () => sim.latest('robot1/contact').touching;
    await sim.drive('robot1', { vx: 0.4 });
    await sim.runFor(2);
    const snapshot = await sim.snapshot();

    await sim.delete('robot2');
    expect(isTouching()).toBe(true);
    await sim.setEntityState('ahead', { pose: { x: -2 } });
    expect(isTouching()).toBe(false);

    await sim.restore(snapshot);
    expect(isTouching()).toBe(true);
    await sim.delete('ahead');
    expect(isTouching()).toBe(false);
  },
);

it('lists entities in their old order after a restore or a reset', async () => {
  const sim = await start();
  const listNames = async () => (await sim.entities()).map(({ name }) => name);
  for (const name of ['a', 'b']) await sim.spawn({ uri: 'box:0.2,0.2,1', name, pose: { x: 4 } });
  const snapshot = await sim.snapshot();

  await sim.delete('robot1', 'a');
  await sim.restore(snapshot);
  expect(await listNames()).toEqual(['robot1', 'robot2', 'a', 'b']);
  await sim.delete('robot1');
  await sim.reset();
  expect(await listNames()).toEqual(['robot1', 'robot2']);
});

it('continues from a snapshot as it did, when a subscriber drives', async () => {
  const sim = await start();
  await sim.subscribe('robot1/scan', ({ ranges }) =>
    sim.drive('robot1', { vx: 0.2 * ranges[ranges.length / 2] }),
  );
  const runOn = async () => {
    await sim.runFor(1);
    return sim.getEntityState('robot1');
  };
  await sim.runFor(1.04);
  const snapshot = await sim.snapshot();
  const wanted = await runOn();
  await sim.restore(snapshot);
  expect(await runOn()).toEqual(wanted);
});
