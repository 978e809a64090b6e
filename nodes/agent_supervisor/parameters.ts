import { isIPv4 } from 'node:net';
import { InputError } from '../../src/core/errors.js';
import { AGENT_CHOICES } from '../../src/hardware/agent/find-agent.js';
import {
  type AgentLimits,
  type AgentLink,
  EVERY_INTERFACE,
} from '../../src/hardware/agent/settings.js';
import { parameter, type ParameterSpec, type ParametersOf } from '../../src/runtime/parameters.js';

function seconds(value: number, description: string, min = 0.01): ParameterSpec<'double'> {
  return parameter('double', value, description, { min, max: 3600 });
}

export const AGENT_PARAMETERS = {
  agent: parameter(
    'string',
    'auto',
    'auto takes an installed agent if there is one, else the built-in.',
    { choices: AGENT_CHOICES },
  ),
  agent_executable: parameter('string', '', 'The installed agent to run. Empty looks for one.'),
  transport: parameter('string', 'serial', 'How the board is linked; udp and wifi mean udp4.', {
    choices: ['serial', 'multiserial', 'udp4', 'udp', 'wifi'],
  }),
  serial_port: parameter('string', '/dev/ttyUSB0', "The board's port."),
  serial_ports: parameter('string_array', [], 'The ports of multiserial. Empty is serial_port.'),
  // Opening a port at 1200 or 134 baud sends some boards to their boot loader.
  baudrate: parameter('integer', 921_600, "The firmware's baud rate.", { min: 2400, max: 1e8 }),
  udp_port: parameter('integer', 8888, 'The port of udp4.', { min: 1, max: 65_535 }),
  udp_address: parameter(
    'string',
    EVERY_INTERFACE,
    'Where udp4 listens. Any other needs the built-in agent.',
  ),
  verbosity: parameter(
    'integer',
    4,
    "An installed agent's -v. Below 4 it would not report its clients.",
    {
      min: 4,
      max: 6,
    },
  ),
  board_topic: parameter(
    'string',
    'odom/unfiltered',
    'The Odometry that shows the board to be alive. Empty trusts its session.',
  ),
  reset_board: parameter(
    'bool',
    false,
    'Reset an ESP32 through RTS, once, if it does not connect.',
  ),
  start_timeout: seconds(10, "Seconds to wait for the agent's first report on its port."),
  hang_timeout: seconds(3, 'Seconds that the agent may be stopped, or answer no ping.'),
  replug_timeout: seconds(1, 'Seconds that the agent may take to open a port that is there.'),
  // linorobot2's firmware boots for 7 s, and on UDP takes 6 s to notice a restarted agent.
  client_timeout: seconds(15, 'Seconds to wait for a board, and then for its first message.'),
  silence_timeout: seconds(1, 'Seconds with no message after which the board is silent.'),
  silence_restart: seconds(
    15,
    'Seconds of silence that restart the agent of a lone serial port; 0 is never.',
    0,
  ),
  session_timeout: seconds(
    10,
    'Seconds after which the built-in agent drops a silent board; 0 is never.',
    0,
  ),
  stop_timeout: seconds(0.5, 'Seconds from SIGINT to SIGTERM, and from that to SIGKILL.'),
  restart_delay: seconds(0.5, 'Seconds before a restart. It doubles with each that follows.'),
  max_restart_delay: seconds(10, 'The longest wait before a restart, in seconds.'),
};
type Parameters = ParametersOf<typeof AGENT_PARAMETERS>;

function serialDevices({ transport, serial_port, serial_ports }: Parameters): string[] {
  if (transport === 'serial' && serial_ports.length > 0) {
    throw new InputError(
      'serial_ports is given, but transport is serial, which has one port.',
      'Set transport to multiserial, or use serial_port.',
    );
  }
  const listed = transport === 'serial' ? [serial_port] : serial_port.trim().split(/\s+/);
  const devices = serial_ports.length > 0 ? serial_ports : listed;
  for (const [index, device] of devices.entries()) {
    if (device.trim() === '' || device.startsWith('-')) {
      throw new InputError(
        `"${device}" is not a serial port.`,
        'Give a path such as /dev/ttyUSB0.',
      );
    }
    if (transport === 'multiserial' && /\s/.test(device)) {
      throw new InputError(
        `The agent would split the port "${device}" at its space.`,
        'Give each port as an item of its own, by a name with no space.',
      );
    }
    if (devices.indexOf(device) !== index) {
      throw new InputError(`The port ${device} is listed twice.`, 'List each port once.');
    }
  }
  return devices;
}

export function agentLink(parameters: Parameters): AgentLink {
  const { transport, baudrate, udp_port, udp_address: udpAddress } = parameters;
  if (!isIPv4(udpAddress)) {
    throw new InputError(
      `udp_address must be an IPv4 address of this machine, but is "${udpAddress}".`,
      `Give one such as 192.168.1.10, or ${EVERY_INTERFACE} for all.`,
    );
  }
  return transport === 'serial' || transport === 'multiserial'
    ? { transport, devices: serialDevices(parameters), baudrate, udpPort: 0, udpAddress }
    : { transport: 'udp4', devices: [], baudrate: 0, udpPort: udp_port, udpAddress };
}

export function agentLimits(parameters: Parameters): AgentLimits {
  return {
    start: parameters.start_timeout,
    hang: parameters.hang_timeout,
    replug: parameters.replug_timeout,
    client: parameters.client_timeout,
    silence: parameters.silence_timeout,
    silenceRestart: parameters.silence_restart,
    restartDelay: parameters.restart_delay,
    maxRestartDelay: parameters.max_restart_delay,
  };
}
