import { expect, it } from 'vitest';
import { OWN_MEMORY } from '../../src/core/memory.js';
import { Command } from '../../src/drive/command.js';

const speeds = ({ vx, vy, wz }) => [vx, vy, wz];

it('holds a command until its timeout, and ignores one that is not finite', () => {
  const command = new Command(0.2, OWN_MEMORY);
  expect(speeds(command.at(0))).toEqual([0, 0, 0]);
  expect(command.set({ vx: 0.2, vy: 0, wz: 1 }, 1e9)).toBe(true);
  expect(command.set({ vx: NaN, vy: 0, wz: 0 }, 1.1e9)).toBe(false);
  expect(command.set({ vx: 0, vy: 0, wz: Infinity }, 1.1e9)).toBe(false);
  expect(speeds(command.at(1.2e9))).toEqual([0.2, 0, 1]);
  expect(speeds(command.at(1.2e9 + 1))).toEqual([0, 0, 0]);
});

it('keeps the direction of a command that would overflow', () => {
  const command = new Command(0.2, OWN_MEMORY);
  command.set({ vx: 1e308, vy: 0, wz: -5e307 }, 0);
  expect(speeds(command.at(0))).toEqual([expect.closeTo(1e9, 3), 0, expect.closeTo(-5e8, 3)]);
});
