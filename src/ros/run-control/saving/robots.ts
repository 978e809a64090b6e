// The robots where they stand, as a world file's keys.
import { builtInRobots, pathOfRobot } from '../../../formats/robot/find-file.js';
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
): { start?: number[]; robots?: (Entry & { name: string })[] } {
  const outer = splitNodeName(node).namespace;
  const isAlone = robots.length === 1 && robots[0].spec.namespace === outer;
  const launched = loadNodeRobot(parameters).file;
  // A robot that names its own file takes no URDF from the launch.
  const namesFiles = !isAlone && !parameters.urdf;
  const launch = {
    config_file: namesFiles || launched === pathOfRobot('2wd') ? '' : nameOrPath(launched),
    urdf: parameters.urdf,
    bridge: parameters.bridge,
    sensors: parameters.sensors.join(),
    extra_sensors: parameters.extra_sensors.join(),
    robots: robots.length === 0 ? '0' : '',
    z: isAlone && robots[0].spec.model.vehicle ? `${robots[0].body.z}` : '',
  };
  const given = Object.entries(launch).flatMap(([key, value]) => (value ? `${key}:=${value}` : []));
  if (given.length > 0) note(`For the same robots, launch with ${given.join(' ')}`);

  for (const { name, spec, info } of robots) {
    if (!isAlone && spec.namespace !== joinNamespaces(outer, name))
      note(`${name} had the namespace ${spec.namespace}, and will have its name for one.`);
    if (info.category !== 'robot' || info.tags.length > 0 || info.description !== spec.model.name)
      note(`${name} loses the category, description and tags that it was given.`);
  }
  if (isAlone) return { start: startEntry(robots[0]) };
  return {
    robots: robots.map((robot) => {
      const { file } = robot.spec.model;
      const config_file = namesFiles || file !== launched ? nameOrPath(file) : undefined;
      return {
        name: robot.name,
        config_file,
        start: startEntry(robot),
        z: robot.spec.model.vehicle && robot.body.z,
      };
    }),
  };
}
