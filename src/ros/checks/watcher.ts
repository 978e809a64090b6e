import type { DiagnosticStatus, Header } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';
import { stampSeconds } from '../../runtime/stamps.js';
import {
  BEST_EFFORT,
  LATCHED,
  type Qos,
  type Sender,
  type Subscription,
  TRANSFORMS,
} from '../../runtime/transport.js';
import { frameName } from '../tf/tf-buffer.js';
import {
  CLOCK,
  type ClockReading,
  CLOUD,
  type Edge,
  type Heard,
  isWithin,
  nearestTree,
  type Observation,
  STREAMS,
  type Topic,
  treeNamespace,
} from './observation.js';
import { SimTimePoll } from './sim-time-poll.js';

const DIAGNOSTICS = '/diagnostics';
const SENSORS = [...STREAMS, CLOUD, 'sensor_msgs/msg/Range'] as const;
/** Best effort hears every publisher, and holds none up. */
const LISTEN: Qos = { ...BEST_EFFORT, depth: 100 };
/** The most transforms, statuses, or frames of one topic that are kept. */
const MOST_KEPT = 10_000;
/** Seconds within which /clock counts as the system's time. */
const WALL_TOLERANCE = 1;
/** The name of `rayrover doctor`'s node, before its process id. ROS tools hide it. */
export const DOCTOR_NAME = '_rayrover_doctor_';

type Open<T> = { -readonly [Key in keyof T]: T[Key] };
/** Its sender is named late: a message can come before DDS knows whose publisher sent it. */
type Claim = Open<Omit<Edge, 'node'>> & { sender: Sender };
type Tally = Open<Omit<Heard, 'seconds'>> & { since: number; frames: Set<string> };

export const wallSeconds = (): number => performance.now() / 1000;

/**
 * Listens to a graph without changing it. It publishes nothing, and subscribes only to topics that
 * have a publisher: never to a command, nor to `initialpose`, which a new subscriber sets off.
 */
export class GraphWatcher {
  readonly #context: NodeContext;
  readonly #namespace: string;
  readonly #now: () => number;
  readonly #simTime: SimTimePoll;
  readonly #subscriptions = new Map<string, Subscription>();
  readonly #tallies = new Map<string, Tally>();
  readonly #edges = new Map<string, Claim>();
  readonly #statuses = new Map<string, DiagnosticStatus>();
  #clock: { first: number; last: number; since: number; isWallTime: boolean } | undefined;

  /** @param now Gives the seconds that stamps are held against, where there is no /clock. */
  constructor(context: NodeContext, namespace: string, now = () => Date.now() / 1000) {
    this.#now = now;
    this.#context = context;
    this.#namespace = namespace;
    this.#simTime = new SimTimePoll(context);
  }

