import { Failure } from '../../core/errors.js';
import { BUILT_BY_COLCON } from '../../core/paths.js';
import { findRos, type RosEnvironment } from './environment.js';

export const HAS_ROS_WHEELS = process.platform === 'linux' && process.arch === 'x64';

export const HOW_TO_GET_ROS =
  HAS_ROS_WHEELS && !BUILT_BY_COLCON
    ? 'Source your ROS 2 (source /opt/ros/jazzy/setup.bash), or install a private one without ' +
      'root: npx rayrover setup --ros'
    : 'Install ROS 2 Humble or later (https://docs.ros.org), and source its setup file.';

export function requireRos(): RosEnvironment {
  const ros = findRos();
  if (!ros) throw new Failure('No ROS 2 was found.', HOW_TO_GET_ROS);
  return ros;
}
