// How a subscription on ROS 2 hears each message once, and those of its own process without DDS.
import { connects, type Endpoint, type Qos, type Subscription } from '../../runtime/transport.js';
import type { Reader } from './dds-node.js';

/** The two ways to a topic. */
export interface RouteEnds {
  /** The topic's publishers in this process. */
  ownPublishers(): Endpoint[];
  /** All of its publishers on DDS, which has this process's too. */
  countPublishers(): number;
  openBus(): Subscription;
  /** Undefined if the type is not installed. */
  readonly openDds: ((muted: boolean) => Reader) | undefined;
}

/**
 * A subscription, which hears this process's publishers either on the bus or on DDS.
 *
 * On the bus it still has a DDS reader, so that the graph shows it. Publishers here send nothing for
 * that reader's sake, and it is muted while they send for somebody else's. Otherwise it listens,
 * since an outsider that finds it may send one message and leave.
 */
export class Route implements Endpoint, Subscription {
  readonly local = true;
  readonly node: string;
  readonly type: string;
  readonly qos: Qos;
  readonly #topic: TopicRoutes;
  readonly #ends: RouteEnds;
  #onDds = false;
  #bus: Subscription | undefined;
  #reader: Reader | undefined;
  /** Whether a publisher here has sent on DDS since the last update. */
  #echoed = false;

  constructor(
    { node, type, qos }: Pick<Route, 'node' | 'type' | 'qos'>,
    topic: TopicRoutes,
    ends: RouteEnds,
  ) {
    this.node = node;
    this.type = type;
    this.qos = qos;
    this.#topic = topic;
    this.#ends = ends;
  }

  get hasReader(): boolean {
    return this.#reader !== undefined;
  }

  /** Whether it has a reader that needs nothing from this process. */
  get isBystander(): boolean {
    return this.hasReader && !this.#onDds;
  }

  /** A latched reader would be handed this process's last message again. */
  get #listensAside(): boolean {
    return !this.qos.latched && this.qos.reach === undefined;
  }

  /** Follows the topic's publishers. */
  update(): void {
    const { openDds } = this.#ends;
    const own = this.#ends.ownPublishers();
    const onDds = openDds !== undefined && this.#needsDds(own);
    // A muted reader holds messages that the bus has delivered, and a new one gets what is latched.
    if (onDds ? this.#reader?.muted : this.#hasRival(own)) this.closeReader();
    if (onDds && !this.#reader) this.#topic.makeWayFor(this.type);
    this.#onDds = onDds;
    if (onDds) {
      this.#bus?.close();
      this.#bus = undefined;
    } else this.#bus ??= this.#ends.openBus();

    if (onDds) this.#reader ??= openDds?.(false);
    else if (this.#echoed || !this.#listensAside) this.#reader?.mute();
    else this.#reader?.unmute();
    this.#echoed = false;
  }

  /** Opens a reader that shows it in the graph, if it has none and may have one. */
  show(): void {
    if (this.#reader || this.#hasRival(this.#ends.ownPublishers())) return;
    this.#reader = this.#ends.openDds?.(!this.#listensAside);
  }

  /** Must come before a publisher in this process sends on DDS. */
  expectEcho(): void {
    if (this.#onDds) return;
    this.#echoed = true;
    this.#reader?.mute();
  }

  closeReader(): void {
    this.#reader?.close();
    this.#reader = undefined;
  }

  close(): void {
    if (!this.#topic.routes.delete(this)) return;
    this.#bus?.close();
    this.closeReader();
  }

  /** Fast DDS refuses a second type on a topic within one process. */
  #hasRival(own: readonly Endpoint[]): boolean {
    if (own.some(({ type }) => type !== this.type)) return true;
    if (this.#reader && !this.#onDds) return false;
    return [...this.#topic.routes].some((other) => other.type !== this.type && other.hasReader);
  }

  /** With an outsider among the publishers, only DDS has all of the messages. */
  #needsDds(own: readonly Endpoint[]): boolean {
    const { reach, yields } = this.qos;
    const takesPrecedence = (other: Route): boolean =>
      other.type !== this.type && (other.qos.yields ? other.#onDds : other.qos.reach !== 'process');
    if (yields && [...this.#topic.routes].some(takesPrecedence)) return false;
    if (reach) return reach === 'nearest' && own.length === 0;
    if (own.some(({ type }) => type !== this.type)) return false;
    return own.length === 0 || this.#ends.countPublishers() > own.length;
  }
}

/** The subscriptions of one process to one topic. */
export class TopicRoutes {
  readonly routes = new Set<Route>();

  update(): void {
    for (const route of this.routes) route.update();
  }

  /** Closes the readers that only stand in the graph, and would keep this type off DDS. */
  makeWayFor(type: string): void {
    for (const route of this.routes)
      if (route.isBystander && route.type !== type) route.closeReader();
  }

  /** How many of a publisher's DDS subscribers get its messages on the bus. */
  countBystanders(publisher: Endpoint): number {
    let count = 0;
    for (const route of this.routes) if (route.isBystander && connects(publisher, route)) count++;
    return count;
  }
}
