// Both ends of a Channel that crosses the local socket.
import type { Velocity } from '../../math/pose.js';
import type { Host } from '../../ros/host.js';
import type { Subscription } from '../../runtime/transport.js';
import type { Channel, Receiver, TopicSubscription } from '../channel.js';
import { NodeChannel, startClientNode } from '../node-channel.js';
import type { Methods, Peer } from './peer.js';

/** The simulation's end. Each peer that opens the channel gets a node, which goes when it does. */
export function channelMethods(peer: Peer, host: Host, namespace: string): Methods {
  let opened: Promise<Channel> | undefined;
  const open = async (): Promise<Channel> => {
    const channel = new NodeChannel(await startClientNode(host), namespace, true);
    void peer.closed.then(() => channel.close());
    return channel;
  };
  /** Each answer is preceded by the time. */
  const method =
    <Values extends unknown[]>(work: (channel: Channel, ...values: Values) => unknown) =>
    async (...values: Values): Promise<unknown> => {
      const channel = await (opened ??= open());
      const result = await work(channel, ...values);
      peer.tell('time', channel.time);
      return result;
    };
  const subscriptions = new Map<number, Subscription>();
  return {
    open: method(() => namespace),
    call: method((channel, ...values: Parameters<Channel['call']>) => channel.call(...values)),
    publish: method((channel, ...values: Parameters<Channel['publish']>) =>
      channel.publish(...values),
    ),
    drive: method((channel, ...values: Parameters<Channel['drive']>) => channel.drive(...values)),
    release: method((channel, topics?: string[]) => channel.release(topics)),
    subscribe: method(async (channel, id: number, topic: string, type?: string) => {
      const forward: Receiver = (message) => peer.tell('message', id, channel.time, message);
      const subscription = await channel.subscribe(topic, type, forward);
      subscriptions.set(id, subscription);
      return subscription.latched;
    }),
    unsubscribe: (id: number) => {
      subscriptions.get(id)?.close();
      subscriptions.delete(id);
    },
  };
}

/** The client's end. Its time is that of the last answer or message. */
export class SocketChannel implements Channel {
  readonly local = false;
  readonly ended: Promise<void>;
  namespace = '/';
  time = 0;
  readonly #peer: Peer;
  readonly #receivers = new Map<number, Receiver>();
  #subscribed = 0;

  private constructor(peer: Peer) {
    this.#peer = peer;
    this.ended = peer.closed;
    peer.methods = {
      time: (time: number) => (this.time = time),
      message: (id: number, time: number, message: unknown) => {
        this.time = time;
        this.#receivers.get(id)?.(message);
      },
    };
  }

  static async open(peer: Peer): Promise<SocketChannel> {
    const channel = new SocketChannel(peer);
    channel.namespace = await peer.ask('open');
    return channel;
  }

  call(name: string, type: string, request: unknown): Promise<unknown> {
    return this.#peer.ask('call', name, type, request);
  }

  async subscribe(
    topic: string,
    type: string | undefined,
    receive: Receiver,
  ): Promise<TopicSubscription> {
    const id = this.#subscribed++;
    const close = (): void => {
      if (this.#receivers.delete(id)) this.#peer.tell('unsubscribe', id);
    };
    this.#receivers.set(id, receive);
    const latched = await this.#peer
      .ask<boolean>('subscribe', id, topic, type)
      .catch((error: unknown) => {
        close();
        throw error;
      });
    return { close, latched };
  }

  publish(topic: string, type: string | undefined, message: unknown): Promise<void> {
    return this.#peer.ask('publish', topic, type, message);
  }

  drive(topics: readonly string[], twist: Readonly<Velocity>): Promise<boolean> {
    return this.#peer.ask('drive', topics, twist);
  }

  release(topics?: readonly string[]): Promise<void> {
    return this.#peer.ask('release', topics);
  }

  close(): Promise<void> {
    return this.#peer.close();
  }
}
