import { z } from 'zod';
import { type Gait, MAX_RATE, type Motion } from '../../../world/motion/itinerary.js';
import { block, flag, numeric } from '../../yaml/validate.js';

/** In m/s and in rad/s. */
const MIN_RATE = 0.001;
const rate = numeric(z.number().min(MIN_RATE).max(MAX_RATE)).optional();

/** Every kind of motion has these, and so has an obstacle, for the routes that it is sent. */
export const gaitKeys = {
  speed: rate.describe('In m/s.'),
  turn_rate: rate.describe('Of a turn on the spot, in rad/s.'),
  face_forward: flag.optional().describe('Whether it turns to face the way that it goes.'),
};

export const nextPoint = numeric(z.int().min(0))
  .default(0)
  .describe('The point that it heads for first, from 0. The way back counts on from the last.');

export type GaitEntry = z.output<z.ZodObject<typeof gaitKeys>>;

export function readGait(entry: GaitEntry, usual: Gait): Gait {
  const { speed = usual.speed, turn_rate: turnRate = usual.turnRate } = entry;
  return { speed, turnRate, faces: entry.face_forward ?? usual.faces };
}

export interface MotionKind {
  readonly type: string;
  readonly schema: z.ZodObject;
  /** @param entry Has passed the schema. */
  motionOf(entry: unknown, gait: Gait): Motion;
}

export function defineMotion<Keys extends z.ZodRawShape>(
  type: string,
  keys: Keys,
  motionOf: (entry: z.output<z.ZodObject<Keys>>, gait: Gait) => Motion,
): MotionKind {
  return { type, schema: block({ type: z.literal(type), ...keys, ...gaitKeys }), motionOf };
}
