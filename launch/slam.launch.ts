import { defineLaunch } from '../src/launcher/index.js';
import { BRINGUP_ARGUMENTS } from './parts/bringup-arguments.js';
import { withFiledArguments } from './parts/filed-arguments.js';
import { withSceneRobot } from './parts/scene-robot.js';
import { checkSlamProfile, SLAM_ARGUMENTS, SLAM_PACKAGE, slamNodes } from './parts/slam.js';
import { besideRobot, requirePackages, setUpStack } from './parts/stack-setup.js';

export default defineLaunch({
  description: 'The robot, and your installed SLAM Toolbox mapping its world.',
  arguments: { ...SLAM_ARGUMENTS, ...BRINGUP_ARGUMENTS },

  actions(given, context) {
    const args = withSceneRobot(withFiledArguments(given), context);
    const setup = setUpStack(args, context);
    checkSlamProfile(setup);
    requirePackages([SLAM_PACKAGE], context);
    return besideRobot(args, context, setup, slamNodes(setup, context, args.slam_params));
  },
});
