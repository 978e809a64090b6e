// What a client publishes. Each of these throws an Error whose message is for that client.
import { TWIST, TWIST_STAMPED } from '../../ros/topics/twist-types.js';
import { blankHeader } from '../../runtime/blank-messages.js';
import type { MessageType, Twist } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';
import type { Publisher } from '../../runtime/transport.js';
import { type CommandOutput, CommandWatchdog } from '../command-watchdog.js';
import type { Schema } from './schemas.js';

/** Foxglove's Teleop panel may repeat its command as seldom as once a second. */
export const WATCHDOG_TIMING = { timeout: 1500, stopRepeats: [], linger: 250 };
/** For DDS to find a new publisher its subscribers. An older command is not worth sending. */
const MATCH_MS = 500;
const MATCH_POLL_MS = 10;
const ZERO = { x: 0, y: 0, z: 0 };
const STOP: Twist = { linear: ZERO, angular: ZERO };

type Command = Twist | { readonly header: object; readonly twist: Twist };

export interface OutletSupport {
  readonly context: NodeContext;
  readonly watchdog: CommandWatchdog<Outlet, VelocityOutput>;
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

/** Passes a client's commands on as they are. */
class VelocityOutput implements CommandOutput {
  readonly #context: NodeContext;
  readonly #type: string;
  readonly #publisher: Publisher<unknown>;
  #moves = false;
  #matching: NodeJS.Timeout | undefined;

  constructor(context: NodeContext, topic: string, type: string) {
    this.#context = context;
    this.#type = type;
    this.#publisher = openPublisher(context, topic, type);
  }

  send(command: Command, deadline = performance.now() + MATCH_MS): void {
    this.#moves = commandSpeeds(command).some((speed) => speed !== 0);
    clearTimeout(this.#matching);
    if (this.#publisher.wanted) this.#publisher.publish(command);
    else if (performance.now() < deadline)
      this.#matching = setTimeout(() => this.send(command, deadline), MATCH_POLL_MS);
  }

  stop(): void {
    clearTimeout(this.#matching);
    if (!this.#moves) return;
    const header = blankHeader('');
    this.#context.clock.stamp(header.stamp);
    this.#publisher.publish(this.#type === TWIST ? STOP : { header, twist: STOP });
  }

  close(): void {
    this.#publisher.close();
  }
}

function openVelocityOutlet(
  { context, watchdog }: OutletSupport,
  topic: string,
  schema: Schema,
): Outlet {
  checkType(context, topic, schema.type);
  const outlet: Outlet = {
    publish(data) {
      const command = schema.decode(data) as Command;
      if (!commandSpeeds(command).every(Number.isFinite))
        throw new Error('a speed is NaN or infinite.');
      watchdog
        .feed(outlet, outlet, () => new VelocityOutput(context, topic, schema.type))
        ?.send(command);
    },
    close: () => watchdog.stop(outlet),
  };
  return outlet;
}

export function openOutlet(support: OutletSupport, name: string, schema: Schema): Outlet {
  const { context } = support;
  const topic = context.resolve(name);
  if (schema.type === TWIST || schema.type === TWIST_STAMPED)
    return openVelocityOutlet(support, topic, schema);
  // At once, so that DDS has found its subscribers by the time of the one click that sends a goal.
  const publisher = openPublisher(context, topic, schema.type);
  return {
    publish: (data) => publisher.publish(schema.decode(data)),
    close: () => publisher.close(),
  };
}
