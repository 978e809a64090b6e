// Prints the bytes that one look for a dock allocates, once V8 has optimised it.
import { getHeapStatistics } from 'node:v8';
import { DockFinder } from '../../dist/src/power/dock-finder.js';

const LOOKS = 2000;
const ROUNDS = 100;
const finder = new DockFinder([{ name: 'dock', pose: { x: 0, y: 0, yaw: 0 }, current: 2 }]);
const scene = { walls: Float64Array.of(-1, 0.3, -1, 3), wallHeight: 1 };

function look() {
  for (let i = 0; i < LOOKS; i++) {
    finder.pose.x = -i / 1000;
    finder.pose.y = finder.pose.yaw = 0;
    finder.touched();
    finder.seen(scene);
  }
}

for (let round = 0; round < ROUNDS; round++) look();
globalThis.gc();
const before = getHeapStatistics().used_heap_size;
for (let round = 0; round < ROUNDS; round++) look();
globalThis.console.log((getHeapStatistics().used_heap_size - before) / (ROUNDS * LOOKS));
