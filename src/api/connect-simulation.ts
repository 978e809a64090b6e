import { Failure, InputError } from '../core/errors.js';
import { Host } from '../ros/host.js';
import { createLog } from '../runtime/log.js';
import { joinNamespaces, splitNodeName } from '../runtime/names.js';
import { besideSimulation } from '../ros/dds/discovery.js';
import { findRos, type RosEnvironment } from '../ros/dds/environment.js';
import { standardServiceName } from '../runtime/simulation-interfaces.js';
import type { Graph } from '../runtime/transport.js';
import { waitUntil } from '../core/wait.js';
import { NodeChannel, startClientNode } from './node-channel.js';
import { Simulation } from './simulation.js';
import { connectLocally } from './socket/local-socket.js';
import { SocketChannel } from './socket/socket-channel.js';

/** A newcomer may have to wait for Fast DDS's next announcement, which comes every 3 s. */
const SEARCH_SECONDS = 4;
/** Once a sim_world has been seen. A fleet's many services take DDS a while to find. */
const PATIENT_SECONDS = 10;

export interface ConnectOptions {
  /** Of its `sim_world`. Unset, that of the only simulation there is. */
  readonly namespace?: string;
  /** Seconds to look for it on ROS 2: 4, unless this is set. */
  readonly timeout?: number;
  /** True looks only on ROS 2, and false only for a simulation that runs without it. */
  readonly ros?: boolean;
}

/** The namespaces of the simulations that were passed over go into `others`. */
async function throughSocket(
  wanted: string | undefined,
  others: string[],
): Promise<Simulation | undefined> {
  const peer = await connectLocally();
  if (!peer) return undefined;
  const channel = await SocketChannel.open(peer);
  if (wanted === undefined || wanted === channel.namespace) {
    const ended = channel.ended.then(() => undefined);
    return new Simulation(channel, { ended, close: () => channel.close() });
  }
  others.push(channel.namespace);
  await channel.close();
}

function simulationsOn(graph: Graph): string[] {
  return graph
    .services()
    .map(splitNodeName)
    .filter(({ name }) => name === standardServiceName('GetSimulatorFeatures'))
    .map(({ namespace }) => namespace);
}

async function throughRos(
  ros: RosEnvironment,
  wanted: string | undefined,
  timeout: number,
  others: string[],
): Promise<Simulation | undefined> {
  const host = await Host.open({ ros: besideSimulation(ros), log: createLog({ level: 'error' }) });
  let simulation: Simulation | undefined;
  try {
    const client = await startClientNode(host);
    const { graph } = client.context;
    const isWanted = (namespace: string): boolean => wanted === undefined || namespace === wanted;
    const isFound = (): boolean => simulationsOn(graph).some(isWanted);
    // With no namespace given, the first to be found may not be the only one.
    const firstLook = Math.min(timeout, SEARCH_SECONDS);
    await waitUntil(() => simulationsOn(graph).includes(wanted ?? '/'), firstLook);
    await waitUntil(isFound, timeout - firstLook);
    const worlds = graph.nodes().map(splitNodeName);
    if (worlds.some(({ name, namespace }) => name === 'sim_world' && isWanted(namespace))) {
      await waitUntil(isFound, PATIENT_SECONDS);
      if (!isFound()) {
        throw new Failure(
          'A sim_world is running, but its services are not on ROS 2.',
          'Install simulation_interfaces or run "rayrover setup" where it runs, and start it again.',
        );
      }
    }
    const found = simulationsOn(graph);
    const namespace = found.find((one) => one === (wanted ?? '/')) ?? found.find(isWanted);
    others.push(...found);
    if (namespace === undefined) return undefined;
    if (wanted === undefined && namespace !== '/' && found.length > 1) {
      throw new InputError(
        `Several simulations are running, in ${found.sort().join(', ')}.`,
        'Give the namespace of one.',
      );
    }
    const channel = new NodeChannel(client, namespace, false);
    host.run();
    await channel.followClock();
    client.context.poll(1, () => {
      if (!simulationsOn(graph).includes(namespace)) client.context.exit();
    });
    const ended = channel.ended.then(() => host.close()).then(() => undefined);
    return (simulation = new Simulation(channel, { ended, close: () => channel.close() }));
  } finally {
    if (!simulation) await host.close();
  }
}

/** As `connectSimulation`. `getRos` is asked only if no simulation runs without ROS. */
export async function reachSimulation(
  { namespace, timeout = SEARCH_SECONDS, ros: useRos }: ConnectOptions,
  getRos: () => RosEnvironment | undefined | Promise<RosEnvironment | undefined>,
): Promise<Simulation> {
  const wanted = namespace === undefined ? undefined : joinNamespaces('', namespace);
  const others: string[] = [];
  const nearby = useRos === true ? undefined : await throughSocket(wanted, others);
  const ros = nearby || useRos === false ? undefined : await getRos();
  const simulation = nearby ?? (ros && (await throughRos(ros, wanted, timeout, others)));
  if (simulation) return simulation;
  const domain = `ROS_DOMAIN_ID ${process.env.ROS_DOMAIN_ID || 0}`;
  throw new Failure(
    `No simulation is running in ${wanted ? `the namespace ${wanted}, ` : ''}${domain}.`,
    others.length > 0
      ? `There is one in ${others.join(', ')}. Give that namespace, or none.`
      : 'Start one with "npm start", or give both the same ROS_DOMAIN_ID.',
  );
}

/** Reaches a running simulation: this user's that runs without ROS, or else one on ROS 2. */
export function connectSimulation(options: ConnectOptions = {}): Promise<Simulation> {
  return reachSimulation(options, findRos);
}
