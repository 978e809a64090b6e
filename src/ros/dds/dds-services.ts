// rcl has no raw bytes for services and actions, so these go through rclnodejs's generated classes.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type * as Rclnodejs from 'rclnodejs';
import { Failure, errorMessage } from '../../core/errors.js';
import { missingService } from '../../runtime/bus.js';
import type { Subscription } from '../../runtime/transport.js';
import type { Binding } from './binding.js';
import type { Kind, Spinner } from './spinner.js';

/** Milliseconds. */
const DISCOVERY_TIMEOUT = 10_000;
const DISCOVERY_POLL = 20;
const LIVENESS_POLL = 250;
export const ANSWER_TIMEOUT = 30_000;
/** Requests beyond this many are lost if they come while the simulation is busy. */
const QUEUE_DEPTH = 1000;

/** Whom a call goes to. */
export interface Remote {
  readonly name: string;
  readonly type: string;
  readonly isAvailable: () => boolean;
}

/** The services of one rclnodejs node, and its calls to others'. */
export class DdsServices {
  readonly #spinner: Spinner;
  readonly #log: Logger;
  readonly #removers = new Set<() => void>();
  /** Kept, since each new client must first be discovered by its server. */
  readonly #clients = new Map<string, Rclnodejs.Client<never>>();
  #isOpen = true;

  constructor(
    readonly binding: Binding,
    readonly node: Rclnodejs.Node,
    spinner: Spinner,
    log: Logger,
  ) {
    this.#spinner = spinner;
    this.#log = log;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Reliable, and deep enough for a burst. */
  get qos(): Rclnodejs.QoS {
    const { QoS } = this.binding.rcl;
    return new QoS(
      QoS.HistoryPolicy.RMW_QOS_POLICY_HISTORY_KEEP_LAST,
      QUEUE_DEPTH,
      QoS.ReliabilityPolicy.RMW_QOS_POLICY_RELIABILITY_RELIABLE,
      QoS.DurabilityPolicy.RMW_QOS_POLICY_DURABILITY_VOLATILE,
    );
  }

  serve(name: string, type: string, respond: (request: unknown) => unknown): Subscription {
    const options = { enableTypedArray: false, qos: this.qos };
    const service: unknown = this.node.createService(
      this.binding.findClass(type) as never,
      name,
      options,
      (request, reply) =>
        this.answer(name, respond(request), (response) => reply.send(response as never)),
    );
    const unwatch = this.watch('_services', service as object);
    return {
      close: () => {
        unwatch();
        if (this.#isOpen) this.node.destroyService(service);
      },
    };
  }

  call(name: string, type: string, request: unknown): Promise<unknown> {
    const client = this.#clients.get(`${name} ${type}`) ?? this.#newClient(name, type);
    const remote = { name, type, isAvailable: () => client.isServiceServerAvailable() };
    return this.ask(remote, ANSWER_TIMEOUT, (signal) =>
      client.sendRequestAsync(request as never, { signal }),
    );
  }

  /** Has the spinner wait for it, until this closes or the function returned is called. */
  watch(kind: Kind, entity: object): () => void {
    const remove = this.#spinner.add(kind, entity, this.node);
    this.#removers.add(remove);
    return () => {
      if (this.#removers.delete(remove)) remove();
    };
  }

  /** Sends a response, or what a promise gives. A responder that failed has ended its node. */
  answer(name: string, response: unknown, send: (response: unknown) => void): void {
    if (response instanceof Promise) {
      response.then(
        (settled) => this.answer(name, settled, send),
        () => undefined,
      );
      return;
    }
    try {
      if (response !== undefined && this.#isOpen) send(response);
    } catch (error) {
      this.#log.warn(`An answer on ${name} could not be sent: ${errorMessage(error)}`);
    }
  }

  /** Waits for the server, sends, and waits for the answer while the server is still there. */
  async ask<Response>(
    { name, type, isAvailable }: Remote,
    timeout: number,
    send: (signal: AbortSignal) => Promise<Response>,
  ): Promise<Response> {
    const isThere = (): boolean => this.#isOpen && isAvailable();
    const began = performance.now();
    while (!isThere()) {
      if (!this.#isOpen || performance.now() - began > DISCOVERY_TIMEOUT) {
        throw missingService(name, type);
      }
      await sleep(DISCOVERY_POLL);
    }
    const over = new AbortController();
    const giveUp = async (): Promise<never> => {
      const deadline = performance.now() + timeout;
      const pause = (): Promise<void> => sleep(LIVENESS_POLL, undefined, { signal: over.signal });
      while (isThere() && performance.now() < deadline) await pause();
      // A server's last answer may come after the news that it has left.
      await pause();
      throw new Failure(`${name} gave no answer.`, 'Check that its node still runs.');
    };
    try {
      return await Promise.race([send(over.signal), giveUp()]);
    } finally {
      over.abort();
    }
  }

  /** It must come before the node is destroyed. */
  close(): void {
    this.#isOpen = false;
    this.#removers.forEach((remove) => remove());
    this.#removers.clear();
  }

  #newClient(name: string, type: string): Rclnodejs.Client<never> {
    if (!this.#isOpen) throw missingService(name, type);
    const options = { enableTypedArray: false, qos: this.qos };
    const client = this.node.createClient(this.binding.findClass(type) as never, name, options);
    this.watch('_clients', client);
    this.#clients.set(`${name} ${type}`, client);
    return client;
  }
}
