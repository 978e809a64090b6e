import { z } from 'zod';
import { MAX_WAYPOINTS, REPEATS, waypointMotion } from '../../../world/motion/waypoints.js';
import { block } from '../../yaml/validate.js';
import { anglesFrom, coordinate, inRadians, seconds, word } from '../world-fields.js';
import { defineMotion, nextPoint } from './kind.js';

const PLACE = 'a list of [x, y] or [x, y, yaw]';
const place = z
  .array(coordinate, PLACE)
  .refine(({ length }) => length === 2 || length === 3, PLACE)
  .refine(anglesFrom(2), `a point with its yaw ${inRadians}`);
const waypoint = z.union(
  [place, block({ at: place, wait: seconds.optional() })],
  `${PLACE}, or { at: [x, y], wait: SECONDS }`,
);

export const waypoints = defineMotion(
  'waypoints',
  {
    points: z.array(waypoint).min(1).max(MAX_WAYPOINTS),
    wait: seconds.default(0).describe('At each point that gives no wait of its own.'),
    repeat: word(REPEATS).default('loop'),
    next: nextPoint,
  },
  ({ points, wait: usual, repeat, next }, gait) => {
    const stops = points.map((point) => {
      const { at, wait = usual } = Array.isArray(point) ? { at: point } : point;
      return { x: at[0], y: at[1], yaw: at.at(2), wait };
    });
    return waypointMotion(stops, repeat, gait, next);
  },
);
