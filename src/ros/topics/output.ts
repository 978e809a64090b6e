import type { MessageType, MessageTypes, Time } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';
import type { Graph, Qos } from '../../runtime/transport.js';
import type { Simulator } from '../../sim/simulator.js';
import type { BoardLink } from './board-link.js';
import type { Traffic } from './traffic.js';

/** Publishes one topic as the state stands, if anybody listens. */
export interface Output {
  (): void;
  /** Given if it does nothing while this is unwanted. */
  readonly publisher?: { readonly wanted: boolean };
}

/** Where messages go. */
export interface Outlet {
  readonly context: NodeContext;
  readonly sim: Simulator;
  /** The tick's time, which all its messages share. */
  readonly stamp: Time;
  /** What delays and drops them on the way, if anything does. */
  readonly link?: BoardLink;
  /** Lets faults act on them. The truth has none. */
  readonly traffic?: Traffic;
  /** The name by which they are switched off. */
  readonly sensor?: string;
}

interface Channel<Type> {
  readonly topic: string;
  readonly type: Type;
  readonly qos?: Qos;
  /** What one message takes of the link's budget. */
  readonly bytes?: number;
}

/** @param fill Refills the message. It may return false to send nothing. */
export function output<Type extends MessageType>(
  { context, sim, link, traffic, sensor }: Outlet,
  { topic, type, qos, bytes = 0 }: Channel<Type>,
  message: MessageTypes[Type],
  fill: (message: MessageTypes[Type]) => unknown,
): Output {
  const publisher = context.publisher(topic, type, qos);
  const direct = traffic?.through(topic, publisher, false, sensor) ?? publisher;
  const send = (sink = direct): void => {
    if (publisher.wanted && fill(message) !== false) sink.publish(message);
  };
  if (!link) return Object.assign(send, { publisher });
  const linked = link.through(direct);
  return () => {
    if (sim.showing) send();
    // Charged even if nobody listens, so that one topic's readers cannot change another's rate.
    else if (link.affords(bytes)) send(linked);
  };
}

export function runAll(outputs: readonly Output[]): void {
  for (let i = 0; i < outputs.length; i++) outputs[i]();
}

/** Outputs that run together. To ask each of a fleet's topics whether it is read costs more than its physics. */
export class Outputs {
  #read: readonly Output[];
  #revision: number | undefined;

  constructor(
    readonly graph: Graph,
    readonly all: readonly Output[],
  ) {
    this.#read = all;
  }

  run(): void {
    if (this.#revision !== this.graph.revision) {
      this.#revision = this.graph.revision;
      this.#read = this.all.filter(({ publisher }) => publisher?.wanted ?? true);
    }
    runAll(this.#read);
  }
}
