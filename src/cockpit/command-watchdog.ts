import { setTimeout as sleep } from 'node:timers/promises';
import type { NodeContext } from '../runtime/node.js';

/** At exit, for DDS to deliver the last stops. */
const EXIT_MS = 250;

/** A publisher on one `cmd_vel`. */
export interface CommandOutput {
  stop(): void;
  close(): void;
}

/** In wall milliseconds. */
export interface WatchdogTiming {
  /** Silence after which the robot is stopped. */
  readonly timeout: number;
  /** When a stop is said again, in case one is lost. */
  readonly stopRepeats: readonly number[];
  /** How long the publisher outlasts a stop. */
  readonly linger: number;
}

interface Watched<Output> {
  readonly output: Output;
  /** Who is driving, until it stops. */
  client: object | undefined;
  timers: NodeJS.Timeout[];
}

/**
 * Stops a robot when its client falls silent or leaves, the clock stalls, or the node ends. A
 * `cmd_vel` has a publisher only while commands flow, so its type is never fixed before Nav2 arrives.
 */
export class CommandWatchdog<Key, Output extends CommandOutput> {
  readonly #context: NodeContext;
  readonly #timing: WatchdogTiming;
  readonly #watched = new Map<Key, Watched<Output>>();
  #isEnding = false;

  constructor(context: NodeContext, timing: WatchdogTiming) {
    this.#context = context;
    this.#timing = timing;
    context.onStop(async () => {
      this.#isEnding = true;
      for (const key of this.#watched.keys()) this.stop(key);
      if (this.#watched.size > 0) await sleep(EXIT_MS);
      for (const [key, watched] of this.#watched) this.#close(key, watched);
    });
  }

  /** Call it for each command. Returns where to send that, unless it must not be sent. */
  feed(key: Key, client: object, open: () => Output): Output | undefined {
    if (this.#isEnding || this.#context.clock.stalled) return void this.stop(key);
    const watched = this.#watched.get(key) ?? { output: open(), client, timers: [] };
    this.#watched.set(key, watched);
    watched.client = client;
    this.#setTimers(watched, [[this.#timing.timeout, () => this.stop(key)]]);
    return watched.output;
  }

  /** Stops whatever a client drives, but for one thing. */
  release(client: object, except?: Key): void {
    for (const [key, watched] of this.#watched)
      if (watched.client === client && key !== except) this.stop(key);
  }

  stop(key: Key): void {
    const watched = this.#watched.get(key);
    if (!watched?.client) return;
    const stop = (): void => watched.output.stop();
    watched.client = undefined;
    stop();
    this.#setTimers(watched, [
      ...this.#timing.stopRepeats.map((ms) => [ms, stop] as const),
      [this.#timing.linger, () => this.#close(key, watched)],
    ]);
  }

  #close(key: Key, watched: Watched<Output>): void {
    this.#setTimers(watched, []);
    this.#watched.delete(key);
    watched.output.close();
  }

  #setTimers(watched: Watched<Output>, timers: (readonly [ms: number, task: () => void])[]): void {
    for (const timer of watched.timers) clearTimeout(timer);
    watched.timers = timers.map(([ms, task]) => setTimeout(task, ms));
  }
}
