// What the parameters that leave the choice to a robot file or a world have come to.
// Given back to a node, as from `ros2 param dump`, these values make the same robot.
import { isDeepStrictEqual } from 'node:util';
import { fitSensors } from '../../formats/robot/fit-sensors.js';
import { sensorPresets } from '../../formats/sensor/load-range-sensor.js';
import type { RobotModel } from '../../model/robot.js';
import type { Pose2D } from '../../math/pose.js';
import type { FittedSensor } from '../../model/range-sensor.js';
import type { ParametersOf } from '../../runtime/parameters.js';
import type { WorldModel } from '../../world/world.js';
import { firstWith, type ROBOT_PARAMETERS, type SENSOR_PARAMETERS } from './robot-source.js';
import { readRoom, type START_PARAMETERS, type WORLD_PARAMETERS } from './world-source.js';

type RobotValues = ParametersOf<typeof ROBOT_PARAMETERS>;
type SensorValues = ParametersOf<typeof SENSOR_PARAMETERS>;
type WorldValues = ParametersOf<typeof WORLD_PARAMETERS>;

export function robotInEffect(given: RobotValues, robot: RobotModel): RobotValues {
  const file = given.config_file || given.params || robot.file;
  // A file that is named without its arguments for xacro would be another robot.
  const urdf = given.urdf || (robot.ownUrdf?.source ?? '');
  return { config_file: file, params: file, urdf, bridge: given.bridge };
}

const presetLists = new WeakMap<RobotModel, string[] | undefined>();

/** The robot file's sensors, if a bare list of presets says all that the file does. */
function listPresets(robot: RobotModel): string[] | undefined {
  if (!presetLists.has(robot)) {
    const [names, presets] = [robot.sensors.map(({ spec }) => spec.name), sensorPresets()];
    const requests = names.map((sensor) => ({ sensor }));
    const same =
      names.every((name) => presets.includes(name)) &&
      isDeepStrictEqual(fitSensors(robot, requests), robot.sensors);
    presetLists.set(robot, same ? names : undefined);
  }
  return presetLists.get(robot);
}

/** @param sensors As the parameters have changed them, and with no frame prefix. */
export function sensorsInEffect(
  given: RobotValues & SensorValues,
  { robot, sensors }: { readonly robot: RobotModel; readonly sensors: readonly FittedSensor[] },
): Partial<RobotValues & SensorValues> {
  const lidar = firstWith(sensors, 'laser_scan');
  const isFiled = given.sensors.length + given.extra_sensors.length === 0;
  return {
    ...robotInEffect(given, robot),
    sensors: isFiled ? listPresets(robot) : undefined,
    topic: lidar?.spec.outputs.find(({ type }) => type === 'laser_scan')?.topic,
    frame_id: lidar?.frame,
    offset_x: lidar?.mount.pose.x,
    sonar_frame_id: firstWith(sensors, 'range')?.frame,
  };
}

export function worldInEffect(
  given: WorldValues,
  robot: RobotModel,
  { scene, start }: { readonly scene: WorldModel; readonly start?: Readonly<Pose2D> },
): Partial<WorldValues & ParametersOf<typeof START_PARAMETERS>> {
  const room = scene.room && readRoom(given, robot.world.room);
  const [x1, y1, x2, y2] = room?.obstacle ?? [];
  return {
    world: scene.name,
    wall_height: scene.wallHeight,
    ...(room && { map_width: room.width, map_height: room.height }),
    ...(room && { wall_obstacle: room.obstacle !== null }),
    ...{ wall_x1: x1, wall_y1: y1, wall_x2: x2, wall_y2: y2 },
    ...(start && { x: start.x, y: start.y, yaw: start.yaw }),
    world_start: start && [start.x, start.y, start.yaw],
  };
}
