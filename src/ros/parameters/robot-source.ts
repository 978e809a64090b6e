// Where a node's robot comes from: its parameters name the file, and what replaces parts of it.
import { statSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { FileCache } from '../../core/read-file.js';
import { fitSensors } from '../../formats/robot/fit-sensors.js';
import { loadRobot } from '../../formats/robot/load-robot.js';
import type { FittedSensor } from '../../model/range-sensor.js';
import type { Robot } from '../../model/robot.js';
import { parameter, type ParametersOf } from '../../runtime/parameters.js';
import { changeSensors, SENSOR_CHANGES } from './sensor-changes.js';

export const SENSOR_PARAMETERS = {
  sensors: parameter('string_array', [], "Presets or sensor files. Empty means the robot file's."),
  extra_sensors: parameter('string_array', [], 'Presets or sensor files to add to those.'),
  ...SENSOR_CHANGES,
};

export const ROBOT_PARAMETERS = {
  config_file: parameter('string', '', 'A robot file, or 2wd, 4wd or mecanum. Empty means 2wd.'),
  params: parameter('string', '', "linorobot2's name for config_file."),
  urdf: parameter('string', '', "A URDF or xacro file to take the robot's frames from."),
};

type RobotSource = Partial<ParametersOf<typeof ROBOT_PARAMETERS>>;

function chooseRobotFile({ config_file: file = '', params = '' }: RobotSource): string {
  if (!file || !params || resolveUserPath(file) === resolveUserPath(params)) return file || params;
  throw new InputError(
    `"config_file" is ${file} and "params" is ${params}, but they are two names for one setting.`,
    'Give only one of them.',
  );
}

const robots = new FileCache<Robot>();
const sensorLists = new WeakMap<Robot, FileCache<readonly FittedSensor[]>>();

/** The nodes of one process share one model of a robot, until one of its files changes. */
export function loadNodeRobot(source: RobotSource): Robot {
  const [file, urdf] = [chooseRobotFile(source), source.urdf ?? ''];
  return robots.get([file, urdf], () => loadRobot(file, urdf));
}

/** The robot's sensors as the parameters change them. Nodes that ask for the same share them. */
export function loadSensors(
  parameters: ParametersOf<typeof ROBOT_PARAMETERS & typeof SENSOR_PARAMETERS>,
): readonly FittedSensor[] {
  const robot = loadNodeRobot(parameters);
  const cache = sensorLists.get(robot) ?? new FileCache();
  sensorLists.set(robot, cache);
  const names = Object.keys(SENSOR_PARAMETERS) as (keyof typeof SENSOR_PARAMETERS)[];
  return cache.get(
    names.map((name) => parameters[name]),
    () => {
      const { sensors, extra_sensors: extra } = parameters;
      const named = fitSensors(
        robot,
        [...sensors, ...extra].map((sensor) => ({ sensor })),
      );
      return changeSensors([...(sensors.length > 0 ? [] : robot.sensors), ...named], parameters);
    },
  );
}
