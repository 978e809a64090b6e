import { getHeapStatistics } from 'node:v8';
import { expect, it } from 'vitest';
import { builtinWorld } from '../../src/world/builtin.js';
import { FOOTPRINTS } from '../world/footprints.js';
import { makeBase, robotWith } from './robots.js';

const TICKS = 2000;
/** A boxed double, the least that V8 allocates, takes 12 bytes or more. */
const FEW_BYTES = 4 * TICKS;

it('grinds a polygon on worn wheels along a wall without allocating', () => {
  const wheelErrors = { slip: 0.05, sizeErrors: [0.01, 0, 0, 0], encoderTicks: 500 };
  const robot = { ...robotWith(), radius: 0.6, footprint: FOOTPRINTS.fork, wheelErrors };
  const base = makeBase(robot, { scene: builtinWorld('wall'), noise: true });
  base.command(0.4, 0, 0.05);
  // Code allocates until V8 has optimised it.
  const settles = Array.from({ length: 300 }).some(() => {
    let touches = 0;
    const before = getHeapStatistics().used_heap_size;
    for (let tick = 0; tick < TICKS; tick++) {
      base.step(0.02);
      if (base.contact.touching) touches++;
    }
    const growth = getHeapStatistics().used_heap_size - before;
    return touches > TICKS / 2 && growth >= 0 && growth < FEW_BYTES;
  });
  expect(settles).toBe(true);
});
