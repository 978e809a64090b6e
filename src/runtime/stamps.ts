import { SECOND } from './clock.js';
import type { Time } from './messages.js';

export function stampSeconds({ sec, nanosec }: Readonly<Time>): number {
  return sec + nanosec / SECOND;
}

export function stampNanoseconds({ sec, nanosec }: Readonly<Time>): bigint {
  return BigInt(sec) * BigInt(SECOND) + BigInt(nanosec);
}
