// Reads /sys, /dev and /proc. No port is opened, since that can reset a board.
import { join } from 'node:path';
import { findAgent } from '../hardware/agent/find-agent.js';
import { inspectPort } from '../hardware/links/problems.js';
import { findHolders, type Holder, namesIn, readText } from '../hardware/ports/holders.js';
import { listDeviceNodes, resolveLink } from '../hardware/ports/list.js';
import type { Hardware } from '../model/hardware.js';
import { advice, listed, passed, problem, type Result } from '../ros/checks/finding.js';
import type { RosEnvironment } from '../ros/dds/environment.js';
import { domainInUse } from './ros-checks.js';

/** The programs that hold a running robot's ports, by the first 15 letters of their names. */
const OWN_PROGRAMS =
  /^(node|MainThread|rayrover|micro[-_]ros[-_]agent|MicroXRCEAgent|micro-xrce|ldlidar)/;
/** The first that has a file of some name hides it in the others. */
const RULE_FOLDERS = ['etc/udev/rules.d', 'usr/lib/udev/rules.d', 'lib/udev/rules.d'];
/** An active rule for the CP210x or the CH340. Later releases narrow it by the maker's name. */
const BRLTTY_GRAB = /^(?!#|.*ATTRS?\{(manufacturer|idVendor)\}).*(10c4\/ea60|1a86\/7523)/m;

/** @param executable As the launch's `agent_executable`. */
export function checkAgent(ros: RosEnvironment | undefined, executable?: string): Result {
  const agent = findAgent({ prefixes: ros?.prefixes, executable });
  if (agent) return passed('agent', `The micro-ROS agent: ${agent.command.join(' ')}`);
  if (!executable) return passed('agent', 'The micro-ROS agent: the built-in one');
  return problem(
    'agent',
    `agent_executable is "${executable}", but no such program can be run.`,
    'Give the path of an executable file, or leave it out for the built-in agent.',
  );
}

/** Services that seize USB serial adapters. @param root The file system to look in. */
export function checkPortThieves(needed: boolean, root = '/'): Result[] {
  const rules = new Map<string, string>();
  for (const folder of RULE_FOLDERS.map((name) => join(root, name)).reverse()) {
    for (const name of namesIn(folder)) rules.set(name, readText(join(folder, name)) ?? '');
  }
  const results: Result[] = [];
  if ([...rules].some(([name, text]) => name.includes('brltty') && BRLTTY_GRAB.test(text))) {
    results.push(
      (needed ? problem : advice)(
        'brltty',
        'brltty is set to seize CP210x or CH340 adapters, whose ports then vanish within seconds.',
        'Unless you use a braille display: sudo apt remove brltty',
      ),
    );
  }
  const isRunning = namesIn(join(root, 'proc')).some(
    (pid) => /^\d+$/.test(pid) && readText(join(root, 'proc', pid, 'comm')) === 'ModemManager',
  );
  const ownRules = namesIn(join(root, RULE_FOLDERS[0])).map((name) => rules.get(name));
  if (isRunning && !ownRules.some((text) => text?.includes('ID_MM_DEVICE_IGNORE'))) {
    results.push(
      advice(
        'modem_manager',
        'ModemManager is running, and may probe a board or a lidar when it is plugged in.',
        'Install the rules that "rayrover ports --udev" prints, or: sudo systemctl disable --now ModemManager',
      ),
    );
  }
  return results.length > 0 ? results : [passed('brltty', 'No brltty or ModemManager in the way')];
}

/** USB serial devices that this user may not open, but for those in `known`. */
export function checkPermissions(known: readonly string[]): Result[] {
  const paths = listDeviceNodes()
    .filter(({ usb }) => usb)
    .map(({ path }) => path);
  const forbidden = paths
    .filter((path) => !known.some((port) => resolveLink(port) === resolveLink(path)))
    .flatMap((path) => inspectPort(path) ?? [])
    .filter(({ kind }) => kind === 'forbidden');
  if (forbidden.length > 0)
    return forbidden.map((one) => advice('permissions', one.problem, one.fix));
  return [passed('permissions', `USB serial devices: ${listed(paths) || 'none'}`)];
}

/** The serial ports that a robot uses, by what is on each. */
export function listPorts({ board, lidar }: Hardware): [device: string, path: string][] {
  const ports: [string, string][] = [];
  if (board.transport === 'serial') ports.push(['board', board.serialPort]);
  if (lidar.model !== 'none' && lidar.commMode === 'serial')
    ports.push(['lidar', lidar.serialPort]);
  return ports;
}

function checkPort(device: string, path: string): Result {
  const fault = inspectPort(path);
  if (!fault) return passed('port', `The ${device}'s port, ${path}, is there and free`);
  const holders = fault.kind === 'busy' ? findHolders(path) : [];
  // An agent_executable may have any name, but what a launch starts carries its mark.
  const isOurs = ({ name, pid }: Holder): boolean =>
    OWN_PROGRAMS.test(name) ||
    (readText(`/proc/${pid}/environ`) ?? '').includes('RAYROVER_LAUNCH_');
  if (holders.length === 1 && isOurs(holders[0])) {
    return passed(
      'port',
      `The ${device}'s port, ${path}, is in use by ${holders[0].name} (process ${holders[0].pid})`,
    );
  }
  return problem('port', `The ${device}'s port: ${fault.problem}`, fault.fix);
}

export function checkRobot(hardware: Hardware): Result[] {
  if (!hardware.real)
    return [passed('robot', 'The robot file describes no wiring, so it needs no port')];
  const ports = listPorts(hardware);
  const results = ports.map(([device, path]) => checkPort(device, path));
  if (new Set(ports.map(([, path]) => resolveLink(path) ?? path)).size < ports.length) {
    results.push(
      problem(
        'port',
        `The board and the lidar are both given ${hardware.board.serialPort}.`,
        'Give each its own serial_port in the robot file. "rayrover ports" lists them.',
      ),
    );
  }
  const { domainId } = hardware.board;
  if (domainId !== undefined && domainId !== domainInUse()) {
    results.push(
      problem(
        'domain',
        `The board is in ROS domain ${domainId}, but this shell is in ${domainInUse()}, so they cannot hear each other.`,
        `export ROS_DOMAIN_ID=${domainId}`,
      ),
    );
  }
  return results;
}
