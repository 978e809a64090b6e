import { z } from 'zod';
import type { PageMessage } from '../protocol.js';

/** In m/s and rad/s. No page asks for more, so more is a mistake that could do harm. */
const [MAX_SPEED, MAX_TURN] = [5, 10];

const name = z.string().max(255);
const within = (most: number): z.ZodNumber => z.number().min(-most).max(most);
const pose = z.object({ x: within(1e7), y: within(1e7), yaw: within(1e7) });
const id = z.number();

const schema: z.ZodType<PageMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ack') }),
  z.object({ type: z.literal('watch'), robot: name.optional(), in3d: z.boolean() }),
  z.object({
    type: z.literal('drive'),
    robot: name,
    vx: within(MAX_SPEED),
    vy: within(MAX_SPEED),
    wz: within(MAX_TURN),
  }),
  z.object({ type: z.enum(['play', 'pause', 'step', 'reset']), id }),
  z.object({ type: z.literal('speed'), id, speed: name }),
  z.object({ type: z.literal('move'), id, name, pose }),
  z.object({ type: z.literal('spawn'), id, uri: name, pose }),
  z.object({ type: z.literal('delete'), id, name }),
  z.object({ type: z.literal('save'), id }),
  z.object({ type: z.literal('fault'), id, robot: name, kind: name, fields: z.record(name, name) }),
  z.object({ type: z.literal('goal'), id, robot: name, pose }),
  z.object({ type: z.literal('cancel_goal'), id, robot: name }),
  z.object({ type: z.literal('align'), id, robot: name }),
]);

/** Undefined for what no page of ours sends. */
export function parsePageMessage(text: string): PageMessage | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
