import { randomUUID } from 'node:crypto';
import { errorMessage } from '../../core/errors.js';
import type { Channels } from './channels.js';
import { Feed, type FeedSupport } from './feed.js';
import type { Outbox } from './outbox.js';
import { openOutlet, type Outlet, type OutletSupport } from './outlets.js';
import type { Schema } from './schemas.js';
import { type ClientMessage, timeFrame } from './wire.js';

/** @limit Cockpit: Topics that a Foxglove client publishes. */
const MAX_OUTLETS = 64;
/** Each carries its schema. */
const CHANNELS_A_MESSAGE = 200;
/** Foxglove offers ROS messages to publish only if it is told a distribution. Ours are Jazzy's. */
const BUS_DISTRO = 'jazzy';

type Advertisement = Extract<ClientMessage, { op: 'advertise' }>['channels'][number];

/** An outlet that was refused is tried again at each message, since the topic may have changed. */
interface Advertised extends Advertisement {
  outlet?: Outlet;
}

export interface SessionSupport extends FeedSupport, Omit<OutletSupport, 'context'> {
  readonly channels: Channels;
  readonly findSchema: (type: string) => Schema | undefined;
}

/** One Foxglove client. */
export class Session {
  readonly #outbox: Outbox;
  readonly #support: SessionSupport;
  readonly #advertised = new Set<number>();
  /** By the client's own ids. */
  readonly #feeds = new Map<number, Feed>();
  readonly #outlets = new Map<number, Advertised>();
  readonly #fedChannels = new Set<number>();
  #version = -1;
  #time = -1n;

  constructor(outbox: Outbox, support: SessionSupport) {
    const { parameters, graph } = support.context;
    this.#outbox = outbox;
    this.#support = support;
    outbox.say({
      op: 'serverInfo',
      name: 'rayrover',
      capabilities: parameters.use_sim_time ? ['clientPublish', 'time'] : ['clientPublish'],
      supportedEncodings: ['cdr'],
      metadata: { ROS_DISTRO: graph.distro ?? BUS_DISTRO },
      sessionId: randomUUID(),
    });
  }

  /** Tells the client what has changed since it last had room to hear it. */
  update(): void {
    if (this.#version !== this.#support.channels.version) this.#updateChannels();
    if (this.#support.context.parameters.use_sim_time && !this.#outbox.isFull) this.#updateTime();
  }

  take(message: ClientMessage | undefined): void {
    switch (message?.op) {
      case 'subscribe':
        return message.subscriptions.forEach(({ id, channelId }) => this.#subscribe(id, channelId));
      case 'unsubscribe':
        return message.subscriptionIds.forEach((id) => this.#unsubscribe(id));
      case 'advertise':
        return message.channels.forEach((channel) => this.#advertise(channel));
      case 'unadvertise':
        return message.channelIds.forEach((id) => this.#unadvertise(id));
      case 'publish':
        return this.#publish(message.channelId, message.data);
      default:
        this.#outbox.complain('A message was not understood. Only topics are served.');
    }
  }

  close(): void {
    for (const id of this.#outlets.keys()) this.#unadvertise(id);
    for (const id of this.#feeds.keys()) this.#unsubscribe(id);
  }

  #updateChannels(): void {
    const { byId, version } = this.#support.channels;
    for (const [id, feed] of this.#feeds) {
      if (byId.has(feed.channel.id)) feed.followOffer();
      else this.#unsubscribe(id);
    }
    if (this.#outbox.isFull) return;
    const gone = [...this.#advertised].filter((id) => !byId.has(id));
    for (const id of gone) this.#advertised.delete(id);
    if (gone.length > 0) this.#outbox.say({ op: 'unadvertise', channelIds: gone });

    const fresh = [...byId.values()].filter(({ id }) => !this.#advertised.has(id));
    const channels = fresh.slice(0, CHANNELS_A_MESSAGE).map(({ id, topic, schema }) => ({
      ...{ id, topic, encoding: 'cdr' },
      ...{ schemaName: schema.type, schema: schema.text, schemaEncoding: 'ros2msg' },
    }));
    for (const { id } of channels) this.#advertised.add(id);
    if (channels.length > 0) this.#outbox.say({ op: 'advertise', channels });
    if (channels.length === fresh.length) this.#version = version;
  }

  #updateTime(): void {
    const time = this.#support.now();
    if (time !== this.#time) this.#outbox.send(timeFrame(time));
    // When time goes back, as at a reset, Foxglove forgets all that it was sent.
    if (time < this.#time) for (const feed of this.#feeds.values()) feed.repeatIfLatched();
    this.#time = time;
  }

  #subscribe(id: number, channelId: number): void {
    const channel = this.#support.channels.byId.get(channelId);
    // It may have gone while the request was on its way.
    if (!channel) return;
    if (this.#feeds.has(id) || this.#fedChannels.has(channelId))
      return this.#outbox.complain(`Subscription ${id} to ${channel.topic} repeats another.`);
    this.#feeds.set(id, new Feed(id, channel, this.#outbox, this.#support));
    this.#fedChannels.add(channelId);
  }

  #unsubscribe(id: number): void {
    const feed = this.#feeds.get(id);
    if (!feed) return;
    feed.close();
    this.#feeds.delete(id);
    this.#fedChannels.delete(feed.channel.id);
  }

  #advertise(advertised: Advertised): void {
    this.#unadvertise(advertised.id);
    if (this.#outlets.size >= MAX_OUTLETS)
      return this.#outbox.complain(`A client may publish on at most ${MAX_OUTLETS} topics.`);
    this.#outlets.set(advertised.id, advertised);
    this.#publish(advertised.id);
  }

  #unadvertise(id: number): void {
    this.#outlets.get(id)?.outlet?.close();
    this.#outlets.delete(id);
  }

  /** With no data, it only opens the outlet. */
  #publish(id: number, data?: Uint8Array): void {
    const advertised = this.#outlets.get(id);
    if (!advertised) return this.#outbox.complain(`Channel ${id} was not advertised.`);
    try {
      advertised.outlet ??= this.#open(advertised);
      if (data) advertised.outlet.publish(data);
    } catch (error) {
      this.#outbox.complain(`Cannot publish on ${advertised.topic}: ${errorMessage(error)}`);
    }
  }

  #open({ topic, encoding, schemaName }: Advertisement): Outlet {
    if (encoding !== 'cdr') throw new Error(`the encoding must be cdr, and not ${encoding}.`);
    // Foxglove's own panels spell a type as ROS 1 does.
    const schema = this.#support.findSchema(schemaName.replace(/^(\w+)\/(\w+)$/, '$1/msg/$2'));
    if (!schema) throw new Error(`${schemaName} is not installed.`);
    return openOutlet(this.#support, topic, schema);
  }
}
