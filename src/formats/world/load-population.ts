import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { suggestName } from '../../core/suggest.js';
import { validate, type YamlFile } from '../../core/validate.js';
import { isBuiltinName } from '../../world/builtin.js';
import { isPresetName } from '../../world/obstacle-presets.js';
import type { FleetMember, Obstacle, Population } from '../../world/population.js';
import { isMeshFile, isSdfFile } from '../mesh/formats.js';
import type { Remarks } from '../mesh/parts.js';
import { builtInRobots, relocateRobot, resolveDescription } from '../robot/find-file.js';
import { splitXacroArguments } from '../urdf/xacro.js';
import { parseYaml, readYamlFile } from '../yaml/yaml-file.js';
import { refuseTooManyShapes } from './count-shapes.js';
import { isWorldFile, SHIPPED_FOLDER, worldNames } from './find-world.js';
import { ObstacleReader, planarPoseFrom } from './obstacle-reader.js';
import { type DockEntry, type PopulationEntries, populationKeys } from './population-schema.js';
import { worldFileSchema, type WorldObject } from './world-schema.js';
import type { GeographicOrigin } from '../../world/scene.js';
import { loadProjection } from './guided-route.js';

/** Metres: deep, wide and high. */
const CHARGER_SIZE = [0.15, 0.4, 0.4];

function checkNames(yaml: YamlFile, entries: PopulationEntries): void {
  const taken = new Map<string, PropertyKey[]>();
  for (const list of ['robots', 'obstacles', 'doors', 'docks', 'poses'] as const) {
    for (const [i, { name }] of (entries[list] ?? []).entries()) {
      const [path, first] = [[list, i, 'name'], taken.get(name)];
      taken.set(name, path);
      if (!first) continue;
      throw new InputError(
        `The name "${name}" is taken, on line ${yaml.locate(first).line}.`,
        'Give each robot, obstacle, door, dock and pose a name of its own.',
        yaml.locate(path),
      );
    }
  }
}

/** A built-in robot's name, or the full path of the file that `yaml` names at `key`. */
export function findListedRobot(yaml: YamlFile, given: string, key: PropertyKey[]): string {
  const builtIn = builtInRobots();
  if (builtIn.includes(given)) return given;
  const file = relocateRobot(resolveDescription(given, dirname(yaml.file)));
  if (existsSync(splitXacroArguments(file)[0])) return file;
  throw new InputError(
    `"${given}" is neither a built-in robot nor a file.`,
    `${suggestName(given, builtIn)} A path is from this file's folder.`,
    yaml.locate(key),
  );
}

function fleetIn(yaml: YamlFile, { robots }: PopulationEntries): FleetMember[] {
  return (robots ?? []).map(({ name, config_file: given, own_sensors, start, z }, i) => ({
    name,
    file: given ? findListedRobot(yaml, given, ['robots', i, 'config_file']) : undefined,
    ownSensors: own_sensors,
    start: start ? { ...planarPoseFrom(start), ...(z !== undefined && { z }) } : undefined,
    namedAt: yaml.locate(['robots', i]),
  }));
}

/** The docks' bodies, which are fixed objects like any other. */
export function makeChargers(docks: readonly DockEntry[]): WorldObject[] {
  const [depth, , height] = CHARGER_SIZE;
  return docks
    .filter(({ charger }) => charger !== 'none')
    .map(({ name, pose: [x, y, yaw], charger, charger_distance: distance }) => {
      const ahead = (charger === 'ahead' ? 1 : -1) * (distance + depth / 2);
      const pose = [x + ahead * Math.cos(yaw), y + ahead * Math.sin(yaw), height / 2, 0, 0, yaw];
      return { type: 'box', name: `${name} charger`, size: CHARGER_SIZE, pose };
    });
}

export async function loadPopulation(
  yaml: YamlFile,
  entries: PopulationEntries & { readonly origin?: GeographicOrigin | null },
): Promise<Remarks & { population: Population }> {
  checkNames(yaml, entries);
  const reader = new ObstacleReader();
  reader.project = await loadProjection(entries.origin);
  const obstacles: Obstacle[] = [];
  for (const [i, entry] of (entries.obstacles ?? []).entries()) {
    const namedAt = yaml.locate(['obstacles', i]);
    const obstacle = await reader.obstacle(entry, namedAt).catch((error: unknown) => {
      const isAdrift = error instanceof InputError && !error.location;
      throw isAdrift ? new InputError(error.problem, error.fix, namedAt) : error;
    });
    if (obstacle) obstacles.push({ ...obstacle, namedAt, listed: true });
    if (!isPresetName(entry.type) || entry.pose?.length !== 3 || entry.pose[2] === 0) continue;
    reader.parts.warn(
      `${entry.name} is off the floor, at z = ${entry.pose[2]}. If that is a yaw, write "at" for "pose".`,
      namedAt,
    );
  }
  for (const [i, entry] of (entries.doors ?? []).entries()) {
    const namedAt = yaml.locate(['doors', i]);
    obstacles.push({ ...reader.door(entry, namedAt), namedAt, listed: true });
  }
  const docks = (entries.docks ?? []).map(({ name, pose, current }) => ({
    name,
    pose: planarPoseFrom(pose),
    current,
  }));
  const poses = (entries.poses ?? []).map(({ name, description, tags, pose }) => ({
    name,
    description: description ?? '',
    tags: tags ?? [],
    pose: planarPoseFrom(pose),
  }));
  const population = {
    robots: fleetIn(yaml, entries),
    isExampleFleet: entries.example_fleet,
    obstacles,
    docks,
    poses,
  };
  return { population, ...reader.parts.remarks };
}

/** What cannot be read as YAML is left for `loadWorld` to explain. */
export function yamlOfWorld(nameOrFile: string): YamlFile | undefined {
  if (isBuiltinName(nameOrFile)) return undefined;
  const file = worldNames().includes(nameOrFile)
    ? join(SHIPPED_FOLDER, `${nameOrFile}.yaml`)
    : resolveUserPath(nameOrFile);
  try {
    if (isMeshFile(file) || isSdfFile(file)) return undefined;
    refuseTooManyShapes(file);
    return readYamlFile(file, 'world file');
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The robots that a world lists, without loading its geometry. Only a world file lists any. */
export function readFleet(nameOrFile: string, namesRobot = false): readonly FleetMember[] {
  const yaml = yamlOfWorld(nameOrFile);
  if (!yaml || !isWorldFile(yaml.value)) return [];
  const entries = validate(yaml, worldFileSchema);
  checkNames(yaml, entries);
  return entries.example_fleet && namesRobot ? [] : fleetIn(yaml, entries);
}

/** Stands for the file, in messages about a list that was given as text. */
export const FLEET_TEXT = 'fleet';

/** The robots of a list that is given as text. Their files' paths start at the current folder. */
export function parseFleet(text: string): readonly FleetMember[] {
  const yaml = parseYaml(`robots: ${text}`, FLEET_TEXT);
  const entries = validate(yaml, z.object(populationKeys));
  checkNames(yaml, entries);
  return fleetIn(yaml, entries);
}
