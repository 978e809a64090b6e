// Prints the bytes that a tick of three vehicles allocates once V8 has optimised the step.
import { getHeapStatistics } from 'node:v8';
import { loadRobot } from '../../dist/src/formats/robot/load-robot.js';
import { VehicleBase } from '../../dist/src/sim/base.js';
import { openSimulation } from './support.js';

const TICKS = 1000;
const { table, run } = await openSimulation('harbour');
table.sim.environment.set({ wave_height: 0.3, wind_speed: 3 });
for (const name of ['otter', 'bluerov2', 'x500']) {
  const model = loadRobot(name);
  const robot = await table.spawnRobot({ name, namespace: `/${name}`, model, sensors: [] });
  const block = robot.openBlock('all', 0);
  const spec = { model, rate: 50, timeout: Infinity, source: name, noise: false };
  robot.base = new VehicleBase(spec, block, robot, table.sim.findPhysics(model));
  // The diver ends on the seabed.
  robot.base.command.set({ vx: 0.3, vy: 0, vz: name === 'x500' ? 0 : -0.3, wz: 0.1 }, block.age);
}
for (let round = 0; round < 25; round++) run(TICKS);

globalThis.gc();
const before = getHeapStatistics().used_heap_size;
run(TICKS);
globalThis.console.log((getHeapStatistics().used_heap_size - before) / TICKS);
