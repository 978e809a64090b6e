import type { RobotModel } from '../../model/robot.js';
import {
  makeTopicsRelative,
  ownSource,
  place,
  navigationScan,
  type StackOptions,
} from './placement.js';
import { readNode, template } from './read-block.js';
import { assign, overlay, paramsText } from './settings.js';

export const SLAM_NODE = 'slam_toolbox';

export function slamParams(robot: RobotModel, options: StackOptions = {}): string {
  const settings = readNode(template('slam'), {}, SLAM_NODE);
  const { topic, range } = navigationScan(robot);
  assign(settings, { scan_topic: topic, max_laser_range: range }, true);
  overlay(settings, readNode(ownSource(robot, 'slam', options), options, SLAM_NODE));
  place(settings, options);
  if (options.anyNamespace) makeTopicsRelative(settings);
  const namespace = options.anyNamespace ? '**' : options.namespace;
  const nodes = new Map([[SLAM_NODE, settings]]);
  return paramsText(`SLAM Toolbox for ${robot.name}.`, nodes, namespace);
}
