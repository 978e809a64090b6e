// What the kinds of expectation are made of.
import { z } from 'zod';
import { numeric } from '../../core/schema.js';
import { CONTROL_PERIOD } from '../../drive/wheel-pid.js';
import type { RunContext, ExpectationKind } from '../run/run-context.js';

/** Far more than rounding errs by, and far less than any limit that is worth setting. */
export const ROUNDING = 1e-6;

const SHARE = 'a share from 0 to 1, such as 0.2 for 20%';
export const shareSchema = numeric(z.number(SHARE).min(0, SHARE).max(1, SHARE));

export const topicName = z
  .string()
  .regex(/^\/?[A-Za-z_]\w*(\/[A-Za-z_]\w*)*$/, "a topic's name, such as scan or /tf");

export function defineExpectation<Settings>(
  schema: z.ZodType<Settings>,
  watch: ExpectationKind<Settings>['watch'],
): ExpectationKind<Settings> {
  return { schema, watch };
}

/** Runs a task on each tick, when all has moved. */
export function eachTick({ context }: RunContext, task: () => void): void {
  context.clock.every(CONTROL_PERIOD, 'report', task);
}

/** For `refine`: that a block has one or more of these keys. */
export function needsAnyKey(...keys: string[]): [(settings: object) => boolean, string] {
  return [
    (settings) => keys.some((key) => (settings as Record<string, unknown>)[key] !== undefined),
    `a block with ${keys.slice(0, -1).join(', ')} or ${keys[keys.length - 1]}`,
  ];
}

/** Makes one value for each key, so that expectations and the trace share their gauges. */
export function oncePer<Key extends object, Rest extends unknown[], Value>(
  make: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const made = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    if (!made.has(key)) made.set(key, make(key, ...rest));
    return made.get(key) as Value;
  };
}
