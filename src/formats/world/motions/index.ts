import type { z } from 'zod';
import type { Gait, Motion } from '../../../world/motion/itinerary.js';
import { byType } from '../world-fields.js';
import { circle } from './circle.js';
import { readGait } from './kind.js';
import { line } from './line.js';
import { twist } from './twist.js';
import { waypoints } from './waypoints.js';

const KINDS = [waypoints, line, circle, twist];

const [first, ...others] = KINDS.map(({ schema }) => schema);
export const motionSchema = byType(
  KINDS.map(({ type }) => type),
  [first, ...others],
);

/** @param usual For what the entry leaves out. */
export function readMotion(entry: z.output<typeof motionSchema>, usual: Gait): Motion {
  const [kind] = KINDS.filter(({ type }) => type === entry.type);
  return kind.motionOf(entry, readGait(entry, usual));
}
