import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { confinedProfile, EXTERNAL_BAUD_RATES } from './external-agent.js';
import { type AgentLink, EVERY_INTERFACE } from './settings.js';

export const AGENT_CHOICES = ['auto', 'builtin', 'external'] as const;

export interface AgentSearch {
  /** A path, or a name on the PATH. When it is given, nothing else is tried. */
  readonly executable?: string;
  /** ROS install prefixes, as a list or as the variable's text. Default: AMENT_PREFIX_PATH. */
  readonly prefixes?: string | readonly string[];
  /** Folders of programs, likewise. Default: PATH, then the folder of snaps. */
  readonly path?: string | readonly string[];
}

export interface FoundAgent {
  /** The words that come before the agent's own arguments. */
  readonly command: string[];
  /** Which kind of install it is, for people to read. */
  readonly source: string;
}

const PROGRAMS = [
  ['MicroXRCEAgent', 'the standalone Micro XRCE-DDS Agent'],
  ['micro-ros-agent', 'the micro-ros-agent snap'],
  ['micro-xrce-dds-agent', 'the micro-xrce-dds-agent snap'],
] as const;

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function lookIn(
  folders: string | readonly string[],
  name: string,
  source: string,
): FoundAgent | undefined {
  const file = (typeof folders === 'string' ? folders.split(delimiter) : folders)
    .filter((folder) => folder !== '')
    .map((folder) => resolve(folder, name))
    .find(isProgram);
  return file === undefined ? undefined : { command: [file], source };
}

/** Finds the agent's own binary: `ros2 run` would not pass our signals on to it. */
export function findAgent({
  executable,
  prefixes = process.env.AMENT_PREFIX_PATH ?? '',
  path = `${process.env.PATH ?? ''}${delimiter}/snap/bin`,
}: AgentSearch = {}): FoundAgent | undefined {
  if (executable) {
    return lookIn(executable.includes('/') ? ['.'] : path, executable, 'agent_executable');
  }
  const packaged = join('lib', 'micro_ros_agent', 'micro_ros_agent');
  let found = lookIn(prefixes, packaged, 'the ROS package micro_ros_agent');
  for (const [name, source] of PROGRAMS) found ??= lookIn(path, name, source);
  return found;
}

/** How to get an agent, in several lines. */
function agentInstallAdvice(distro: string | undefined): string {
  return [
    'Build the micro-ROS agent in a colcon workspace, with ROS 2 sourced:',
    `  git clone -b ${distro || '$ROS_DISTRO'} https://github.com/micro-ROS/micro_ros_setup.git src/micro_ros_setup`,
    '  rosdep install --from-paths src --ignore-src -y && colcon build && source install/setup.bash',
    '  ros2 run micro_ros_setup create_agent_ws.sh && ros2 run micro_ros_setup build_agent.sh',
    '  source install/setup.bash',
    'Or install it with `sudo snap install micro-ros-agent`, put MicroXRCEAgent on the PATH, or name a program with agent_executable.',
  ].join('\n');
}

/** What an installed agent cannot do of this link, as the end of a sentence. */
function findObstacle(
  { transport, baudrate, udpAddress }: AgentLink,
  found: FoundAgent | undefined,
): string | undefined {
  // A snap has a /tmp of its own, so it cannot read the profile.
  if (found?.command[0].includes('/snap/bin/') && confinedProfile(process.env)) {
    return 'keep within the range that ROS 2 is confined to, if it is a snap';
  }
  if (transport === 'udp4') {
    return udpAddress === EVERY_INTERFACE ? undefined : `listen on ${udpAddress} alone`;
  }
  return EXTERNAL_BAUD_RATES.includes(baudrate) ? undefined : `set a port to ${baudrate} baud`;
}

/** Returns the installed agent to run, or undefined for the built-in one. */
export function chooseAgent(
  choice: string,
  link: AgentLink,
  search: AgentSearch = {},
): FoundAgent | undefined {
  const { executable } = search;
  if (choice === 'builtin' && executable) {
    throw new InputError(
      'agent:=builtin runs no other program, but agent_executable names one.',
      'Leave out one of the two.',
    );
  }
  const found = choice === 'builtin' ? undefined : findAgent(search);
  const obstacle = findObstacle(link, found);
  if (choice !== 'external' && !executable) return obstacle ? undefined : found;
  if (found && !obstacle) return found;
  const builtin = `${executable ? 'Leave out agent_executable, and use' : 'Use'} agent:=builtin`;
  if (found)
    throw new InputError(
      `An installed micro-ROS agent cannot ${obstacle}.`,
      `${builtin}, which can.`,
    );
  throw executable
    ? new InputError(
        `agent_executable is "${executable}", but no such program can be run.`,
        'Give the path of an executable file, with no arguments, or leave it out.',
      )
    : new InputError(
        'No micro-ROS agent is installed, and agent:=external needs one.',
        `${builtin}, or install one. ${agentInstallAdvice(process.env.ROS_DISTRO)}`,
      );
}
