import { Failure } from '../core/errors.js';
import { ACTION_CALLS, hiddenName } from './actions.js';
import {
  connects,
  type Endpoint,
  type Graph,
  type NodeLink,
  type Publisher,
  type Qos,
  RELIABLE,
  type Sender,
  type Subscription,
  TRANSFORMS,
  type TransformTracer,
  type Transport,
} from './transport.js';

/** Stands for the node of a tracer, which belongs to none. */
const NO_NODE = '';

interface Member extends Endpoint {
  readonly qos: Qos;
}

interface Reader extends Member {
  receive: (message: unknown, sender: Sender) => void;
}

interface Writer extends Member {
  readonly id: string;
  /** Replaced, never changed, so that a subscriber may come or go during a delivery. */
  readers: readonly Reader[];
  kept: unknown;
}

interface Topic {
  readonly writers: Set<Writer>;
  readonly readers: Set<Reader>;
}

function listEndpoints(members: Iterable<Member> = []): Endpoint[] {
  return [...members]
    .filter(({ node }) => node !== NO_NODE)
    .map(({ node, type, local, qos }) => ({ node, type, local, qos }));
}

/** The in-process transport: a message is handed to each subscriber before `publish` returns. */
export class Bus implements Transport, Graph {
  readonly distro = undefined;
  revision = 0;
  readonly #topics = new Map<string, Topic>();
  readonly #services = new Map<string, (request: unknown) => unknown>();
  readonly #nodes = new Set<{ node: string }>();
  #writersMade = 0;

  publishers(topic: string): Endpoint[] {
    return listEndpoints(this.#topics.get(topic)?.writers);
  }

  subscribers(topic: string): Endpoint[] {
    return listEndpoints(this.#topics.get(topic)?.readers);
  }

  typesPublishedBy(node: string): string[] {
    return [...this.#topics.values()]
      .flatMap(({ writers }) => [...writers])
      .filter((writer) => writer.node === node)
      .map(({ type }) => type);
  }

  topics(): string[] {
    return [...this.#topics]
      .filter(([, { writers, readers }]) => writers.size + readers.size > 0)
      .map(([name]) => name);
  }

  nodes(): string[] {
    return [...this.#nodes].map(({ node }) => node);
  }

  services(): string[] {
    return [...this.#services.keys()].map((key) => key.split(' ')[0]);
  }

  isInstalled(): boolean {
    return true;
  }

  traceTransforms(topic: string, tracer: TransformTracer, qos: Qos): Subscription {
    const receive = tracer as Reader['receive'];
    const reader = { node: NO_NODE, type: TRANSFORMS, local: true, qos, receive };
    return { close: this.#addReader(topic, reader) };
  }

  offers(service: string, type: string): boolean {
    return this.#services.has(`${service} ${type}`);
  }

  connect(node: string): NodeLink {
    const closers = new Set<() => void>();
    const closer = (undo: () => void): (() => void) => {
      const close = (): void => {
        if (closers.delete(close)) undo();
      };
      closers.add(close);
      return close;
    };
    const member = { node };
    this.#nodes.add(member);
    closer(() => this.#nodes.delete(member));
    const link: NodeLink = {
      graph: this,
      publisher: (topic, type, qos) => {
        const id = String(this.#writersMade++);
        const writer: Writer = { id, node, type, local: true, qos, readers: [], kept: undefined };
        return new BusPublisher(writer, closer(this.#addWriter(topic, writer)));
      },
      subscribe: (topic, type, receive, qos): Subscription => ({
        close: closer(this.#addReader(topic, { node, type, local: true, qos, receive })),
      }),
      service: (name, type, respond) => {
        this.#services.set(`${name} ${type}`, respond);
        return { close: closer(() => this.#services.delete(`${name} ${type}`)) };
      },
      call: async (name, type, request) => {
        const respond = this.#services.get(`${name} ${type}`);
        if (!respond) throw missingService(name, type);
        return await respond(request);
      },
      actionServer: (name, type, responders) => {
        for (const call of ACTION_CALLS) {
          link.service(hiddenName(name, call), type, responders[call] as never);
        }
        const feedback = link.publisher(hiddenName(name, 'feedback'), type, RELIABLE);
        return (message) => feedback.publish(message);
      },
      actionClient: (name, type, onFeedback) => {
        link.subscribe(hiddenName(name, 'feedback'), type, onFeedback as never, RELIABLE);
        return (call, request) => link.call(hiddenName(name, call), type, request) as never;
      },
      close: () => closers.forEach((close) => close()),
    };
    return link;
  }

  close(): void {
    this.#topics.clear();
  }

  #topic(name: string): Topic {
    const topic = this.#topics.get(name) ?? { writers: new Set(), readers: new Set() };
    this.#topics.set(name, topic);
    return topic;
  }

  #addWriter(name: string, writer: Writer): () => void {
    const { writers, readers } = this.#topic(name);
    writer.readers = [...readers].filter((reader) => connects(writer, reader));
    writers.add(writer);
    return () => {
      writers.delete(writer);
      writer.readers = [];
    };
  }

  #addReader(name: string, reader: Reader): () => void {
    const { writers, readers } = this.#topic(name);
    readers.add(reader);
    this.revision++;
    for (const writer of writers) {
      if (!connects(writer, reader)) continue;
      writer.readers = [...writer.readers, reader];
      const { kept } = writer;
      if (kept === undefined || !reader.qos.latched) continue;
      // Not at once: the subscriber has not even been given its subscription yet.
      queueMicrotask(() => {
        if (writer.kept === kept) reader.receive(kept, writer);
      });
    }
    return () => {
      readers.delete(reader);
      this.revision++;
      reader.receive = () => undefined;
      for (const writer of writers) writer.readers = writer.readers.filter((r) => r !== reader);
    };
  }
}

class BusPublisher implements Publisher<unknown> {
  readonly #writer: Writer;

  constructor(
    writer: Writer,
    readonly close: () => void,
  ) {
    this.#writer = writer;
  }

  get wanted(): boolean {
    return this.#writer.readers.length > 0;
  }

  publish(message: unknown): void {
    const { readers, qos } = this.#writer;
    if (qos.latched) this.#writer.kept = message;
    for (let i = 0; i < readers.length; i++) readers[i].receive(message, this.#writer);
  }
}

export function missingService(name: string, type: string): Failure {
  return new Failure(`No node answers the service ${name} (${type}).`, 'Start its node first.');
}
