// Where a node's robot comes from: its parameters name the file, and what replaces parts of it.
import { statSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { resolveUserPath } from '../../core/paths.js';
import { fitSensors } from '../../formats/robot/fit-sensors.js';
import { loadRobot } from '../../formats/robot/load-robot.js';
import { adoptUrdf, type DescribedRobot, placeOnUrdf } from '../../formats/urdf/adopt-urdf.js';
import type { FittedSensor } from '../../model/range-sensor.js';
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

const parsed = new Map<string, { robot: DescribedRobot; modified: string }>();

function modifiedTimes({ file, geometry }: DescribedRobot): string {
  const files = [file, geometry.urdf ?? file];
  return files.map((one) => statSync(one, { throwIfNoEntry: false })?.mtimeMs).join();
}

function chooseRobotFile({ config_file: file = '', params = '' }: RobotSource): string {
  if (!file || !params || resolveUserPath(file) === resolveUserPath(params)) return file || params;
  throw new InputError(
    `"config_file" is ${file} and "params" is ${params}, but they are two names for one setting.`,
    'Give only one of them.',
  );
}

/** The nodes of one process share one parse of their robot file and URDF. */
export function loadNodeRobot(source: RobotSource): DescribedRobot {
  const file = chooseRobotFile(source);
  const key = `${file}\0${source.urdf ?? ''}`;
  const known = parsed.get(key);
  if (known && known.modified === modifiedTimes(known.robot)) return known.robot;
  const robot = adoptUrdf(loadRobot(file), source.urdf);
  parsed.set(key, { robot, modified: modifiedTimes(robot) });
  return robot;
}

export function loadSensors(
  parameters: ParametersOf<typeof ROBOT_PARAMETERS & typeof SENSOR_PARAMETERS>,
): readonly FittedSensor[] {
  const robot = loadNodeRobot(parameters);
  const named = [...parameters.sensors, ...parameters.extra_sensors].map((sensor) => ({ sensor }));
  const sensors = [
    ...(parameters.sensors.length > 0 ? [] : robot.sensors),
    ...placeOnUrdf(robot, fitSensors(robot, named)),
  ];
  return changeSensors(sensors, parameters);
}
