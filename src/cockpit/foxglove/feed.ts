import { errorMessage } from '../../core/errors.js';
import type { MessageType } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';
import type { Subscription } from '../../runtime/transport.js';
import { TokenBucket } from '../server/token-bucket.js';
import type { Channel, Offer } from './channels.js';
import type { Outbox } from './outbox.js';
import { dataFrame } from './wire.js';

/**
 * Of one topic, so that a point cloud leaves room on a slow link for the rest.
 * @limit Cockpit: Unsent bytes of a topic, after which a Foxglove client loses messages.
 */
const MAX_UNSENT_BYTES = 256 * 1024;
/** A latched message will not come again, so it joins a queue of up to this length. */
const LATCHED_QUEUE_BYTES = 16 * 2 ** 20;
/** @limit Cockpit: Messages to Foxglove from each publisher in a wall second, on simulated time. */
const MAX_MESSAGES_A_SECOND = 400;
const BURST_SECONDS = 0.1;
/** Leaving and joining DDS is dear, so a topic there is left only after dropping for this long. */
const REMOTE_PATIENCE_MS = 2000;
/** For each publisher. DDS keeps one queue for them all. */
const DEPTH = 10;

/** What all feeds share. */
export interface FeedSupport {
  readonly context: NodeContext<{ readonly use_sim_time: boolean }>;
  /** Wall milliseconds. */
  readonly work: TokenBucket;
  /** The feeds that wait to subscribe, in the order of their turns. */
  readonly waiting: Set<Feed>;
  /** ROS time, in nanoseconds. */
  now(): bigint;
}

/**
 * One topic on its way to one client. While its messages would be dropped it does not subscribe,
 * so they are not even computed. Subscribing again brings a latched topic's latest.
 */
export class Feed {
  unsent = 0;
  readonly #id: number;
  readonly #outbox: Outbox;
  readonly #support: FeedSupport;
  #offer: Offer;
  #messages: TokenBucket | undefined;
  #subscription: Subscription | undefined;
  #droppingSince: number | undefined;

  constructor(
    id: number,
    readonly channel: Channel,
    outbox: Outbox,
    support: FeedSupport,
  ) {
    this.#id = id;
    this.#outbox = outbox;
    this.#support = support;
    this.#offer = channel.offer;
    this.#limitRate();
    support.waiting.add(this);
  }

  /** Subscribes, if there is room for a message. */
  resume(): void {
    if (this.#outbox.isFull || !this.#hasRoom()) return;
    const { topic, schema } = this.channel;
    const { reliable, latched, publishers } = this.#offer;
    const qos = { reliable, latched, depth: DEPTH * publishers, yields: true };
    this.#support.waiting.delete(this);
    this.#droppingSince = undefined;
    try {
      const type = schema.type as MessageType;
      this.#subscription = this.#support.context.subscribe(topic, type, this.#receive, qos);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Keeps the subscription one that every publisher serves. */
  followOffer(): void {
    const [was, offer] = [this.#offer, this.channel.offer];
    if (offer === was) return;
    this.#offer = offer;
    this.#limitRate();
    const outgrown = offer.latched && offer.publishers > was.publishers;
    if (outgrown || offer.reliable !== was.reliable || offer.latched !== was.latched) this.#wait();
  }

  repeatIfLatched(): void {
    if (this.#offer.latched) this.#wait();
  }

  close(): void {
    this.#subscription?.close();
    this.#subscription = undefined;
    this.#support.waiting.delete(this);
  }

  #limitRate(): void {
    const rate = MAX_MESSAGES_A_SECOND * this.#offer.publishers;
    if (this.#support.context.parameters.use_sim_time)
      this.#messages = new TokenBucket(rate, rate * BURST_SECONDS);
  }

  #wait(): void {
    this.close();
    this.#support.waiting.add(this);
  }

  #hasRoom(): boolean {
    if (this.#messages?.isSpent) return false;
    if (this.#offer.latched) return this.#outbox.unsent <= LATCHED_QUEUE_BYTES;
    return this.unsent <= MAX_UNSENT_BYTES && !this.#outbox.isFull && !this.#support.work.isSpent;
  }

  #fail(error: unknown): void {
    this.close();
    this.#outbox.complain(`${this.channel.topic} cannot be sent: ${errorMessage(error)}`);
  }

  readonly #receive = (message: unknown): void => {
    const started = performance.now();
    if (!this.#hasRoom()) {
      const { latched, local } = this.#offer;
      this.#droppingSince ??= started;
      if (latched || local || started - this.#droppingSince > REMOTE_PATIENCE_MS) this.#wait();
      return;
    }
    this.#droppingSince = undefined;
    try {
      const data = this.channel.schema.encode(message);
      this.#outbox.send(dataFrame(this.#id, this.#support.now(), data), this);
    } catch (error) {
      this.#fail(error);
    }
    this.#messages?.spend(1);
    this.#support.work.spend(performance.now() - started);
  };
}
