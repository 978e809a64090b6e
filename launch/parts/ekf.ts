import type { RobotModel } from '../../src/model/robot.js';
import { EKF_NODE, ekfParams } from '../../src/compat/nav2/ekf.js';
import { type Action, type LaunchContext, node } from '../../src/launcher/index.js';

export interface EkfNodeOptions {
  readonly useSimTime: boolean;
  /** Whether the IMU's heading comes from a magnetometer. */
  readonly useMag: boolean;
  /** Goes before each of the robot's frames. It may be empty. */
  readonly framePrefix: string;
}

/** robot_localization's EKF, which publishes `odom` and its transform, in the enclosing namespace. */
export function ekfNode(
  robot: RobotModel,
  context: LaunchContext,
  options: EkfNodeOptions,
): Action {
  const notify = (notice: string): void => context.log.warn(notice);
  const text = ekfParams(robot, { ...options, anyNamespace: true, notify });
  return node({
    package: 'robot_localization',
    executable: 'ekf_node',
    name: EKF_NODE,
    parameters: context.temporaryFile('ekf.yaml', text),
    remaps: { 'odometry/filtered': 'odom' },
  });
}
