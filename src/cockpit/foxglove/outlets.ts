// What a client publishes. Each of these throws an Error whose message is for that client.
import { setTimeout as sleep } from 'node:timers/promises';
import { blankTime } from '../../runtime/blank-messages.js';
import type { MessageType, Twist } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';
import type { Publisher } from '../../runtime/transport.js';
import { TWIST, TWIST_STAMPED } from '../../ros/topics/twist-types.js';
import type { Schema } from './schemas.js';

/** Foxglove's Teleop panel may repeat its command as seldom as once a second. */
const IDLE_MS = 1500;
/** For DDS to deliver the stop before its publisher goes. */
const LINGER_MS = 250;
/** For DDS to find a new publisher its subscribers. An older command is not worth sending. */
const MATCH_MS = 500;
const MATCH_POLL_MS = 10;
const ZERO = { x: 0, y: 0, z: 0 };
const STOP: Twist = { linear: ZERO, angular: ZERO };

type Command = Twist | { readonly header: object; readonly twist: Twist };

export interface OutletSupport {
  readonly context: NodeContext;
  /** Publishers that are about to close. The node must wait for them. */
  readonly lingering: Set<Promise<unknown>>;
}

export interface Outlet {
  publish(data: Uint8Array): void;
  close(): void;
}

/** Its publishers decide a topic's type. With none, a subscriber must take ours. */
function checkType({ graph }: NodeContext, topic: string, type: string): void {
  const sent = graph.publishers(topic).map((one) => one.type);
  const taken = graph.subscribers(topic).map((one) => one.type);
  const isTaken = sent.length > 0 || taken.includes(type);
  const other = (isTaken ? sent : taken).find((one) => one !== type);
  if (other) throw new Error(`its type is ${other}, and not ${type}.`);
}

function openPublisher(context: NodeContext, topic: string, type: string): Publisher<unknown> {
  checkType(context, topic, type);
  return context.publisher(topic, type as MessageType);
}

function commandSpeeds(command: Command): number[] {
  const { linear, angular } = 'twist' in command ? command.twist : command;
  return [linear, angular].flatMap(({ x, y, z }) => [x, y, z]);
}

/** Has a publisher only while commands flow, so that it never decides the type for Nav2. */
class VelocityOutlet implements Outlet {
  readonly #context: NodeContext;
  readonly #lingering: OutletSupport['lingering'];
  readonly #topic: string;
  readonly #schema: Schema;
  #publisher: Publisher<unknown> | undefined;
  #moves = false;
  #idle: NodeJS.Timeout | undefined;
  #matching: NodeJS.Timeout | undefined;

  constructor({ context, lingering }: OutletSupport, topic: string, schema: Schema) {
    checkType(context, topic, schema.type);
    this.#context = context;
    this.#lingering = lingering;
    this.#topic = topic;
    this.#schema = schema;
  }

  publish(data: Uint8Array): void {
    const command = this.#schema.decode(data) as Command;
    const speeds = commandSpeeds(command);
    if (!speeds.every(Number.isFinite)) throw new Error('a speed is NaN or infinite.');
    if (this.#context.clock.stalled) return this.close();
    const publisher = (this.#publisher ??= openPublisher(
      this.#context,
      this.#topic,
      this.#schema.type,
    ));
    this.#moves = speeds.some((speed) => speed !== 0);
    this.#cancelTimers();
    this.#idle = setTimeout(() => this.close(), IDLE_MS);
    const deadline = performance.now() + MATCH_MS;
    const send = (): void => {
      if (publisher.wanted) publisher.publish(command);
      else if (performance.now() < deadline) this.#matching = setTimeout(send, MATCH_POLL_MS);
    };
    send();
  }

  /** The next command opens it again. */
  close(): void {
    const publisher = this.#publisher;
    this.#publisher = undefined;
    this.#cancelTimers();
    if (!publisher) return;
    if (this.#moves) publisher.publish(this.#stop());
    const closed: Promise<unknown> = sleep(LINGER_MS)
      .then(() => publisher.close())
      .catch((error: unknown) => this.#context.exit(error))
      .finally(() => this.#lingering.delete(closed));
    this.#lingering.add(closed);
  }

  #stop(): Command {
    if (this.#schema.type === TWIST) return STOP;
    const stamp = blankTime();
    this.#context.clock.stamp(stamp);
    return { header: { stamp, frame_id: '' }, twist: STOP };
  }

  #cancelTimers(): void {
    clearTimeout(this.#idle);
    clearTimeout(this.#matching);
  }
}

export function openOutlet(support: OutletSupport, name: string, schema: Schema): Outlet {
  const { context } = support;
  const topic = context.resolve(name);
  if (schema.type === TWIST || schema.type === TWIST_STAMPED)
    return new VelocityOutlet(support, topic, schema);
  // At once, so that DDS has found its subscribers by the time of the one click that sends a goal.
  const publisher = openPublisher(context, topic, schema.type);
  return {
    publish: (data) => publisher.publish(schema.decode(data)),
    close: () => publisher.close(),
  };
}
