import { createCaster, fanPattern, loadWorld, startSimulation } from 'rayrover';

const fan = fanPattern({ angleMin: 0, angleIncrement: 1, count: 1, rangeMin: 0, rangeMax: 9 });
const caster = await createCaster(await loadWorld('wall'), fan, { level: true });
const ranges = new Float32Array(1);
await caster.cast(Float64Array.of(0.5, 0, 0.1, 0, 0, 0, 1), ranges);
await caster.dispose();

const sim = await startSimulation({ world: 'wall' });
await sim.runFor(1);
console.log(JSON.stringify({ backend: caster.backend, range: ranges[0], time: sim.time }));
await sim.close();

/** Each of these would pass if a declaration had decayed to `any`. */
export async function misuse(): Promise<void> {
  // @ts-expect-error A seed is a number.
  await startSimulation({ seed: 'one' });
  // @ts-expect-error A scan has no such field.
  await sim.subscribe('scan', (scan) => void scan.distances);
  // @ts-expect-error There is no such backend.
  await createCaster(await loadWorld('wall'), fan, { backend: 'abacus' });
}
