import { Planner } from '../../../world/motion/planner.js';
import { flag } from '../../yaml/validate.js';
import { point, size, word } from '../world-fields.js';
import { defineMotion } from './kind.js';

/** Metres. */
const MIN_RADIUS = 0.01;

export const circle = defineMotion(
  'circle',
  {
    center: point,
    radius: size.refine((radius) => radius >= MIN_RADIUS, `at least ${MIN_RADIUS}`),
    clockwise: flag.default(false),
    repeat: word(['loop', 'once']).default('loop'),
  },
  ({ center: [x, y], radius, clockwise, repeat }, gait) => {
    const turn = clockwise ? -2 * Math.PI : 2 * Math.PI;
    return {
      gait,
      start: { x: x + radius, y, yaw: gait.faces ? turn / 4 : 0 },
      plan(from) {
        const planner = new Planner(from, gait);
        const nearest = Math.atan2(from.y - y, from.x - x);
        const lap = (): void => planner.goRound(x, y, turn);
        planner.goTo(x + radius * Math.cos(nearest), y + radius * Math.sin(nearest));
        if (repeat === 'loop') return planner.repeat(lap);
        lap();
        return planner.finish();
      },
    };
  },
);
