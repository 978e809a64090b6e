import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { NODES } from '../../nodes/index.js';
import { InputError } from '../core/errors.js';
import { nearestName, suggestName } from '../core/suggest.js';
import type { NodeDefinition } from '../runtime/node.js';
import type { RosEnvironment } from '../ros/dds/environment.js';

export const OUR_PACKAGE = 'rayrover';
const PACKAGE_INDEX = 'share/ament_index/resource_index/packages';

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function findOurNode(name: string): Promise<NodeDefinition> {
  if (Object.hasOwn(NODES, name)) return NODES[name]();
  throw new InputError(`rayrover has no node "${name}".`, suggestName(name, Object.keys(NODES)));
}

/** The first install prefix that holds the package, so that an overlay wins. */
export function findPackage(ros: RosEnvironment | undefined, name: string): string {
  if (!ros) {
    throw new InputError(
      `The package "${name}" needs ROS 2, and none is in use.`,
      "Source your ROS 2 workspace, and do not turn ROS off with the 'ros' option.",
    );
  }
  const listPrefixPackages = (prefix: string): string[] => namesIn(join(prefix, PACKAGE_INDEX));
  const prefix = ros.prefixes.find((one) => listPrefixPackages(one).includes(name));
  if (prefix) return prefix;
  const nearest = nearestName(name, [OUR_PACKAGE, ...ros.prefixes.flatMap(listPrefixPackages)]);
  throw new InputError(
    `The ROS 2 package "${name}" is not in ${ros.prefixes.join(', ')}.`,
    nearest ? `Did you mean "${nearest}"?` : 'Install it, or source the workspace that holds it.',
  );
}

export function findPackageProgram(
  ros: RosEnvironment | undefined,
  rosPackage: string,
  name: string,
): string {
  const folder = join(findPackage(ros, rosPackage), 'lib', rosPackage);
  if (isRunnable(join(folder, name))) return join(folder, name);
  const others = namesIn(folder).filter((other) => isRunnable(join(folder, other)));
  throw new InputError(
    `The package "${rosPackage}" has no executable "${name}".`,
    others.length > 0 ? suggestName(name, others) : `Check that it installs one in ${folder}.`,
  );
}

/** Throws unless a process started in `cwd` with this PATH would find the program. */
export function checkProgram(program: string, cwd: string, path = '/usr/bin:/bin'): void {
  if (!existsSync(`${cwd}/`)) {
    throw new InputError(`The folder ${cwd} does not exist.`, 'Correct "cwd", or make the folder.');
  }
  const folders = program.includes('/') ? [''] : path.split(delimiter);
  if (folders.some((folder) => isRunnable(resolve(cwd, folder, program)))) return;
  throw new InputError(
    program.includes('/')
      ? `${resolve(cwd, program)} is no program that can be run.`
      : `The program "${program}" is not on the PATH.`,
    'Check that it is installed and executable, and that each argument is an item of its own.',
  );
}
