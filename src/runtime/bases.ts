// Which bases obey a command topic, and what keeps a simulation's commands from a real one.
import type { Logger } from 'pino';
import { namesForJob } from './robot-nodes.js';
import type { Graph } from './transport.js';

/** DDS's name for a participant that is no ROS node, as a micro-ROS board can be. */
const BARE_PARTICIPANT = '_CREATED_BY_BARE_DDS_APP_';
/** Its name for a node that it has not yet been told of. */
const UNNAMED = '_NODE_NAME_UNKNOWN_';
const ODOMETRY = 'nav_msgs/msg/Odometry';
/** What a base publishes, and a recorder does not. */
const BASE_OUTPUTS = [ODOMETRY, 'sensor_msgs/msg/JointState'];

export const SIMULATED_BASES = namesForJob('sim_base');
export const COMMAND_TYPES = ['geometry_msgs/msg/Twist', 'geometry_msgs/msg/TwistStamped'];
export const OWN_DOMAIN_FIX = 'Give the simulation a ROS_DOMAIN_ID or a namespace of its own.';

/** A node's name for a sentence, where DDS has only a placeholder. */
export function describeNode(node: string): string {
  if (node.endsWith(BARE_PARTICIPANT)) return 'a micro-ROS board or plain DDS program';
  return node.endsWith(UNNAMED) ? 'a node that has not yet given its name' : node;
}

export interface Bases {
  /** Whether one is in this process. */
  local: boolean;
  /** Those of other processes, by name. */
  readonly simulated: string[];
  readonly real: string[];
  /** Whether a subscriber is not yet known well enough to say what it is. */
  unnamed: boolean;
}

/** An EKF may also take commands and publish odometry. Unlike a base, it reads odometry. */
function readsOdometry(graph: Graph, node: string, commandTopic: string): boolean {
  return ['odom', 'odom/unfiltered'].some((name) =>
    graph.subscribers(commandTopic.replace(/[^/]*$/, name)).some((one) => one.node === node),
  );
}

/** The command topics that a node publishes, as a multiplexer or a smoother does. */
function commandTopics(graph: Graph, node: string): string[] {
  return graph
    .topics()
    .filter((topic) =>
      graph.publishers(topic).some((one) => one.node === node && COMMAND_TYPES.includes(one.type)),
    );
}

/** The bases that take a topic's commands, directly or through nodes that pass them on. */
export function findBases(graph: Graph, commandTopic: string): Bases {
  const bases: Bases = { local: false, simulated: [], real: [], unnamed: false };
  const topics = new Set([commandTopic]);
  for (const topic of topics) {
    for (const { node, local } of graph.subscribers(topic)) {
      const name = node.slice(node.lastIndexOf('/') + 1);
      if (name === UNNAMED) bases.unnamed = true;
      else if (name === BARE_PARTICIPANT) bases.real.push(node);
      else if (local) bases.local ||= SIMULATED_BASES.includes(name);
      else if (SIMULATED_BASES.includes(name)) bases.simulated.push(node);
      else {
        const types = graph.typesPublishedBy(node);
        const publishes = (some: string[]): boolean => some.some((type) => types.includes(type));
        if (publishes(BASE_OUTPUTS) && !readsOdometry(graph, node, topic)) {
          // Ours under another name still reports its contacts.
          bases[publishes(['rayrover_msgs/msg/Contact']) ? 'simulated' : 'real'].push(node);
        } else if (publishes(COMMAND_TYPES)) {
          for (const onward of commandTopics(graph, node)) topics.add(onward);
        }
      }
    }
  }
  return bases;
}

/**
 * Returns whether a publisher's next command may leave this process. One that began by driving a
 * simulation is silent whenever a real base would hear it, even after the simulation has ended.
 */
export function commandGate(graph: Graph, topic: string, log: Logger): () => boolean {
  let drives: 'simulation' | 'robot' | undefined;
  let hasSaid = false;
  return () => {
    if (drives === 'robot') return true;
    const { local, simulated, real, unnamed } = findBases(graph, topic);
    if (local || simulated.length > 0) drives = 'simulation';
    else if (real.length > 0) drives ??= 'robot';
    if (drives !== 'simulation') return true;
    if (real.length > 0 && !hasSaid) {
      hasSaid = true;
      log.error(
        `Commands on ${topic} are for a simulation, and are not sent while another base ` +
          `(${real.map(describeNode).join(', ')}) takes them. ${OWN_DOMAIN_FIX}`,
      );
    }
    return real.length === 0 && !unnamed;
  };
}
