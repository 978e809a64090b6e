import type { MessageType, MessageTypes, Time } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import type { Qos } from '../../src/runtime/transport.js';
import type { Traffic } from '../../src/ros/topics/traffic.js';
import type { BoardLink } from './board-link.js';

/** Publishes one topic for the tick that has just run, if anybody listens. */
export type Output = () => void;

/** Where messages go. */
export interface Outlet {
  readonly context: NodeContext;
  /** The tick's time, which all its messages share. */
  readonly stamp: Time;
  /** What delays and drops them on the way, if anything does. */
  readonly link?: BoardLink;
  /** Lets faults act on them. The truth has none. */
  readonly traffic?: Traffic;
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
  { context, link, traffic }: Outlet,
  { topic, type, qos, bytes = 0 }: Channel<Type>,
  message: MessageTypes[Type],
  fill: (message: MessageTypes[Type]) => unknown,
): Output {
  const publisher = context.publisher(topic, type, qos);
  const sink = traffic?.through(topic, publisher) ?? publisher;
  return () => {
    // Charged even if nobody listens, so that one topic's readers cannot change another's rate.
    if (link && !link.affords(bytes)) return;
    if (!publisher.wanted || fill(message) === false) return;
    if (link) link.send(sink, message);
    else sink.publish(message);
  };
}

export function runAll(outputs: readonly Output[]): void {
  for (let i = 0; i < outputs.length; i++) outputs[i]();
}
