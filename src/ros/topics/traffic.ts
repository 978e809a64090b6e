import { SECOND } from '../../core/time.js';
import type { NodeContext } from '../../runtime/node.js';
import { seedFault } from '../../sim/faults/active-faults.js';
import { faultKind } from '../../sim/faults/fault.js';
import type { Holdup } from '../../sim/faults/kind.js';
import type { Simulator } from '../../sim/simulator.js';
import type { StateBlock } from '../../sim/state.js';
import { DelayLine, DELIVERY_PERIOD, type Sink } from './delay-line.js';
import type { Simulated } from './join.js';

/** The way of one topic's messages. While it has no fault, it passes them straight on. */
class Lane<Message> implements Sink<Message> {
  holdups: readonly Holdup[] = [];
  /** Only while a fault acts, or messages are still on their way. */
  line: DelayLine<Message> | undefined;

  constructor(
    readonly topic: string,
    readonly sink: Sink<Message>,
    readonly block: StateBlock,
    readonly sim: Simulator,
    readonly sensor: string | undefined,
    readonly isCommand: boolean,
  ) {}

  publish(message: Message): void {
    if (!this.line) return this.sink.publish(message);
    // Nothing that is only shown may join the queue. A command is never one.
    if (this.sim.showing && !this.isCommand) return;
    const { age } = this.block;
    let wait = 0;
    for (const holdup of this.holdups) wait += holdup(age);
    if (wait < Infinity) this.line.send(message, age + Math.round(wait * SECOND), age);
  }
}

/** Delays and loses the messages of one node's topics, as its robot's faults ask. */
export class Traffic {
  readonly #context: NodeContext;
  readonly #simulated: Simulated;
  readonly #block: StateBlock;
  readonly #lanes: Lane<unknown>[] = [];
  #stopTimer: (() => void) | undefined;

  constructor(context: NodeContext, simulated: Simulated, block: StateBlock) {
    this.#context = context;
    this.#simulated = simulated;
    this.#block = block;
    const lanes = this.#lanes;
    context.onStop(simulated.robot.faults.watch(() => lanes.forEach((lane) => this.#arm(lane))));
    block.keep({
      save: () => lanes.map(({ line }) => (line?.isEmpty ? undefined : line?.save())),
      restore: (saved) =>
        lanes.forEach((lane, i) => {
          lane.line = undefined;
          if (saved[i]) this.#open(lane).restore(saved[i]);
          this.#arm(lane);
        }),
    });
  }

  get topics(): string[] {
    return this.#lanes.map(({ topic }) => topic);
  }

  get sensors(): string[] {
    return [...new Set(this.#lanes.flatMap(({ sensor }) => sensor ?? []))];
  }

  /** What is published to the result reaches `sink`, unless a fault on the topic holds it up, or its sensor is off. */
  through<Message>(
    topic: string,
    sink: Sink<Message>,
    isCommand = false,
    sensor?: string,
  ): Sink<Message> {
    const lane = new Lane<unknown>(
      topic,
      sink,
      this.#block,
      this.#simulated.sim,
      sensor,
      isCommand,
    );
    this.#lanes.push(lane);
    this.#arm(lane);
    return lane;
  }

  #arm(lane: Lane<unknown>): void {
    const context = this.#context;
    lane.holdups = this.#simulated.robot.faults.all
      .filter(({ fault }) =>
        fault.type === 'sensor_off'
          ? fault.sensor === lane.sensor
          : 'topic' in fault && namesTopic(context, fault.topic, lane.topic),
      )
      .flatMap(
        (entry) =>
          faultKind(entry.fault).holdup?.(seedFault(entry, context.name, this.#block.seed)) ?? [],
      );
    if (lane.holdups.length > 0) this.#open(lane);
    else if (lane.line?.isEmpty) lane.line = undefined;
  }

  #open(lane: Lane<unknown>): DelayLine<unknown> {
    this.#stopTimer ??= this.#context.clock.every(DELIVERY_PERIOD, 'control', () =>
      this.#deliver(),
    );
    return (lane.line ??= new DelayLine(lane.sink));
  }

  #deliver(): void {
    let busy = false;
    for (const lane of this.#lanes) {
      lane.line?.deliver(this.#block.age);
      if (lane.holdups.length === 0 && lane.line?.isEmpty) lane.line = undefined;
      busy ||= lane.line !== undefined;
    }
    if (busy) return;
    this.#stopTimer?.();
    this.#stopTimer = undefined;
  }
}

/** A topic may be named as its node does, with or without a first slash, or in full. */
export function namesTopic(context: NodeContext, given: string, topic: string): boolean {
  const bare = (name: string): string => name.replace(/^\//, '');
  return bare(given) === bare(topic) || bare(given) === bare(context.resolve(topic));
}
