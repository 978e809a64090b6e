// Gives each participant of the built-in agent a node, with the board's own name, topics and QoS.
import { errorMessage } from '../../src/core/errors.js';
import type { BoardSide, ToAgent } from '../../src/hardware/agent/builtin-agent.js';
import type { AgentEvent } from '../../src/hardware/xrce/agent.js';
import { addCdrPrefix, stripCdrPrefix, toRosTopic } from '../../src/hardware/xrce/names.js';
import { codecOfSchema, schemaText } from '../../src/recording/schemas.js';
import { domainId } from '../../src/ros/dds/discovery.js';
import { loadNode } from '../../src/runtime/load-node.js';
import { splitNodeName } from '../../src/runtime/names.js';
import { defineNode, type NodeContext } from '../../src/runtime/node.js';

/** With it, a board leaves the domain to its agent. */
const ANY_DOMAIN = 255;
const NODE_NAME = /^\/?([A-Za-z_]\w*\/){0,8}[A-Za-z_]\w{0,99}$/;
const UNNAMED = 'micro_ros_board';
/** A board that sends something new and wrong all the time must not fill the log. */
const MAX_WARNINGS = 50;
const MAX_DEPTH = 1000;

type Event<Kind> = AgentEvent & { readonly kind: Kind };

interface Bridged {
  readonly node?: NodeContext;
  readonly publish?: (sample: Uint8Array) => void;
  close(): void | Promise<void>;
}

export class Bridge implements BoardSide {
  readonly #context: NodeContext;
  readonly #deliver: (message: ToAgent) => void;
  readonly #bridged = new Map<string, Bridged>();
  readonly #warned = new Set<string>();
  /** A node takes a while to start, and what follows it must wait. */
  #turn: Promise<void> = Promise.resolve();

  constructor(context: NodeContext, deliver: (message: ToAgent) => void) {
    this.#context = context;
    this.#deliver = deliver;
  }

  take(event: AgentEvent): void {
    this.#turn = this.#turn
      .then(() => this.#apply(event))
      .catch((error: unknown) =>
        this.#warn(`A part of the board is not bridged: ${errorMessage(error)}`),
      );
  }

  async close(): Promise<void> {
    await this.#turn;
    for (const bridged of [...this.#bridged.values()].reverse()) await bridged.close();
  }

  async #apply(event: AgentEvent): Promise<void> {
    if (event.kind === 'warning') return this.#warn(event.text);
    if (!('handle' in event)) return;
    const { handle } = event;
    if (event.kind === 'sample') return this.#bridged.get(handle)?.publish?.(event.sample);
    await this.#bridged.get(handle)?.close();
    this.#bridged.delete(handle);
    if (event.kind === 'deleted') return;
    const bridged =
      event.kind === 'participant' ? await this.#startNode(event) : this.#openTopic(event);
    if (bridged) this.#bridged.set(handle, bridged);
  }

  async #startNode({ name: given, domain }: Event<'participant'>): Promise<Bridged | undefined> {
    const { graph, log } = this.#context;
    const fullName = `/${NODE_NAME.test(given) ? given.replace(/^\//, '') : UNNAMED}`;
    const ours = graph.ros ? domainId(graph.ros) : domain;
    // Domains keep robots apart: in ours, commands that are meant for another would move this one.
    if (domain !== ours && domain !== ANY_DOMAIN) {
      this.#warn(
        `The board ${fullName} is in ROS domain ${domain}, but this launch is in ${ours}, so it is ` +
          `not bridged.\n  Fix: export ROS_DOMAIN_ID=${domain}`,
      );
      return undefined;
    }
    const { name, namespace } = splitNodeName(fullName);
    let node: NodeContext | undefined;
    const definition = defineNode({
      name,
      description: 'A micro-ROS board.',
      parameters: {},
      load: () => undefined,
      start: (context) => void (node = context),
    });
    const running = await this.#context.startNode(await loadNode(definition, { namespace }, log));
    return { node, close: () => running.stop() };
  }

  #openTopic(event: Event<'writer' | 'reader'>): Bridged | undefined {
    const node = this.#bridged.get(event.participant)?.node;
    if (!node) return;
    const topic = toRosTopic(event.topic);
    if (!topic) {
      this.#warn(
        `The board's topic ${JSON.stringify(event.topic).slice(0, 200)} is not one of ROS 2's.`,
      );
      return undefined;
    }
    const schema = schemaText(topic.type, node.graph.ros?.prefixes ?? []);
    if (!schema) {
      this.#warn(
        `The board's ${topic.name} is not bridged, since its type, ${topic.type}, is unknown.\n` +
          '  Fix: Source the ROS 2 workspace that has the package, and start again.',
      );
      return undefined;
    }
    const { encode, decode } = codecOfSchema(schema);
    const qos = { ...event.qos, depth: Math.min(event.qos.depth, MAX_DEPTH) };
    // The types that the context knows are only those that our own nodes use.
    const type = topic.type as 'std_msgs/msg/String';
    if (event.kind === 'reader') {
      const { handle } = event;
      const forward = (message: unknown): void =>
        this.#deliver({ handle, sample: stripCdrPrefix(encode(message)) });
      return node.subscribe(topic.name, type, forward, { ...qos, perishable: !qos.latched });
    }
    const publisher = node.publisher(topic.name, type, qos);
    return {
      close: () => publisher.close(),
      publish: (sample) => {
        if (!publisher.wanted && !qos.latched) return;
        let message: unknown;
        try {
          message = decode(addCdrPrefix(sample));
        } catch {
          return this.#warn(
            `Ignoring the board's messages on ${topic.name} that are no ${topic.type}.\n` +
              `  Fix: Build the firmware for ROS 2 ${node.graph.distro ?? 'jazzy'}.`,
          );
        }
        publisher.publish(message as never);
      },
    };
  }

  #warn(text: string): void {
    if (this.#warned.has(text) || this.#warned.size >= MAX_WARNINGS) return;
    this.#warned.add(text);
    this.#context.log.warn(text);
  }
}
