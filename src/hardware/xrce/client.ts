// An XRCE client that connects, watches and gives up as linorobot2's firmware does. It does no I/O,
// and times are in seconds.
import { type EndpointQos, type Entity, objectId } from './entities.js';
import {
  decodeMessage,
  encodeControl,
  NO_SESSION,
  OBJECTS,
  STATUS,
  STREAMS,
  type Submessage,
  UNLIMITED_SAMPLES,
  unixTime,
} from './messages.js';
import { type RosTopic, toDdsTopic } from './names.js';
import { Session } from './session.js';

const SESSION = 0x81;
const MTU = 1020;
const FIRST_REQUEST = 10;
const PING = { type: 'get-info', request: FIRST_REQUEST, object: OBJECTS.agent } as const;
const WAITING_PING_PERIOD = 0.5;
const PINGS = { serial: { period: 0.2, lostAfter: 1 }, udp: { period: 1, lostAfter: 5 } };
const SESSION_TRIES = 10;
/** For each answer while it connects. */
const PATIENCE = 1;

export interface ClientTopic extends RosTopic {
  readonly qos: EndpointQos;
}

export interface ClientOptions {
  readonly transport: keyof typeof PINGS;
  /** `name`, or `/namespace/name`. */
  readonly node: string;
  readonly domain: number;
  readonly publications: readonly ClientTopic[];
  readonly subscriptions: readonly ClientTopic[];
  /** A key for each session: 32 bits, and not 0. */
  readonly newKey: () => number;
  readonly send: (message: Uint8Array) => void;
  readonly onSample: (subscription: number, sample: Uint8Array) => void;
}

/** After `failed`, the firmware tries no more until it reboots. */
export type ClientState = 'waiting' | 'opening' | 'creating' | 'connected' | 'failed';

const streamFor = ({ reliable }: EndpointQos): number =>
  reliable ? STREAMS.reliable : STREAMS.bestEffort;

/** In the order in which rmw_microxrcedds creates them. */
function listEntities(options: ClientOptions): [object: number, Entity][] {
  const { node, domain, publications, subscriptions } = options;
  const participant = objectId('participant', 0);
  const endpoints = (
    topics: readonly ClientTopic[],
    group: 'publisher' | 'subscriber',
    kind: 'writer' | 'reader',
    firstTopic: number,
  ): [number, Entity][] =>
    topics.flatMap((one, i): [number, Entity][] => {
      const [topic, parent] = [objectId('topic', firstTopic + i), objectId(group, i)];
      return [
        [topic, { kind: 'topic', parent: participant, ...toDdsTopic(one) }],
        [parent, { kind: group, parent: participant }],
        [objectId(kind, i), { kind, parent, topic, qos: one.qos }],
      ];
    });
  return [
    [participant, { kind: 'participant', name: node, domain }],
    ...endpoints(publications, 'publisher', 'writer', 0),
    ...endpoints(subscriptions, 'subscriber', 'reader', publications.length),
  ];
}

export class XrceClient {
  state: ClientState = 'waiting';
  /** The agent's clock less this one's, once a time sync has been answered. */
  clockOffset: number | undefined;

  readonly #options: ClientOptions;
  readonly #entities: readonly [object: number, Entity][];
  #session: Session | undefined;
  #key = 0;
  #request = FIRST_REQUEST;
  /** Tries at a session, and then entities created. */
  #progress = 0;
  #now = 0;
  #due = -Infinity;
  #syncDue = 0;
  /** When the first of the pings that have failed since the last good one was sent. */
  #unansweredSince: number | undefined;

  constructor(options: ClientOptions) {
    this.#options = options;
    this.#entities = listEntities(options);
  }

