import type { NodeContext } from '../../runtime/node.js';

/** A reply is lost if the node has not yet discovered who asks, so the question is repeated. */
const RETRY_MS = 1500;
const MOST_ASKS = 4;
/** From rcl_interfaces/msg/ParameterType. */
const BOOL = 1;

/** Asks nodes for their `use_sim_time`, and waits for none of them. */
export class SimTimePoll {
  readonly answers = new Map<string, boolean>();
  readonly #context: NodeContext;
  readonly #asked = new Map<string, { count: number; at: number; replied: boolean }>();

  constructor(context: NodeContext) {
    this.#context = context;
  }

  get pending(): boolean {
    return [...this.#asked.values()].some(({ replied }) => !replied);
  }

  ask(nodes: readonly string[]): void {
    const services = new Set(this.#context.graph.services());
    for (const node of nodes) {
      const service = `${node}/get_parameters`;
      if (!services.has(service)) continue;
      const asked = this.#asked.get(node) ?? { count: 0, at: -Infinity, replied: false };
      const now = performance.now();
      if (asked.replied || asked.count >= MOST_ASKS || now - asked.at < RETRY_MS) continue;
      this.#asked.set(node, Object.assign(asked, { count: asked.count + 1, at: now }));
      this.#context
        .call(service, 'rcl_interfaces/srv/GetParameters', { names: ['use_sim_time'] })
        .then(({ values }) => {
          asked.replied = true;
          if (values.at(0)?.type === BOOL) this.answers.set(node, Boolean(values[0].bool_value));
        })
        // A node that is busy or has left is reported as one that gave no answer.
        .catch(() => undefined);
    }
  }
}
