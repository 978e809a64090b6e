import { accessSync, constants, statSync, type Stats } from 'node:fs';
import { userInfo } from 'node:os';
import { errorCode, errorMessage } from '../../core/errors.js';
import {
  describeHolders,
  findHolders,
  majorNumber,
  orNothing,
  readText,
  type Holder,
} from '../ports/holders.js';
import { listDeviceNodes } from '../ports/list.js';
import type { LinkProblem } from './byte-link.js';

const SAMPLE_BYTES = 16;
/** Major numbers: /dev/null and its like, and the user's own terminal and the console. */
const NEVER_PORTS = [1, 5];
const GROUP_READ_WRITE = 0o060;

export const NO_DEVICE_FIX =
  'Plug the device in with a data cable, or name another port. If its port vanishes seconds ' +
  'after it appears, brltty has taken it: "sudo apt remove brltty".';

export function silentPort(name: string): LinkProblem {
  return {
    kind: 'silent',
    problem: `${name} is open, but no bytes arrive.`,
    fix:
      'Check that the device has power and is wired, or set to send, to this port. ' +
      '"rayrover ports --identify" shows what is on each serial port.',
  };
}

export function hexSample(bytes: Uint8Array): string {
  return Array.from(bytes.subarray(0, SAMPLE_BYTES), (byte) => byte.toString(16).padStart(2, '0'))
    .join(' ')
    .toUpperCase();
}

/** @param expected In the plural, such as "LD19 frames". */
export function unrecognisedBytes(name: string, sample: Uint8Array, expected: string): LinkProblem {
  return {
    kind: 'unrecognised',
    problem: `Bytes arrive on ${name}, but they are not ${expected}: ${hexSample(sample)}`,
    fix:
      'Check the baud rate, the model, and that this is not the port of another device. ' +
      '"rayrover ports --identify" shows what is on each serial port.',
  };
}

export function absentPort(path: string): LinkProblem {
  const others = listDeviceNodes()
    .filter((device) => !device.console)
    .map(({ path, chip }) => (chip ? `${path} (${chip})` : path));
  const present =
    others.length > 0 ? `Serial devices here: ${others.join(', ')}.` : 'No serial device is here.';
  return {
    kind: 'absent',
    problem: `${path} does not exist. ${present}`,
    fix: NO_DEVICE_FIX,
  };
}

function remedyFor(path: string, { gid, mode }: Stats): string {
  if (gid === 0 || (mode & GROUP_READ_WRITE) !== GROUP_READ_WRITE) {
    return `No group that a user can join may use it. "rayrover ports --udev" prints rules that change that; until it is replugged, so does "sudo chown $USER ${path}".`;
  }
  const [group, , , members = ''] =
    readText('/etc/group')
      ?.split('\n')
      .map((line) => line.split(':'))
      .find((fields) => fields[2] === String(gid)) ?? [];
  if (!group) return `Join its group, ${gid}. For a container, that is "--group-add ${gid}".`;
  const user = orNothing(() => userInfo().username);
  return user && members.split(',').includes(user)
    ? `You joined the group ${group} after this login began. Log out and in again.`
    : `Join its group with "sudo usermod -aG ${group} $USER", then log out and in again.`;
}

export function forbiddenPort(path: string, stats?: Stats): LinkProblem {
  return {
    kind: 'forbidden',
    problem: `This user may not open ${path}.`,
    fix: stats
      ? remedyFor(path, stats)
      : 'Check the permissions of the folders above it. A container needs it passed with "--device".',
  };
}

export function busyPort(path: string, holders: readonly Holder[] = []): LinkProblem {
  const problem = `${path} is in use by ${describeHolders(holders) || 'another program'}.`;
  if (holders.some(({ pid }) => pid === process.pid)) {
    return {
      kind: 'busy',
      problem: `${path} is in use by another node of this process.`,
      fix: 'Give the lidar and the board a port each. "rayrover ports" lists them.',
    };
  }
  const find = holders.length > 0 ? '' : ` ("sudo fuser -v ${path}" names it)`;
  const modemManager =
    holders.length === 0 || holders.some(({ name }) => name === 'ModemManager')
      ? ' ModemManager probes new ports: the rules from "rayrover ports --udev" keep it away.'
      : '';
  return {
    kind: 'busy',
    problem,
    fix: `Stop that program${find}, or name another port.${modemManager}`,
  };
}

export function failedPort(path: string, reason: string): LinkProblem {
  return {
    kind: 'failed',
    problem: `${path} cannot be used as a serial port: ${reason}.`,
    fix: 'Name a serial device; "rayrover ports" lists them. If this is one, replug it.',
  };
}

/**
 * What stands in the way of opening a serial port, found without opening it, since that can reset a
 * board. The micro-ROS agent takes no lock, so any process that has it open makes it busy.
 */
export function inspectPort(path: string): LinkProblem | undefined {
  let stats: Stats | undefined;
  try {
    stats = statSync(path);
    if (!stats.isCharacterDevice()) return failedPort(path, 'it is not a device');
    if (NEVER_PORTS.includes(majorNumber(stats.rdev))) return failedPort(path, 'it is not a port');
    accessSync(path, constants.R_OK | constants.W_OK);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return absentPort(path);
    if (code === 'EACCES') return forbiddenPort(path, stats);
    return code === 'EPERM' ? forbiddenPort(path) : failedPort(path, code ?? errorMessage(error));
  }
  const holders = findHolders(path);
  return holders.length > 0 ? busyPort(path, holders) : undefined;
}
