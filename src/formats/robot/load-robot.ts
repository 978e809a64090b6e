import { dirname, parse } from 'node:path';
import { asWarning, InputError } from '../../core/errors.js';
import { nearestName } from '../../core/suggest.js';
import type { FittedSensor } from '../../model/range-sensor.js';
import type { Geometry, Robot } from '../../model/robot.js';
import { highestPoint } from '../../sensors/sensor-mount.js';
import { validate } from '../yaml/validate.js';
import { readYamlFile, type YamlFile } from '../yaml/yaml-file.js';
import { checkConsistency, warnOfDoubts } from './consistency.js';
import { findBareDevices, lidarPreset, mapDevices } from './devices.js';
import { readDrivetrain } from './drivetrain.js';
import { builtInRobots, pathOfRobot } from './find-file.js';
import { fitSensors, type FittingRequest } from './fit-sensors.js';
import { readGeometry } from './geometry.js';
import { type Hardware, readHardware } from './hardware.js';
import { modernised } from './legacy.js';
import { readLink } from './link.js';
import { findNearMisses } from './near-misses.js';
import { readFootprint } from './outline.js';
import { type RobotFile, robotFileSchema } from './schema.js';
import { readCovariances, readImu, readLidarShadows, readMagnetometer } from './sensing.js';
import { asBlock, warnInto } from './source.js';
import { readWorldSettings } from './world.js';

export { builtInRobots };

const DEFAULT_ROBOT = '2wd';
const ROBOT_BLOCKS = ['robot', 'kinematics', 'base_controller', 'geometry', 'range_sensors'];
/** Metres from a sensor's frame to the top of its housing. */
const SENSOR_TOP = 0.03;
const SONAR_PRESET = 'sonar_2d';

export interface LoadedRobot extends Robot {
  readonly sensors: readonly FittedSensor[];
  readonly hardware: Hardware;
  /** The parsed file. Its `value` is in today's spelling, and its `document` is as written. */
  readonly yaml: YamlFile;
  /** Keys that were meant to take effect and do not. They are warned of, and a test refuses them. */
  readonly nearMisses: readonly InputError[];
}

/** What follows from the geometry, and what it is fitted on. */
type Fitted = Pick<LoadedRobot, 'geometry' | 'sensors' | 'height' | 'lidarShadows'>;
type Unfitted = Pick<LoadedRobot, 'radius' | 'has' | 'hardware' | 'yaml'>;

/** Whether parsed YAML is meant as a robot file, valid or not. */
export function isRobotFile(value: unknown): boolean {
  const blocks = (value ?? {}) as Record<string, unknown>;
  return [...ROBOT_BLOCKS, 'targets'].some((key) => blocks[key] instanceof Object);
}

function notARobotFile(yaml: YamlFile): InputError {
  const keys = Object.keys(asBlock(yaml.value));
  const meant = keys
    .map((key) => nearestName(key, ROBOT_BLOCKS))
    .find((name) => name && !keys.includes(name));
  return new InputError(
    yaml.value === null
      ? 'The robot file is empty.'
      : `This is no robot file: it has none of the blocks ${ROBOT_BLOCKS.join(', ')}.`,
    (meant ? `Did you mean "${meant}"? ` : '') +
      `Name a robot file or a built-in robot (${builtInRobots().join(', ')}).` +
      (keys.includes('image') ? ' This looks like a map: pass it as the world.' : ''),
    yaml.locate([]),
  );
}

function robotHeight(
  file: RobotFile,
  { baseHeight, body, laser }: Geometry,
  sensors: readonly FittedSensor[],
): number {
  const mounts = [laser.z, ...sensors.map(({ mount }) => highestPoint(mount))];
  const top = baseHeight + Math.max(body.height / 2, ...mounts.map((z) => z + SENSOR_TOP));
  return (
    file.base_controller.simulation.robot_height ?? Math.max(top, file.kinematics.wheel_diameter)
  );
}

function listFittings(file: RobotFile, { has, hardware, yaml }: Unfitted): FittingRequest[] {
  const listed = file.range_sensors?.map((fitting, index) => ({
    ...fitting,
    location: yaml.locate(['range_sensors', index]),
  }));
  const lidar = has.lidar ? [{ sensor: lidarPreset(hardware.lidar.model) }] : [];
  return listed ?? [...lidar, ...(has.sonar ? [{ sensor: SONAR_PRESET }] : [])];
}

function fittedOn(geometry: Geometry, file: RobotFile, robot: Unfitted): Fitted {
  const sensors = fitSensors({ geometry, radius: robot.radius }, listFittings(file, robot));
  const lidarShadows = readLidarShadows(file.base_controller, geometry.laser);
  return { geometry, sensors, height: robotHeight(file, geometry, sensors), lidarShadows };
}

/** The robot with another geometry, such as a URDF's, and its file's sensors fitted on that. */
export function refitSensors(robot: LoadedRobot, geometry: Geometry): LoadedRobot {
  return { ...robot, ...fittedOn(geometry, validate(robot.yaml, robotFileSchema), robot) };
}

/** Builds the robot of a parsed file, or throws an InputError. */
export function parseRobot(written: YamlFile): LoadedRobot {
  const warnings: string[] = [];
  const yaml = modernised(written, warnings);
  if (!isRobotFile(yaml.value)) throw notARobotFile(written);
  const warn = warnInto(warnings, yaml);
  const file = validate(yaml, robotFileSchema);
  const nearMisses = findNearMisses(yaml);
  const outline = readFootprint(file, yaml, warn, nearMisses);
  warnings.push(...nearMisses.map(asWarning));

  const { base_controller: controller } = file;
  const hardware = readHardware(file, yaml);
  const has = hardware.real
    ? mapDevices((device) => hardware.devices[device] !== 'absent')
    : findBareDevices(controller);
  const body = { ...outline, has, hardware, yaml };
  const robot = {
    name: file.robot.name ?? parse(yaml.file).name.replace(/_config$/, ''),
    file: yaml.file,
    ...body,
    ...readDrivetrain(file),
    ...fittedOn(readGeometry(file, dirname(yaml.file)), file, body),
    ...readLink(file, hardware.board, warn),
    imu: readImu(controller),
    magnetometer: readMagnetometer(controller, hardware.real),
    covariances: readCovariances(controller),
    safetyRange: controller.safety_stop.enabled ? controller.safety_stop.range_m : undefined,
    world: readWorldSettings(file, yaml),
    warnings,
    nearMisses,
  };
  checkConsistency(robot, yaml);
  warnOfDoubts(robot, file, warn);
  return robot;
}

/** Reads a robot file, or a built-in robot by name. An empty name gives the default robot. */
export function loadRobot(fileOrName: string): LoadedRobot {
  return parseRobot(readYamlFile(pathOfRobot(fileOrName || DEFAULT_ROBOT), 'robot file'));
}
