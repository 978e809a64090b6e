import { SECOND } from '../../runtime/clock.js';
import { DELIVERY_PERIOD, DelayLine, type Sink } from './delay-line.js';
import type { ActiveFaults } from '../../sim/faults/active-faults.js';

/** The seconds that a fault adds to a message of that instant: Infinity if it is lost. */
export type Holdup = (now: number) => number;

/** The way of one topic's messages. While it has no fault, it passes them straight on. */
class Lane<Message> implements Sink<Message> {
  holdups: readonly Holdup[] = [];
  /** Only while a fault acts, or messages are still on their way. */
  line: DelayLine | undefined;

  constructor(
    readonly topic: string,
    readonly sink: Sink<Message>,
    readonly clock: { readonly now: number },
  ) {}

  publish(message: Message): void {
    if (!this.line) return this.sink.publish(message);
    const { now } = this.clock;
    let wait = 0;
    for (const holdup of this.holdups) wait += holdup(now);
    if (wait < Infinity) this.line.send(this.sink, message, now + Math.round(wait * SECOND), now);
  }
}

/** Delays and loses the messages of one node's topics. */
export class Traffic {
  readonly #faults: ActiveFaults;
  readonly #lanes: Lane<unknown>[] = [];
  #stopTimer: (() => void) | undefined;

  constructor(faults: ActiveFaults) {
    this.#faults = faults;
    faults.watch((wasReset) => {
      for (const lane of this.#lanes) {
        if (wasReset) lane.line?.drop();
        this.#arm(lane);
      }
    });
  }

  get topics(): string[] {
    return this.#lanes.map(({ topic }) => topic);
  }

  /** What is published to the result reaches `sink`, unless a fault on the topic holds it up. */
  through<Message>(topic: string, sink: Sink<Message>): Sink<Message> {
    const lane = new Lane(topic, sink, this.#faults.context.clock);
    this.#lanes.push(lane);
    this.#arm(lane);
    return lane;
  }

  #arm(lane: Lane<unknown>): void {
    const faults = this.#faults;
    const { context } = faults;
    lane.holdups = faults.all
      .filter(({ fault }) => 'topic' in fault && namesTopic(context, fault.topic, lane.topic))
      .flatMap((one) => one.kind.holdup?.(one) ?? []);
    if (lane.holdups.length === 0) return;
    lane.line ??= new DelayLine();
    this.#stopTimer ??= context.clock.every(DELIVERY_PERIOD, 'control', () => this.#deliver());
  }

  #deliver(): void {
    let busy = false;
    for (const lane of this.#lanes) {
      lane.line?.deliver(lane.clock.now);
      if (lane.holdups.length === 0 && lane.line?.isEmpty) lane.line = undefined;
      busy ||= lane.line !== undefined;
    }
    if (busy) return;
    this.#stopTimer?.();
    this.#stopTimer = undefined;
  }
}

/** A topic may be named as its node does, with or without a first slash, or in full. */
export function namesTopic(
  context: { resolve(name: string): string },
  given: string,
  topic: string,
): boolean {
  const bare = (name: string): string => name.replace(/^\//, '');
  return bare(given) === bare(topic) || bare(given) === bare(context.resolve(topic));
}
