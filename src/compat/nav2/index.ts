import type { RobotModel } from '../../model/robot.js';
import { ekfParams } from './ekf.js';
import { findDistro } from './nav2-distros.js';
import { nav2Settings } from './nav2.js';
import type { BlockName, Reading } from './read-block.js';
import { paramsText } from './settings.js';
import { slamParams } from './slam.js';

export { DISTROS } from './nav2-distros.js';

/** The text of complete params files for Nav2, robot_localization's EKF and SLAM Toolbox. */
export function stackParams(
  robot: RobotModel,
  options: { readonly distro: string } & Pick<Reading, 'notify'>,
): Record<BlockName, string> {
  const distro = findDistro(options.distro);
  const portable = { notify: options.notify, anyNamespace: true };
  const nav2 = nav2Settings(robot, { distro, ...portable });
  return {
    nav2: paramsText(`Nav2 on ROS 2 ${distro} for ${robot.name}.`, nav2),
    ekf: ekfParams(robot, portable),
    slam: slamParams(robot, portable),
  };
}
