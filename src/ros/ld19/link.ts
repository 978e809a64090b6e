// Where the lidar's bytes come from, and what to tell the user when none do.
import { isIP } from 'node:net';
import { InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import type { LidarModel } from '../../hardware/ld19/models.js';
import type { Verdicts } from '../../hardware/ld19/watchdog.js';
import type { ByteSource, LinkProblem, SourceEvents } from '../../hardware/links/byte-link.js';
import { silentPort, unrecognisedBytes } from '../../hardware/links/problems.js';
import { openUdpClientSource, openUdpSource } from '../../hardware/links/udp.js';
import type { NodeContext } from '../../runtime/node.js';
import { BEST_EFFORT, type Qos } from '../../runtime/transport.js';
import type { Ld19Parameters } from './parameters.js';

/** A board's publisher is best effort, and may send each frame alone: this is a second of them. */
const RAW_SCAN_QOS: Qos = { ...BEST_EFFORT, depth: 2000 };
/** What the vendor's SDK sends to a server, so that it learns where to send. */
const GREETING = Uint8Array.of(0xa5, 0x5a, 0, 0);

type Context = NodeContext<Ld19Parameters>;

export async function checkLink(parameters: Ld19Parameters): Promise<void> {
  const { comm_mode: mode, port_name: port, port_baudrate: baud, server_ip: address } = parameters;
  if (mode === 'serial' && !port) {
    throw new InputError('"port_name" is empty.', 'Name the port: "rayrover ports" lists them.');
  }
  if (mode === 'serial' && baud > 0) {
    (await import('../../hardware/links/serial-port.js')).checkBaudRate(baud);
  }
  if (mode.startsWith('udp') && !isIP(address) && !/^[a-z\d][\w.-]*$/i.test(address)) {
    throw new InputError(
      `"server_ip" must be an address or a host name, but is "${address}".`,
      'Give one such as 127.0.0.1, and the port in "server_port".',
    );
  }
}

function openTopicSource(context: Context, events: SourceEvents): ByteSource {
  const topic = context.parameters.raw_scan_topic;
  context.subscribe(
    topic,
    'std_msgs/msg/UInt8MultiArray',
    ({ data }) => events.data(data),
    RAW_SCAN_QOS,
  );
  return { name: context.resolve(topic), reopen: () => undefined, close: () => Promise.resolve() };
}

export async function openLink(
  context: Context,
  model: LidarModel,
  events: SourceEvents,
): Promise<ByteSource> {
  const { parameters } = context;
  const udp = { address: parameters.server_ip, port: parameters.server_port };
  switch (parameters.comm_mode) {
    case 'topic':
      return openTopicSource(context, events);
    case 'udp_client':
      return openUdpClientSource({ ...udp, greeting: GREETING }, events);
    case 'serial': {
      // Only a serial port needs the serialport addon.
      const { openSerialSource } = await import('../../hardware/links/serial.js');
      const baudRate = parameters.port_baudrate || model.baudRate;
      return openSerialSource({ path: resolveUserPath(parameters.port_name), baudRate }, events);
    }
    default:
      return openUdpSource(udp, events);
  }
}

/** A socket that only listens, or a subscription, gains nothing from being opened again. */
export function reopensWhenSilent({ comm_mode: mode }: Ld19Parameters): boolean {
  return mode === 'serial' || mode === 'udp_client';
}

function silenceOn(name: string, parameters: Ld19Parameters): LinkProblem {
  const { comm_mode: mode, server_ip: address, server_port: port } = parameters;
  if (mode === 'serial') return silentPort(name);
  let fix = `Check that the board has power, is on this network and sends to this machine's port ${port}, and that no firewall is in the way.`;
  if (mode === 'topic') {
    fix =
      'Check that the board is connected to its agent and publishes there, or name its topic with lidar_raw_topic:=TOPIC (for this node alone, -p raw_scan_topic:=TOPIC).';
  } else if (mode === 'udp_client') {
    fix = `Check that the board has power, and serves on ${address}, port ${port}.`;
  } else if (/^(127\.|::1$|localhost$)/.test(address)) {
    fix = `${address} hears only this machine. For a board on Wi-Fi, add lidar_address:=0.0.0.0 (for this node alone, -p server_ip:=0.0.0.0).`;
  }
  return { kind: 'silent', problem: `No bytes arrive on ${name}.`, fix };
}

/** @param linkName Gives the link's name, which follows a device that comes back as another. */
export function linkVerdicts(parameters: Ld19Parameters, linkName: () => string): Verdicts {
  return {
    silent: () => silenceOn(linkName(), parameters),
    unrecognised: (sample) => unrecognisedBytes(linkName(), sample, 'LD19 frames'),
    stalled: () => ({
      kind: 'failed',
      problem: `LD19 frames arrive on ${linkName()}, but they make no whole turn.`,
      fix: 'Check that the lidar spins freely on a steady 5 V, that the link loses no data, and that only one lidar sends on it.',
    }),
  };
}
