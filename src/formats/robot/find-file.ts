import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { InputError } from '../../core/errors.js';
import { packagePath, resolveUserPath } from '../../core/paths.js';
import { suggestName } from '../../core/suggest.js';
import { readYamlFile } from '../yaml/yaml-file.js';
import { CHIPS, SIM_MCUS } from './hardware.js';
import { asBlock } from './source.js';

const SUFFIX = '_config.yaml';
const BOARDS = [...SIM_MCUS, ...CHIPS];
/** linorobot2 generates these robots, and they are our default one. */
const BARE_ROBOTS = BOARDS.map((board) => `bare_${board}`);

export function builtInRobots(): string[] {
  return readdirSync(packagePath('config', 'robots'))
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => parse(file).name);
}

/** The path of a built-in robot, or of the user's file. */
export function pathOfRobot(fileOrName: string): string {
  const names = builtInRobots();
  if (names.includes(fileOrName)) return packagePath('config', 'robots', `${fileOrName}.yaml`);
  const file = resolveUserPath(fileOrName);
  if (/[/.]/.test(fileOrName) || existsSync(file)) return file;
  throw new InputError(
    `"${fileOrName}" is neither a built-in robot nor a file.`,
    suggestName(fileOrName, names),
  );
}

function robotsIn(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const files = readdirSync(folder).filter((file) => file.endsWith(SUFFIX));
  return files.map((file) => file.slice(0, -SUFFIX.length)).sort();
}

function controllerIn(file: string): unknown {
  try {
    return asBlock(asBlock(readYamlFile(file, 'robot file').value).base_controller).name;
  } catch (error) {
    // Another robot's broken file must not stop this one.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** What to give `loadRobot` for linorobot2's launch arguments. Empty is the default robot. */
export function findRobotFile({
  config_file: file,
  robot,
  controller,
}: Partial<Record<'config_file' | 'robot' | 'controller', string>>): string {
  const wanted = robot || controller;
  if (file || !wanted) return file ?? '';
  const folder = resolveUserPath(process.env.COCKPIT_CONFIG_DIR || '~/linorobot2-config');
  const pathOf = (name: string): string => join(folder, name + SUFFIX);
  const stored = robotsIn(folder);
  if (stored.includes(wanted)) return pathOf(wanted);
  const owner = robot ? undefined : stored.map(pathOf).find((one) => controllerIn(one) === wanted);
  if (owner) return owner;
  if (robot && builtInRobots().includes(robot)) return robot;
  if (BARE_ROBOTS.includes(wanted) || (!robot && BOARDS.includes(wanted.toLowerCase()))) return '';
  throw new InputError(
    `There is no ${robot ? 'robot' : 'controller'} "${wanted}": ${pathOf(wanted)} does not exist.`,
    `${suggestName(wanted, [...stored, ...(robot ? [...builtInRobots(), 'bare_sim'] : BOARDS)])} ` +
      'Name any other file with config_file:=FILE, or another folder in COCKPIT_CONFIG_DIR.',
  );
}
