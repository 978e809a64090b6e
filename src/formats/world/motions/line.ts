import { REPEATS, waypointMotion } from '../../../world/motion/waypoints.js';
import { point, seconds, word } from '../world-fields.js';
import { defineMotion, nextPoint } from './kind.js';

export const line = defineMotion(
  'line',
  {
    from: point,
    to: point,
    wait: seconds.default(0).describe('At each end.'),
    repeat: word(REPEATS).default('back_and_forth'),
    next: nextPoint,
  },
  ({ from, to, wait, repeat, next }, gait) =>
    waypointMotion(
      [from, to].map(([x, y]) => ({ x, y, wait })),
      repeat,
      gait,
      next,
    ),
);
