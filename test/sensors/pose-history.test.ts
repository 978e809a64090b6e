import { expect, it } from 'vitest';
import { StampTimeline } from '../../src/ros/topics/stamp-timeline.js';
import { PoseHistory } from '../../src/sensors/pose-history.js';

const MS = 1e6;
const pose = (time, x, yaw = 0) =>
  Float64Array.of(time, x, 0, 0, 0, 0, Math.sin(yaw / 2), Math.cos(yaw / 2));

function at(history, time) {
  const out = pose(time, 0);
  history.locate(out);
  return { x: out[1], yaw: 2 * Math.atan2(out[6], out[7]) };
}

it('turns the short way round, at a steady rate', () => {
  const history = new PoseHistory(100 * MS);
  history.add(pose(20 * MS, 1, 2.5));
  history.add(pose(220 * MS, 2, -2.5));
  const turn = 2 * Math.PI - 5;
  expect(at(history, 70 * MS)).toEqual({ x: 1.25, yaw: expect.closeTo(2.5 + turn / 4, 12) });
});

it.each([5, 50, 500])('keeps the span that was asked for, at %i Hz', (rate) => {
  const history = new PoseHistory(1000 * MS);
  for (let tick = 1; tick <= 20 * rate; tick++)
    history.add(pose((tick * 1000 * MS) / rate, tick / rate));
  for (const seconds of [19.01, 19.5, 19.999])
    expect(at(history, seconds * 1e9).x).toBeCloseTo(seconds, 9);
});

it('smears nothing along a teleport', () => {
  const history = new PoseHistory(100 * MS);
  history.add(pose(20 * MS, 1));
  history.add(pose(40 * MS, 2));
  history.jump(pose(0, 9));
  history.add(pose(60 * MS, 10));
  expect([20, 40, 50].map((time) => at(history, time * MS).x)).toEqual([9, 9, 9.5]);
});

it("follows another node's stamps across a second, and carries on when they jump", () => {
  const timeline = new StampTimeline();
  const stampAt = (time) => {
    const stamp = { sec: 0, nanosec: 0 };
    timeline.stamp(time, stamp);
    return stamp;
  };
  expect(timeline.time({ sec: 1_700_000_000, nanosec: 990 * MS }, 0)).toBe(20 * MS);
  expect(timeline.time({ sec: 1_700_000_001, nanosec: 10 * MS }, 20 * MS)).toBe(40 * MS);
  expect(stampAt(30 * MS)).toEqual({ sec: 1_700_000_001, nanosec: 0 });
  expect(timeline.time({ sec: 3, nanosec: 500 * MS }, 40 * MS)).toBe(60 * MS);
  expect(stampAt(60 * MS)).toEqual({ sec: 3, nanosec: 500 * MS });
});
