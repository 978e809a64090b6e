import { expect, it } from 'vitest';
import { PoseHistory } from '../../src/sensors/pose-history.js';

function add(history, sec, milliseconds, x, yaw = 0) {
  return history.add({ sec, nanosec: milliseconds * 1e6 }, { x, y: 0, yaw }, 0);
}

function stampOf(history, time) {
  const stamp = {};
  history.stamp(time, stamp);
  return [stamp.sec, stamp.nanosec / 1e6];
}

it('interpolates the short way round, across a second', () => {
  const history = new PoseHistory(1e8);
  add(history, 1_700_000_000, 990, 1, 3.1);
  add(history, 1_700_000_001, 10, 2, -3.1);
  expect(history.at(30e6)).toMatchObject({ x: 1.5, yaw: expect.closeTo(Math.PI, 9) });
  expect(stampOf(history, 30e6)).toEqual([1_700_000_001, 0]);
});

it('carries on when the stamps jump, and passes over repeats and NaN', () => {
  const history = new PoseHistory(1e8);
  expect([add(history, 50, 0, 1), add(history, 50, 0, 1), add(history, 50, 20, NaN)]).toEqual([
    true,
    false,
    false,
  ]);
  add(history, 3, 500, 2);
  expect(history.latest).toBe(40e6);
  expect(stampOf(history, history.latest)).toEqual([3, 500]);
});

it('keeps the span that was asked for as it wraps round', () => {
  const history = new PoseHistory(1e9);
  for (let tick = 1; tick <= 1000; tick++)
    add(history, Math.floor(tick / 50), 20 * (tick % 50), tick);
  expect(history.at(19.01e9).x).toBeCloseTo(950.5, 9);
});
