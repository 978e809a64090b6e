import { InvalidArgumentError, Option, type Command } from 'commander';
import { Failure, InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { isProblem } from '../../hardware/links/keep-open.js';
import { inspectPort, NO_DEVICE_FIX } from '../../hardware/links/problems.js';
import { findHolders } from '../../hardware/ports/holders.js';
import { identifyPort, LISTEN_SECONDS, type Role } from '../../hardware/ports/identify.js';
import {
  findDevice,
  listSerialDevices,
  type SerialDevice,
  type UsbIdentity,
} from '../../hardware/ports/list.js';
import { udevRules } from '../../hardware/ports/udev.js';
import { describeProblem, portJson, portTable, type PortReport } from './report.js';

interface Options {
  readonly identify?: boolean;
  readonly listen: number;
  readonly udev?: boolean;
  readonly lidar?: string;
  readonly board?: string;
  readonly json?: boolean;
}

const MAX_LISTEN_SECONDS = 60;
const ROLES: readonly Role[] = ['lidar', 'board'];

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_LISTEN_SECONDS) return seconds;
  throw new InvalidArgumentError(`Expected seconds, above 0 and at most ${MAX_LISTEN_SECONDS}.`);
}

/** A named port need not be listed: it may be a pseudo-terminal. */
function namedPort(name: string, devices: readonly SerialDevice[]): SerialDevice {
  const path = resolveUserPath(name);
  const problem = inspectPort(path);
  if (problem?.kind === 'absent' || problem?.kind === 'failed') {
    throw new InputError(problem.problem, problem.fix);
  }
  return findDevice(devices, path) ?? { path, console: false, holders: findHolders(path) };
}

async function examine(port: SerialDevice, seconds: number | undefined): Promise<PortReport> {
  if (port.console) return port;
  const problem = inspectPort(port.path);
  if (problem || seconds === undefined) return { ...port, problem };
  const result = await identifyPort(port.path, seconds);
  return isProblem(result) ? { ...port, problem: result } : { ...port, identified: result };
}

function requireUsb({ path, usb }: SerialDevice): UsbIdentity {
  if (usb) return usb;
  throw new InputError(
    `${path} is not a USB device, so no rule can be made for it.`,
    'Use its name as it is.',
  );
}

/** What the user says is on a port counts for more than what was heard there. */
function rulesFor(
  stated: readonly { role: Role; usb: UsbIdentity }[],
  reports: readonly PortReport[],
  devices: readonly SerialDevice[],
): string {
  const heard = reports.flatMap(({ identified, usb }) =>
    identified && usb && !stated.some((other) => other.usb === usb)
      ? [{ role: identified.role, usb }]
      : [],
  );
  if (stated.length + heard.length > 0) return udevRules([...stated, ...heard], devices);
  throw new Failure(
    'No lidar and no board was found on a USB port, so there are no rules to print.',
    'Plug them in and stop the robot, or say which is which with --lidar PORT and --board PORT.',
  );
}

async function run(names: readonly string[], options: Options): Promise<void> {
  const devices = listSerialDevices();
  const stated = ROLES.flatMap((role) => {
    const name = options[role];
    return name === undefined ? [] : [{ role, usb: requireUsb(namedPort(name, devices)) }];
  });
  if (stated.length === 2 && stated[0].usb === stated[1].usb) {
    throw new InputError('--lidar and --board name the same device.', 'Give each its own port.');
  }
  const named = names.map((name) => namedPort(name, devices));
  const ports =
    named.length > 0
      ? named.filter((port, index) => named.indexOf(findDevice(named, port.path) ?? port) === index)
      : devices;

  const identify = options.identify ?? (options.udev && stated.length === 0);
  // A built-in port may carry Bluetooth or a login, so it is opened only when it is named.
  const listensTo = (port: SerialDevice): boolean => !!identify && (named.length > 0 || !!port.usb);
  if (ports.some(listensTo)) {
    console.error('Listening to the free ports. Opening a port may reset an ESP32.');
  }
  const reports = await Promise.all(
    ports.map((port) => examine(port, listensTo(port) ? options.listen : undefined)),
  );
  // A port in use is as it should be, unless it was to be listened to.
  const problems = reports.flatMap(({ problem }) =>
    problem && (identify || problem.kind !== 'busy') ? [describeProblem(problem)] : [],
  );

  if (options.udev) {
    for (const problem of problems) console.error(problem);
    const rules = rulesFor(stated, reports, devices);
    console.log(
      options.json ? JSON.stringify({ ports: reports.map(portJson), rules }) : rules.trimEnd(),
    );
  } else if (options.json) {
    console.log(JSON.stringify(reports.map(portJson)));
  } else {
    const table = reports.length > 0 ? [portTable(reports)] : [];
    const none = named.length === 0 && !devices.some(({ usb }) => usb);
    const notes = none ? [`No USB serial device is plugged in.\n  Fix: ${NO_DEVICE_FIX}`] : [];
    console.log([...table, ...problems, ...notes].join('\n\n'));
  }
}

const DETAILS = `
A port is never written to, and one that is in use is not opened. A board that
has stopped asking for an agent is silent, so reset it while the command
listens. A udev rule goes by the serial number, or by the USB socket if that
number is missing, shared or a factory default.

--json is a list with path, by_id, by_path, vendor_id, product_id,
serial_number, manufacturer, product, socket, chip, holders, device, baud_rate,
problem, fix and status: lidar, board, free, console, absent, forbidden, busy,
silent, unrecognised or failed. With --udev it has ports and rules.`;

export function define(command: Command): void {
  command
    .description('list serial ports, tell the lidar from the board, and print udev rules')
    .addHelpText('after', DETAILS)
    .argument('[ports...]', 'only these ports')
    .option('--identify', 'listen to each free USB or named port; this may reset an ESP32')
    .option('--listen <seconds>', 'how long at each baud rate', parseSeconds, LISTEN_SECONDS)
    .option(
      '--udev',
      'print rules for lasting names; identifies, unless --lidar or --board is given',
    );
  for (const role of ROLES) {
    const help = `for --udev: the ${role}'s port`;
    command.addOption(new Option(`--${role} <port>`, help).implies({ udev: true }));
  }
  command.option('--json', 'print one JSON value').action(run);
}
