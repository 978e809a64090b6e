import type * as Rclnodejs from 'rclnodejs';
import type { Addon, Handle, NativeExecutor } from './binding.js';

/** Milliseconds. Messages end a wait anyway, so a long one only saves CPU. */
const WAIT_TIMEOUT = 5000;

export type Kind =
  '_subscriptions' | '_services' | '_clients' | '_actionServers' | '_actionClients';

/** Something that receives: an rclnodejs subscription, or either end of a service or an action. */
interface Entity {
  readonly _handle: Handle;
}

interface Dispatcher {
  execute(ready: Handle[]): void;
}

/**
 * Waits for the messages of all nodes in this process, on one thread.
 *
 * `Node.spin` would take a thread for each node, and stopping one runs the event loop from inside
 * itself, which can hang the process. So rclnodejs's native executor is used directly: it reads
 * what to wait for from lists on its own object, and calls that object's `execute`.
 */
export class Spinner {
  readonly #addon: Addon;
  readonly #executor: NativeExecutor & Record<Kind, Entity[]>;
  readonly #wakeUp: Handle;
  readonly #owners = new Map<Handle, Dispatcher>();
  /** The thread may already have reported these, so they must outlive its next report. */
  #removed: Entity[] = [];

  constructor(addon: Addon, context: Rclnodejs.Context) {
    const { handle } = context as unknown as { handle: Handle };
    this.#addon = addon;
    this.#wakeUp = addon.createGuardCondition(handle);
    this.#executor = Object.assign(new addon.ShadowNode(), {
      _subscriptions: [],
      _services: [],
      _clients: [],
      _timers: [],
      _actionClients: [],
      _actionServers: [],
      _events: [],
      _guards: [{ _handle: this.#wakeUp }],
      execute: (ready: Handle[]) => {
        this.#removed = [];
        for (const one of ready) this.#owners.get(one)?.execute([one]);
      },
    });
    this.#executor.start(handle, WAIT_TIMEOUT);
  }

  /** Returns the function that removes it again, which must come before it is destroyed. */
  add(kind: Kind, receiver: object, node: Rclnodejs.Node): () => void {
    const entity = receiver as Entity;
    this.#owners.set(entity._handle, node as unknown as Dispatcher);
    this.#replace(kind, [...this.#executor[kind], entity]);
    return () => {
      if (!this.#owners.delete(entity._handle)) return;
      this.#removed.push(entity);
      this.#replace(
        kind,
        this.#executor[kind].filter((other) => other !== entity),
      );
    };
  }

  /** Stops straight from a timer: the event loop survives being entered again from there. */
  stop(): Promise<void> {
    return new Promise((resolve) =>
      setTimeout(() => {
        this.#addon.triggerGuardCondition(this.#wakeUp);
        this.#executor.stop();
        this.#wakeUp.release();
        resolve();
      }),
    );
  }

  /** A change waits for the thread to leave its wait, so that wait is ended first. */
  #replace(kind: Kind, entities: Entity[]): void {
    this.#executor[kind] = entities;
    this.#addon.triggerGuardCondition(this.#wakeUp);
    this.#executor.syncHandles();
  }
}
