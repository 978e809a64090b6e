// The robots where they stand, as a world file's keys.
import { resolveUserPath } from '../../../core/paths.js';
import {
  builtInRobots,
  pathOfRobot,
  resolveDescription,
} from '../../../formats/robot/find-file.js';
import { resolveSensor } from '../../../formats/world/scene-robot.js';
import { wrapAngle } from '../../../math/pose.js';
import { joinNamespaces, splitNodeName } from '../../../runtime/names.js';
import type { NodeContext } from '../../../runtime/node.js';
import type { ParametersOf } from '../../../runtime/parameters.js';
import type { RobotEntity } from '../../../sim/robot-entity.js';
import type { Entry } from '../../../world/population.js';
import {
  loadNodeRobot,
  ROBOT_PARAMETERS,
  SENSOR_PARAMETERS,
} from '../../parameters/robot-source.js';
import type { Note } from './obstacles.js';

/** That of sim_world. */
export type SceneContext = NodeContext<
  ParametersOf<typeof ROBOT_PARAMETERS & typeof SENSOR_PARAMETERS>
>;

function startEntry({ pose: { x, y, yaw } }: RobotEntity): number[] {
  return [x, y, wrapAngle(yaw)];
}

function nameOrPath(file: string): string {
  return builtInRobots().find((name) => pathOfRobot(name) === file) ?? file;
}

export function robotKeys(
  { name: node, parameters }: SceneContext,
  robots: readonly RobotEntity[],
  note: Note,
): { start?: number[]; robot?: Entry; no_robots?: true; robots?: (Entry & { name: string })[] } {
  const outer = splitNodeName(node).namespace;
  const isAlone = robots.length === 1 && robots[0].spec.namespace === outer;
  const launched = loadNodeRobot(parameters).file;
  // A robot that names its own file takes no URDF from the launch.
  const { urdf, bridge, sensors, extra_sensors: extra, lidar } = parameters;
  const namesFiles = !isAlone && !urdf && !bridge;
  // A robot that was spawned has its file's sensors, and not the launch's.
  const hasOwnSensors = ({ spec }: RobotEntity): boolean => spec.sensors === spec.model.sensors;
  const changesSensors = sensors.length + extra.length > 0 || !lidar;
  const launch = Object.entries({
    config_file: !namesFiles && launched !== pathOfRobot('2wd') && nameOrPath(launched),
    urdf: urdf && resolveDescription(urdf),
    bridge: bridge && resolveUserPath(bridge),
    sensors: sensors.length > 0 && sensors.map((sensor) => resolveSensor(sensor)),
    sim_depth: extra.includes('depth_camera'),
    sim_tof: extra.includes('tof_8x8'),
  }).filter(([, value]) => value);
  const shared = {
    ...Object.fromEntries(launch),
    ...(!lidar && { lidar }),
    ...(isAlone && robots[0].spec.model.vehicle && { z: robots[0].body.z }),
  };
  const ofLaunch = Object.keys(shared).length > 0 ? shared : undefined;
  for (const sensor of extra.filter((one) => one !== 'depth_camera' && one !== 'tof_8x8'))
    note(`${sensor} is left out: give the same extra_sensors again.`);

  for (const { name, spec, info } of robots) {
    if (!isAlone && spec.namespace !== joinNamespaces(outer, name))
      note(`${name} had the namespace ${spec.namespace}, and will have its name for one.`);
    if (info.category !== 'robot' || info.tags.length > 0 || info.description !== spec.model.name)
      note(`${name} loses the category, description and tags that it was given.`);
  }
  if (robots.length === 0) return { no_robots: true };
  if (isAlone) return { start: startEntry(robots[0]), robot: ofLaunch };
  return {
    robot: ofLaunch,
    robots: robots.map((robot) => {
      const { file } = robot.spec.model;
      const config_file = namesFiles || file !== launched ? nameOrPath(file) : undefined;
      return {
        name: robot.name,
        config_file,
        own_sensors: (changesSensors && hasOwnSensors(robot)) || undefined,
        start: startEntry(robot),
        z: robot.spec.model.vehicle && robot.body.z,
      };
    }),
  };
}
