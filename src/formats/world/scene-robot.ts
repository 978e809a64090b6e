import { dirname } from 'node:path';
import { resolveUserPath } from '../../core/paths.js';
import { validate } from '../../core/validate.js';
import { resolveDescription } from '../robot/find-file.js';
import { sensorPresets } from '../sensor/load-range-sensor.js';
import { isWorldFile } from './find-world.js';
import { findListedRobot, yamlOfWorld } from './load-population.js';
import { worldFileSchema } from './world-schema.js';

/** A preset's name, or a file's full path. */
export function resolveSensor(sensor: string, folder?: string): string {
  return sensorPresets().includes(sensor) ? sensor : resolveUserPath(sensor, folder);
}

/** A world file's `robot` and `no_robots`, as launch arguments. Other worlds give none. */
export function readSceneRobot(
  nameOrFile: string,
): Record<string, string | number | boolean | undefined> {
  const yaml = yamlOfWorld(nameOrFile);
  if (!yaml || !isWorldFile(yaml.value)) return {};
  const { robot, no_robots: isEmpty } = validate(yaml, worldFileSchema);
  const { config_file: file, urdf, bridge, sensors, ...others } = robot ?? {};
  const folder = dirname(yaml.file);
  return {
    ...others,
    config_file: file && findListedRobot(yaml, file, ['robot', 'config_file']),
    urdf: urdf && resolveDescription(urdf, folder),
    bridge: bridge && resolveUserPath(bridge, folder),
    sensors: sensors?.map((sensor) => resolveSensor(sensor, folder)).join(),
    robots: isEmpty ? 0 : undefined,
  };
}
