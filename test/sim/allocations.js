// Prints the bytes that a tick allocates once V8 has optimised the step.
import { getHeapStatistics } from 'node:v8';
import { openSimulation } from './support.js';

const TICKS = 1000;
const wheelErrors = { slip: 0.05, sizeErrors: [0.01, 0, 0, 0], encoderTicks: 500 };
const footprint = [0.3, 0.2, -0.3, 0.2, -0.3, -0.2, 0.3, -0.2];

const { addRobot, run } = await openSimulation('warehouse');
const robots = [
  await addRobot('disc', [-6, 1.5, 3]),
  await addRobot('brick', [-6, 0, 3], {
    changes: { footprint, radius: Math.hypot(0.3, 0.2), wheelErrors },
  }),
  await addRobot('jostler', [-5, 0.7, 3]),
];
robots.forEach(({ drive }, i) => drive(0.4, 0.1 * i - 0.1));
for (let round = 0; round < 40; round++) run(TICKS);

globalThis.gc();
const before = getHeapStatistics().used_heap_size;
run(TICKS);
globalThis.console.log((getHeapStatistics().used_heap_size - before) / TICKS);
await Promise.all(robots.map(({ close }) => close()));
