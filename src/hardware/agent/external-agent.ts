// An installed micro-ROS agent: its options, and the DDS settings that it needs.
import { startChild } from '../../core/process/child.js';
import { AgentLogParser } from './agent-log.js';
import type { AgentLink, AgentProgram } from './settings.js';

/** At any other rate, it sets the port's speed to 0 and carries on. */
export const EXTERNAL_BAUD_RATES = [
  2400, 4800, 9600, 19_200, 38_400, 57_600, 115_200, 230_400, 460_800, 500_000, 576_000, 921_600,
  1_000_000, 1_152_000, 1_500_000, 2_000_000, 2_500_000, 3_000_000, 3_500_000, 4_000_000,
];
/** How many participants on a host are sought by unicast. ROS 2 seeks as many. */
const PEER_RANGE = 32;

/** Each value is a word of its own, since the agent silently ignores `-b921600`. */
export function agentArguments(link: AgentLink, verbosity: number): string[] {
  const { transport, devices, baudrate, udpPort } = link;
  const where =
    transport === 'udp4'
      ? ['--port', udpPort]
      : [transport === 'serial' ? '--dev' : '--devs', devices.join(' '), '-b', baudrate];
  return [transport, ...where, '-v', verbosity].map(String);
}

/**
 * The agent is no ROS program, and ignores the variables that confine ROS 2. This Fast DDS profile
 * does as they ask. Undefined if they ask nothing.
 */
export function confinedProfile(env: NodeJS.ProcessEnv): string | undefined {
  const range = env.ROS_AUTOMATIC_DISCOVERY_RANGE;
  if (env.ROS_LOCALHOST_ONLY !== '1' && range !== 'LOCALHOST' && range !== 'OFF') return undefined;
  // With a discovery server, the range does not apply.
  if (env.ROS_DISCOVERY_SERVER && env.ROS_LOCALHOST_ONLY !== '1') return undefined;
  const listed = env.ROS_LOCALHOST_ONLY === '1' || range === 'OFF' ? '' : env.ROS_STATIC_PEERS;
  const peers = (listed ?? '')
    .split(';')
    .flatMap((peer) => /^\s*([\w.-]+)(:\d+)?\s*$/.exec(peer)?.[1] ?? []);
  const locators = ['127.0.0.1', ...peers].map(
    (peer) => `<locator><udpv4><address>${peer}</address></udpv4></locator>`,
  );
  const loopback = '<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>';
  // A unicast locator of its own keeps it from listening for multicast.
  return `<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors><transport_descriptor>
    <transport_id>confined</transport_id><type>UDPv4</type>
    <maxInitialPeersRange>${PEER_RANGE}</maxInitialPeersRange>${peers.length > 0 ? '' : loopback}
  </transport_descriptor></transport_descriptors>
  <participant profile_name="confined" is_default_profile="true"><rtps>
    <builtin>
      <metatrafficUnicastLocatorList><locator/></metatrafficUnicastLocatorList>
      <initialPeersList>${locators.join('')}</initialPeersList>
    </builtin>
    <userTransports><transport_id>confined</transport_id></userTransports>
    <useBuiltinTransports>false</useBuiltinTransports>
  </rtps></participant>
</profiles>
`;
}

/**
 * @param stopTimeout Seconds from each signal to the next.
 * @param variables Those of the ROS 2 that it serves.
 */
export function externalAgent(
  program: readonly string[],
  verbosity: number,
  stopTimeout: number,
  variables: NodeJS.ProcessEnv,
): AgentProgram {
  const profile = confinedProfile(variables);
  let profileFile: string | undefined;
  return {
    command: (link) => [...program, ...agentArguments(link, verbosity)],

    start(link, read, reaper, log) {
      profileFile ??= profile && reaper.keepFile(profile, 'fastdds.xml');
      const env = {
        // Any signal ends it on the spot, which would leave its shared memory in /dev/shm.
        FASTDDS_BUILTIN_TRANSPORTS: process.env.FASTDDS_BUILTIN_TRANSPORTS ?? 'UDPv4',
        // Fast DDS 3 has another name for it.
        ...(profileFile && {
          FASTRTPS_DEFAULT_PROFILES_FILE: profileFile,
          FASTDDS_DEFAULT_PROFILES_FILE: profileFile,
        }),
      };
      const command = [...program, ...agentArguments(link, verbosity)];
      const settings = { command, env, sigtermTimeout: stopTimeout, sigkillTimeout: stopTimeout };
      return startChild(settings, reaper, log, (stream) => {
        const parser = new AgentLogParser(read);
        stream.on('data', (bytes: Buffer) => parser.push(bytes)).on('end', () => parser.flush());
      });
    },
  };
}
