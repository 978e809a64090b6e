import { SECOND } from '../core/time.js';
import type { Time } from './messages.js';

export function stampSeconds({ sec, nanosec }: Readonly<Time>): number {
  return sec + nanosec / SECOND;
}

export function stampNanoseconds({ sec, nanosec }: Readonly<Time>): bigint {
  return BigInt(sec) * BigInt(SECOND) + BigInt(nanosec);
}

export function shiftStamp(stamp: Time, nanoseconds: number): void {
  const sum = stamp.nanosec + nanoseconds;
  const seconds = Math.floor(sum / SECOND);
  stamp.sec += seconds;
  stamp.nanosec = sum - seconds * SECOND;
}
