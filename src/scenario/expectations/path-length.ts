import { z } from 'zod';
import { block, numeric } from '../../core/schema.js';
import { CONTROL_PERIOD } from '../../drive/wheel-pid.js';
import { Placement } from '../../world/footprint.js';
import { defineExpectation, eachTick, ROUNDING, needsAnyKey } from './kind.js';
import { Least } from './least.js';
import { isWithin, LIMITS_IN_ORDER, limitsText } from './limits.js';
import { Window, WINDOW_IN_ORDER, windowKeys } from './window.js';
import { inMetres, roundPose, pointText } from './wording.js';

/** Metres by which a step must exceed what the robot's speed explains, to count as being carried. */
const JUMP = 0.05;

const metres = numeric(z.number().min(0)).optional();
const schema = block({
  at_least: metres.describe('Metres that it must drive.'),
  at_most: metres.describe('Metres that it may drive.'),
  ...windowKeys,
})
  .refine(...needsAnyKey('at_least', 'at_most'))
  .refine(...LIMITS_IN_ORDER)
  .refine(...WINDOW_IN_ORDER)
  .describe(
    'The distance that the robot truly drives. Being teleported, or spinning its wheels against a wall, adds nothing.',
  );

export const pathLength = defineExpectation(schema, (settings, { name, truth }, run) => {
  const { at_most: most = Infinity } = settings;
  const window = new Window(settings, run);
  const last = Object.assign(new Placement(), { x: truth.x, y: truth.y });
  const overrun = new Least();
  let length = 0;
  const hasFailed = (): boolean => length > most + ROUNDING;
  eachTick(run, () => {
    const step = Math.sqrt((truth.x - last.x) ** 2 + (truth.y - last.y) ** 2);
    last.x = truth.x;
    last.y = truth.y;
    // A step belongs to the time before its tick.
    if (!window.isOpen || run.time <= window.from + ROUNDING) return;
    if (step <= Math.sqrt(truth.vx ** 2 + truth.vy ** 2) * CONTROL_PERIOD + JUMP) length += step;
    if (hasFailed()) overrun.offer(run.time, run.time, truth);
  });
  return window.judge(`${name} drives ${limitsText(settings, 'm')}`, hasFailed, () => ({
    passed: isWithin(settings, length),
    happened:
      `it drove ${inMetres(length)}` +
      (hasFailed() ? `, and passed the limit at ${pointText(overrun.pose)}` : ''),
    at: hasFailed() ? overrun.time : window.end,
    score: { name: 'path length', value: length, unit: 'm' },
    ...(hasFailed() && { place: roundPose(overrun.pose) }),
  }));
});
