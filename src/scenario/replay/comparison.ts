import { inspect } from 'node:util';
import { SECOND } from '../../core/time.js';
import type { RecordedMessage } from '../../recording/bag-reader.js';
import type { Relocate } from './relocate.js';

const MAX_SHOWN = 120;

export interface Difference {
  /** Seconds since the run began. */
  readonly time: number;
  readonly topic: string;
  /** Null where only one side has a message. */
  readonly field: string | null;
  readonly recorded: string;
  readonly replayed: string;
}

type Mismatch = Pick<Difference, 'field' | 'recorded' | 'replayed'>;

function shown(value: unknown): string {
  return inspect(value, { maxStringLength: MAX_SHOWN, breakLength: Infinity, depth: 0 });
}

/** The first field in which two messages of one type differ. */
function firstMismatch(
  one: unknown,
  other: unknown,
  relocate: Relocate,
  field = '',
): Mismatch | undefined {
  if (!(one instanceof Object && other instanceof Object)) {
    if (Object.is(one, other) || (typeof one === 'string' && relocate(one) === other))
      return undefined;
    return { field, recorded: shown(one), replayed: shown(other) };
  }
  const isList = Array.isArray(one) || ArrayBuffer.isView(one);
  const [left, right] = [one, other] as Record<string, unknown>[];
  for (const key of isList ? ['length', ...Object.keys(one)] : Object.keys(one)) {
    const path = isList && key !== 'length' ? `${field}[${key}]` : `${field && `${field}.`}${key}`;
    const mismatch = firstMismatch(left[key], right[key], relocate, path);
    if (mismatch) return mismatch;
  }
  return undefined;
}

function lone(time: number, topic: string, side: 'recorded' | 'replayed'): Difference {
  const none = { recorded: 'no message', replayed: 'no message' };
  return { time: time / SECOND, topic, field: null, ...none, [side]: 'a message' };
}

/** Holds each topic's replayed messages against its recorded ones, in order. */
export class Comparison {
  /** How many were the same. */
  matched = 0;
  readonly #relocate: Relocate;
  readonly #byTopic = new Map<string, RecordedMessage[]>();
  /** In the order of time. */
  readonly #awaited = new Set<RecordedMessage>();

  constructor(relocate: Relocate) {
    this.#relocate = relocate;
  }

  expect(message: RecordedMessage): void {
    const queue = this.#byTopic.get(message.topic) ?? [];
    this.#byTopic.set(message.topic, queue);
    queue.push(message);
    this.#awaited.add(message);
  }

  /** @param mayBeCutOff Whether the recording ends in this instant. */
  check(time: number, topic: string, sent: unknown, mayBeCutOff: boolean): Difference | undefined {
    const queue = this.#byTopic.get(topic);
    const recorded = queue?.[0];
    if (recorded?.time !== time) return mayBeCutOff ? undefined : lone(time, topic, 'replayed');
    queue?.shift();
    this.#awaited.delete(recorded);
    const { codec, data } = recorded;
    const bytes = codec.encode(sent);
    // A NaN has many spellings, so bytes that differ may still say the same.
    const mismatch =
      !bytes.equals(data) && firstMismatch(codec.decode(data), codec.decode(bytes), this.#relocate);
    if (mismatch) return { time: time / SECOND, topic, ...mismatch };
    this.matched++;
    return undefined;
  }

  /** The first recorded message from before `time` that has not come. */
  missedBefore(time: number): Difference | undefined {
    const [oldest] = this.#awaited;
    return oldest && oldest.time < time ? lone(oldest.time, oldest.topic, 'recorded') : undefined;
  }
}
