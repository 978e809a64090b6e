import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { SECOND } from '../../src/core/time.js';
import { Timekeeper } from '../../src/runtime/clock.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

it('does a job with a tick, at its own rate', () => {
  const time = new Timekeeper();
  const [ticks, jobs] = [[], []];
  time.scheduler.every(SECOND / 50, 'motion', () => ticks.push(performance.now()));
  time.jobs.add(107, () => jobs.push(performance.now()));
  time.start();
  vi.advanceTimersByTime(10_750);
  expect(jobs).toHaveLength(100);
  expect(ticks).toEqual(expect.arrayContaining(jobs));
  time.stop();
});

it('does jobs while no tick comes, and keeps no timer once they have ended', () => {
  const { jobs } = new Timekeeper();
  const counts = [0, 0];
  const ends = [20, 1000].map((period, i) => jobs.add(period, () => counts[i]++));
  vi.advanceTimersByTime(3010);
  expect(counts).toEqual([150, 3]);
  for (const end of ends) end();
  expect(vi.getTimerCount()).toBe(0);
});
