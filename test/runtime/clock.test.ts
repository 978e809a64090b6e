import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { SECOND } from '../../src/core/time.js';
import { Timekeeper } from '../../src/runtime/clock.js';

const START_MS = 1_700_000_000_250;
let time;
let ticks;

beforeEach(() => {
  vi.useFakeTimers({ now: START_MS });
  time = new Timekeeper();
  ticks = [];
  time.scheduler.every(SECOND / 10, 'motion', () => {
    const stamp = {};
    time.stamp(stamp);
    ticks.push(stamp.sec * 1000 + stamp.nanosec / 1e6);
  });
});
afterEach(() => vi.useRealTimers());

function hear(seconds) {
  time.follow({ sec: Math.floor(seconds), nanosec: Math.round((seconds % 1) * SECOND) });
  vi.advanceTimersByTime(1);
}

it('stamps wall time, and follows the system clock when that is stepped', () => {
  time.start();
  vi.advanceTimersByTime(205);
  vi.setSystemTime(Date.now() - 3_600_000);
  vi.advanceTimersByTime(105);
  expect(ticks.map((ms) => ms - START_MS)).toEqual([100, 200, 300 - 3_600_000]);
});

it('drives simulated time from zero at the chosen speed', () => {
  time.drive(4);
  time.start();
  vi.advanceTimersByTime(105);
  expect(ticks).toEqual([100, 200, 300, 400]);
});

it('holds simulated time for unfinished work, and loses no tick to it', () => {
  time.drive(1);
  time.start();
  const release = time.hold();
  vi.advanceTimersByTime(5000);
  expect(ticks).toEqual([]);
  release();
  vi.advanceTimersByTime(205);
  expect(ticks).toEqual([100, 200]);
});

it('does not hold wall time', () => {
  time.start();
  time.hold();
  vi.advanceTimersByTime(205);
  expect(ticks).toHaveLength(2);
});

it('stands still until /clock comes, and then fills the gaps between its messages', () => {
  time.simulate();
  time.start();
  vi.advanceTimersByTime(1000);
  expect(ticks).toEqual([]);
  hear(500.25);
  hear(500.55);
  expect(ticks).toEqual([500_200, 500_300, 500_400, 500_500]);
});

it.each([3, 90_000])('jumps with /clock to %d s, and keeps ticking', (seconds) => {
  time.simulate();
  time.start();
  hear(500.2);
  hear(seconds);
  hear(seconds + 0.2);
  expect(ticks).toEqual([500_200, seconds * 1000 + 100, seconds * 1000 + 200]);
});

it('stands only once a pause has been reached, and no work holds it', async () => {
  time.drive(Infinity);
  time.start();
  const reached = time.pauseAt(SECOND / 10);
  expect([time.paused, time.standing]).toEqual([true, false]);
  await vi.advanceTimersByTimeAsync(10);
  await reached;
  expect(time.standing).toBe(true);
  time.hold();
  expect(time.standing).toBe(false);
});
