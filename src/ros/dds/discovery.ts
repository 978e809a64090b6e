// How far DDS reaches: its domain, and whether it looks beyond this machine.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type ListenOptions } from 'node:net';
import { Failure } from '../../core/errors.js';
import type { RosEnvironment } from './environment.js';

const RANGE = 'ROS_AUTOMATIC_DISCOVERY_RANGE';
/** With any of these, the user has said how far ROS 2 reaches. */
const REACH_VARIABLES = [RANGE, 'ROS_LOCALHOST_ONLY', 'ROS_STATIC_PEERS', 'ROS_DISCOVERY_SERVER'];
const DISCOVERY_VARIABLES = ['ROS_DOMAIN_ID', ...REACH_VARIABLES];

const countDown = (from: number, to: number): number[] =>
  Array.from({ length: from - to + 1 }, (_, i) => from - i);
/** Those whose ports lie outside Linux's ephemeral range. Robots mostly have low ones. */
const DOMAINS = [...countDown(231, 215), ...countDown(100, 1)];
/** ROS's own domain_coordinator reserves a domain by this TCP port plus its number, and so do we. */
const RESERVATION_PORT = 32768;
/** As many as ROS 2 looks for on one machine. */
const PARTICIPANTS = 32;

type Variables = Readonly<Record<string, string>>;

/** A ROS 2 with some of its variables changed, and what gives up the claim that goes with that. */
export interface Claim {
  readonly ros: RosEnvironment;
  readonly release: () => void;
}

/** Of these variables, the ones that decide who hears whom. */
export function discoveryVariables(variables: Variables = {}): Variables {
  return Object.fromEntries(
    Object.entries(variables).filter(([name]) => DISCOVERY_VARIABLES.includes(name)),
  );
}

export function withVariables(ros: RosEnvironment, variables: Variables): RosEnvironment {
  return { ...ros, variables: { ...ros.variables, ...variables } };
}

function variable(
  { variables }: Pick<RosEnvironment, 'variables'>,
  name: string,
): string | undefined {
  return variables[name] ?? process.env[name];
}

export function domainId(ros: Pick<RosEnvironment, 'variables'>): number {
  return Number(variable(ros, 'ROS_DOMAIN_ID') || 0);
}

export function isConfined(ros: RosEnvironment): boolean {
  const isLocal =
    variable(ros, 'ROS_LOCALHOST_ONLY') === '1' ||
    (ros.distro !== 'humble' && variable(ros, RANGE) === 'LOCALHOST');
  return isLocal && !variable(ros, 'ROS_STATIC_PEERS') && !variable(ros, 'ROS_DISCOVERY_SERVER');
}

/** rcl and the middleware take their settings from the environment, as `work` calls them. */
export function withDiscovery<Result>(ros: RosEnvironment, work: () => Result): Result {
  const wanted = discoveryVariables(ros.variables);
  const before = Object.keys(wanted).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, wanted);
  try {
    return work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) Reflect.deleteProperty(process.env, name);
      else process.env[name] = value;
    }
  }
}

/** Holds an address until the result is called or this process ends. Undefined if it is taken. */
async function hold(address: ListenOptions): Promise<(() => void) | undefined> {
  const server = createServer((socket) => socket.destroy()).unref();
  return once(server.listen(address), 'listening').then(
    () => () => void server.close(),
    () => undefined,
  );
}

function choosesReach(ros: RosEnvironment): boolean {
  return ros.private && !REACH_VARIABLES.some((name) => variable(ros, name));
}

/** An abstract socket by this name says that a confined simulation runs. It leaves no file. */
function markerName(ros: RosEnvironment): string {
  return `rayrover-simulation-${domainId(ros)}-`;
}

/** On the private ROS 2 a simulation stays on this machine, unless the user's variables decide. */
export async function forSimulation(ros: RosEnvironment, spansHosts: boolean): Promise<Claim> {
  const release = (): void => undefined;
  if (!choosesReach(ros)) return { ros, release };
  // Said outright, so that its nodes in other processes do not confine themselves.
  if (spansHosts) return { ros: withVariables(ros, { [RANGE]: 'SUBNET' }), release };
  return {
    ros: withVariables(ros, { [RANGE]: 'LOCALHOST' }),
    release: (await hold({ path: `\0${markerName(ros)}${process.pid}` })) ?? release,
  };
}

/** A program started beside a confined simulation is confined too: it would drive robots unseen. */
export function besideSimulation(ros: RosEnvironment): RosEnvironment {
  const isBeside =
    choosesReach(ros) && readFileSync('/proc/net/unix', 'latin1').includes(`@${markerName(ros)}`);
  return isBeside ? withVariables(ros, { [RANGE]: 'LOCALHOST' }) : ros;
}

/** Whether a DDS participant on this machine holds one of the domain's discovery ports. */
async function isInUse(domain: number): Promise<boolean> {
  for (let participant = 0; participant < PARTICIPANTS; participant++) {
    const socket = createSocket('udp4');
    try {
      // From the RTPS standard.
      await once(socket.bind(7410 + 250 * domain + 2 * participant, '127.0.0.1'), 'listening');
    } catch {
      return true;
    } finally {
      socket.close();
    }
  }
  return false;
}

/** Reserves a domain that nobody on this machine uses, and confines it to this machine. */
export async function claimDomain(ros: RosEnvironment): Promise<Claim> {
  for (const domain of DOMAINS.filter((one) => one !== domainId(ros))) {
    const release = await hold({ port: RESERVATION_PORT + domain, host: '127.0.0.1' });
    if (release && !(await isInUse(domain))) {
      const variables = {
        ROS_DOMAIN_ID: String(domain),
        [RANGE]: 'LOCALHOST',
        ROS_STATIC_PEERS: '',
        ROS_DISCOVERY_SERVER: '',
        ...(ros.distro === 'humble' && { ROS_LOCALHOST_ONLY: '1' }),
      };
      return { ros: withVariables(ros, variables), release };
    }
    release?.();
  }
  throw new Failure(
    `None of ${DOMAINS.length} ROS domains is free on this machine.`,
    'Run fewer tests at once, or name a domain in the scenario: stack.env.ROS_DOMAIN_ID.',
  );
}
