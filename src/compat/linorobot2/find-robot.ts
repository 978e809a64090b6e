// linorobot2 names a robot or its controller, and keeps the files in one folder.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { suggestName } from '../../core/suggest.js';
import { builtInRobots } from '../../formats/robot/find-file.js';
import { CHIPS, SIM_MCUS } from '../../formats/robot/hardware.js';
import { asBlock } from '../../formats/robot/keys.js';
import { readYamlFile } from '../../formats/yaml/yaml-file.js';

const SUFFIX = '_config.yaml';
const BOARDS = [...SIM_MCUS, ...CHIPS];

/** linorobot2 generates these robots, and they are our default one. */
const BARE_ROBOTS = BOARDS.map((board) => `bare_${board}`);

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
  const storedPath = (name: string): string => join(folder, name + SUFFIX);
  const stored = robotsIn(folder);
  if (stored.includes(wanted)) return storedPath(wanted);
  const owner = robot
    ? undefined
    : stored.map(storedPath).find((one) => controllerIn(one) === wanted);
  if (owner) return owner;
  if (robot && builtInRobots().includes(robot)) return robot;
  if (BARE_ROBOTS.includes(wanted) || (!robot && BOARDS.includes(wanted.toLowerCase()))) return '';
  throw new InputError(
    `There is no ${robot ? 'robot' : 'controller'} "${wanted}": ${storedPath(wanted)} does not exist.`,
    `${suggestName(wanted, [...stored, ...(robot ? [...builtInRobots(), 'bare_sim'] : BOARDS)])} ` +
      'Name any other file with config_file:=FILE, or another folder in COCKPIT_CONFIG_DIR.',
  );
}