  /** Call it some 50 times a second. */
  tick(now: number): void {
    this.#now = now;
    this.#session?.tick(now);
    if (this.state === 'connected') this.#watchAgent();
    if (now < this.#due) return;
    if (this.state === 'waiting') {
      this.#due = now + WAITING_PING_PERIOD;
      this.#options.send(encodeControl(NO_SESSION, PING));
    } else if (this.state === 'opening' && this.#progress < SESSION_TRIES) this.#askForSession();
    else if (this.state !== 'connected') this.#leave('failed');
  }

  /** It may keep the bytes. */
  receive(bytes: Uint8Array, now: number): void {
    this.#now = now;
    const message = decodeMessage(bytes);
    if (!message) return;
    const ready =
      this.#session && message.session === SESSION
        ? this.#session.receive(message, now).map(([submessage]) => submessage)
        : message.submessages.filter(() => !this.#session);
    for (const submessage of ready) this.#take(submessage);
  }

  /** Returns false if the sample is lost: with no session, or behind unacknowledged ones. */
  publish(publication: number, sample: Uint8Array): boolean {
    const stream = streamFor(this.#options.publications[publication].qos);
    if (this.state !== 'connected' || !this.#session?.isClear(stream)) return false;
    const object = objectId('writer', publication);
    return this.#session.send(stream, { type: 'write', ...this.#ask(object), sample });
  }

  /** Deletes the entities and the session, and awaits no answer. */
  close(): void {
    for (const [object] of this.state === 'connected' ? this.#entities.toReversed() : []) {
      this.#session?.send(STREAMS.bestEffort, { type: 'delete', ...this.#ask(object) });
    }
    this.#session?.send(STREAMS.control, { type: 'delete', request: 2, object: OBJECTS.client });
    this.#leave('waiting');
  }

  #leave(state: ClientState): void {
    this.state = state;
    this.#session = undefined;
    this.#due = this.#now + WAITING_PING_PERIOD;
  }

  #ask(object: number): { request: number; object: number } {
    this.#request = this.#request === 0xffff ? FIRST_REQUEST : this.#request + 1;
    return { request: this.#request, object };
  }

  #take(submessage: Submessage): void {
    const { state } = this;
    if (submessage.type === 'info' && state === 'waiting') {
      this.state = 'opening';
      this.#key = this.#options.newKey();
      this.#progress = 0;
      this.#askForSession();
    } else if (submessage.type === 'status-agent' && state === 'opening') {
      if (submessage.status !== STATUS.ok) return this.#leave('failed');
      this.state = 'creating';
      this.#session = new Session(
        { session: SESSION, key: this.#key, mtu: MTU },
        this.#options.send,
      );
      this.#session.tick(this.#now);
      this.#request = FIRST_REQUEST - 1;
      this.#progress = 0;
      this.#createNext();
    } else if (submessage.type === 'status' && state === 'creating') {
      if (submessage.request !== this.#request) return;
      if (submessage.status > STATUS.matched) return this.#leave('failed');
      this.#progress++;
      this.#createNext();
    } else if (state === 'connected') this.#takeInSession(submessage);
  }

  #takeInSession(submessage: Submessage): void {
    if (submessage.type === 'info' && submessage.hasSession) this.#unansweredSince = undefined;
    else if (submessage.type === 'data') {
      const index = submessage.object >> 4;
      if (index < this.#options.subscriptions.length)
        this.#options.onSample(index, submessage.sample);
    } else if (submessage.type === 'timestamp-reply') {
      const { transmit, receive, originate } = submessage;
      const [sent, received, asked] = [transmit, receive, originate].map(([s, ns]) => s + ns / 1e9);
      this.clockOffset = (received - asked + (sent - Date.now() / 1000)) / 2;
    }
  }

  #askForSession(): void {
    this.#progress++;
    this.#due = this.#now + PATIENCE;
    const request = { type: 'create-client', key: this.#key, session: SESSION, mtu: MTU } as const;
    this.#options.send(encodeControl(NO_SESSION, request));
  }

  #createNext(): void {
    this.#due = this.#now + PATIENCE;
    if (this.#progress < this.#entities.length) {
      const [object, entity] = this.#entities[this.#progress];
      const request = { ...this.#ask(object), reuse: true, replace: true, entity };
      this.#session?.send(STREAMS.reliable, { type: 'create', ...request });
      return;
    }
    this.state = 'connected';
    this.clockOffset = this.#unansweredSince = undefined;
    this.#due = this.#syncDue = this.#now;
    this.#options.subscriptions.forEach(({ qos }, i) => {
      const wish = { stream: streamFor(qos), samples: UNLIMITED_SAMPLES };
      const request = this.#ask(objectId('reader', i));
      this.#session?.send(STREAMS.reliable, { type: 'read', ...request, ...wish });
    });
    this.#watchAgent();
  }

  #watchAgent(): void {
    const now = this.#now;
    const { period, lostAfter } = PINGS[this.#options.transport];
    if (now - (this.#unansweredSince ?? now) >= lostAfter) return this.close();
    if (this.clockOffset === undefined && now >= this.#syncDue) {
      this.#syncDue = now + PATIENCE;
      this.#session?.send(STREAMS.control, { type: 'timestamp', transmit: unixTime(Date.now()) });
    }
    if (now < this.#due) return;
    this.#due = now + period;
    this.#unansweredSince ??= now;
    this.#session?.send(STREAMS.control, PING);
  }
}