  /** Listens to whatever has appeared. Returns the number of nodes and endpoints known. */
  refresh(): number {
    const [nodes, topics] = [this.#nodes(), this.#topics()];
    for (const topic of topics) {
      const subscription = this.#subscriptions.get(topic.name) ?? this.#listen(topic);
      if (subscription) this.#subscriptions.set(topic.name, subscription);
    }
    this.#simTime.ask(nodes);
    return nodes.length + topics.flatMap((one) => [...one.publishers, ...one.subscribers]).length;
  }

  /** Whether a node has yet to say which time it is on. */
  get awaitsAnswers(): boolean {
    return this.#simTime.pending;
  }

  observation(patience: number): Observation {
    const topics = this.#topics().map((topic) => {
      const tally = this.#tallies.get(topic.name);
      return { ...topic, heard: tally && { ...tally, seconds: wallSeconds() - tally.since } };
    });
    const others = this.#context.graph.nodes().filter((node) => !isWithin(this.#namespace, node));
    const isOfOther = ({ name }: DiagnosticStatus): boolean =>
      others.some((node) => name.startsWith(`${node.slice(1)}:`));
    return {
      patience,
      nodes: this.#nodes(),
      topics,
      edges: [...this.#edges.values()].map(({ sender, ...edge }) => ({
        ...edge,
        node: sender.node,
      })),
      clock: this.#clockReading(),
      useSimTime: this.#simTime.answers,
      diagnostics: [...this.#statuses.values()].filter((status) => !isOfOther(status)),
    };
  }

  close(): void {
    for (const subscription of this.#subscriptions.values()) subscription.close();
    this.#subscriptions.clear();
  }

  #isExamined(node: string): boolean {
    return node !== this.#context.name && !node.includes(DOCTOR_NAME);
  }

  #nodes(): string[] {
    const nodes = this.#context.graph.nodes();
    return nodes.filter((node) => this.#isExamined(node) && isWithin(this.#namespace, node));
  }

  #topics(): Topic[] {
    const { graph } = this.#context;
    const names = graph.topics().sort();
    const trees = names.filter((name) => treeNamespace(name) && graph.publishers(name).length > 0);
    const tree = nearestTree(trees.map(treeNamespace), `${this.#namespace}/`);
    const shared = [CLOCK, DIAGNOSTICS, `${tree}tf`, `${tree}tf_static`];
    return names
      .filter((name) => isWithin(this.#namespace, name) || shared.includes(name))
      .map((name) => ({
        name,
        publishers: graph.publishers(name).filter(({ node }) => this.#isExamined(node)),
        subscribers: graph.subscribers(name).filter(({ node }) => this.#isExamined(node)),
      }))
      .filter(({ publishers, subscribers }) => publishers.length + subscribers.length > 0);
  }

  #listen({ name, publishers }: Topic): Subscription | undefined {
    // A name that ROS would refuse can still come from a bare DDS program.
    if (!/^(\/[A-Za-z_]\w*)+$/.test(name)) return undefined;
    const type = publishers.at(0)?.type;
    if (type === TRANSFORMS && treeNamespace(name)) return this.#listenToTransforms(name);
    if (type === 'rosgraph_msgs/msg/Clock' && name === CLOCK) {
      const tally = this.#tally(name);
      return this.#context.subscribe(
        name,
        type,
        ({ clock }) => {
          tally.count++;
          this.#tick(stampSeconds(clock));
        },
        BEST_EFFORT,
      );
    }
    if (type === 'diagnostic_msgs/msg/DiagnosticArray' && name.endsWith(DIAGNOSTICS)) {
      return this.#context.subscribe(
        name,
        type,
        ({ status }) => {
          if (this.#statuses.size >= MOST_KEPT) return;
          for (const one of status) this.#statuses.set(one.name, structuredClone(one));
        },
        LISTEN,
      );
    }
    const sensor = SENSORS.find((known) => known === type);
    return sensor && this.#listenToSensor(name, sensor);
  }

  #tally(topic: string): Tally {
    const tally = { since: wallSeconds(), count: 0, frames: new Set<string>() };
    this.#tallies.set(topic, tally);
    return tally;
  }

  #listenToSensor(topic: string, type: (typeof SENSORS)[number]): Subscription {
    const tally = this.#tally(topic);
    return this.#context.subscribe(
      topic,
      type,
      (message) => {
        tally.count++;
        // A cloud is costly to make and to send, and one shows its frame.
        if (type === CLOUD) setImmediate(() => this.#subscriptions.get(topic)?.close());
        else this.#noteStamp(tally, message.header);
        if ('name' in message || tally.frames.size >= MOST_KEPT) return;
        tally.frames.add(message.header.frame_id);
        if ('child_frame_id' in message && message.child_frame_id) {
          tally.frames.add(message.child_frame_id);
        }
      },
      BEST_EFFORT,
    );
  }

  #listenToTransforms(topic: string): Subscription {
    const fixed = topic.endsWith('_static');
    return this.#context.graph.traceTransforms(
      topic,
      ({ transforms }, sender) => {
        const now = wallSeconds();
        for (const { header, child_frame_id } of transforms) {
          const [parent, child] = [header.frame_id, child_frame_id].map(frameName);
          const key = JSON.stringify([topic, sender.id, parent, child]);
          const known = this.#edges.get(key);
          if (!known && this.#edges.size >= MOST_KEPT) continue;
          const edge = known ?? {
            topic,
            parent,
            child,
            sender,
            from: fixed ? -Infinity : now,
            until: now,
          };
          edge.until = fixed ? Infinity : now;
          if (!fixed) this.#noteStamp(edge, header);
          this.#edges.set(key, edge);
        }
      },
      fixed ? { ...LATCHED, depth: LISTEN.depth } : LISTEN,
    );
  }

  /** The nearest stamp is kept, since a busy machine delivers some messages late. */
  #noteStamp(record: { lead?: number }, { stamp }: Header): void {
    const lead = stampSeconds(stamp) - (this.#clock?.last ?? this.#now());
    if (Math.abs(lead) < Math.abs(record.lead ?? Infinity)) record.lead = lead;
  }

  #tick(time: number): void {
    if (!this.#clock) {
      this.#clock = { first: time, last: time, since: wallSeconds(), isWallTime: false };
      // So far they were held against the system's time.
      for (const record of [...this.#tallies.values(), ...this.#edges.values()]) delete record.lead;
    }
    this.#clock.last = time;
    this.#clock.isWallTime ||= Math.abs(time - Date.now() / 1000) < WALL_TOLERANCE;
  }

  #clockReading(): ClockReading | undefined {
    if (!this.#clock) return undefined;
    const { first, last, since, isWallTime } = this.#clock;
    return { advance: last - first, speed: (last - first) / (wallSeconds() - since), isWallTime };
  }
}
