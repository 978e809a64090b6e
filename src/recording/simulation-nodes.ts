// What a recording and its replay must agree on: which nodes are the simulation, and where it is.
import type { Clock } from '../runtime/clock.js';
import type { LoadedNode } from '../runtime/node.js';
import { ROBOT_NODES } from '../runtime/robot-nodes.js';
import type { NodeLink } from '../runtime/transport.js';

const SIMULATION = ['sim_world', ...ROBOT_NODES, 'ld19', 'loopback_simulator'];

/** A replay runs these again. Whatever else reaches them is an input. */
export function isSimulation({ definition }: LoadedNode): boolean {
  return SIMULATION.includes(definition.name);
}

/** Diagnostics speak of wall time and of the host. */
export function isRepeatable(topic: string): boolean {
  return !topic.endsWith('/diagnostics');
}

/** An input may come between any two timers, even those of one instant, so they are counted. */
export class Progress {
  readonly #clock: Clock;
  #instant = 0;
  #tasks = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get place(): { time: number; task: number } {
    const time = this.#clock.now;
    return { time, task: time === this.#instant ? this.#tasks : 0 };
  }

  /** Call it before each of the simulation's timers. */
  count(): void {
    if (this.#clock.now !== this.#instant) [this.#instant, this.#tasks] = [this.#clock.now, 0];
    this.#tasks++;
  }
}

/** The same link, but for `changes`. */
export function linkWith(link: NodeLink, changes: Partial<NodeLink>): NodeLink {
  return {
    graph: link.graph,
    publisher: link.publisher.bind(link),
    subscribe: link.subscribe.bind(link),
    service: link.service.bind(link),
    call: link.call.bind(link),
    actionServer: link.actionServer.bind(link),
    actionClient: link.actionClient.bind(link),
    close: link.close.bind(link),
    ...changes,
  };
}

/** A publisher that is always wanted, and that shows `see` each message first. */
export function watchedPublisher(
  publisher: ReturnType<NodeLink['publisher']>,
  see: (message: unknown) => void,
): ReturnType<NodeLink['publisher']> {
  const watched = {
    wanted: true,
    publish(message: unknown): void {
      if (watched.wanted) see(message);
      publisher.publish(message);
    },
    close(): void {
      watched.wanted = false;
      publisher.close();
    },
  };
  return watched;
}
