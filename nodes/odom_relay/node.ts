import { SECOND } from '../../src/core/time.js';
import { baseFrames, FRAME_PARAMETERS, TF_QOS } from '../../src/ros/parameters/common.js';
import { loadNodeRobot, ROBOT_PARAMETERS } from '../../src/ros/parameters/robot-source.js';
import { robotInEffect } from '../../src/ros/parameters/values-in-effect.js';
import {
  blankHeader,
  blankOdometry,
  blankTime,
  stampedTransform,
} from '../../src/runtime/blank-messages.js';
import { defineNode } from '../../src/runtime/node.js';
import { BEST_EFFORT } from '../../src/runtime/transport.js';

const ODOMETRY = 'nav_msgs/msg/Odometry';
/** Seconds. A board whose stamps are further from our time has not set its clock. */
const MAX_CLOCK_ERROR = 2;

export const odomRelay = defineNode({
  name: 'odom_relay',
  description: "Turns a board's odom/unfiltered into odom and its transform, where no EKF does.",
  parameters: { ...ROBOT_PARAMETERS, ...FRAME_PARAMETERS },
  load: loadNodeRobot,

  start(context, robot) {
    const { clock, log } = context;
    context.reportParameters(robotInEffect(context.parameters, robot));
    const { odom, root } = baseFrames(context.parameters, robot);
    const header = blankHeader(odom);
    const message = blankOdometry(header, root);
    const transforms = context.publisher('/tf', 'tf2_msgs/msg/TFMessage', TF_QOS);
    const odometry = context.publisher('odom', ODOMETRY);
    const now = blankTime();
    let warned = false;
    context.subscribe(
      'odom/unfiltered',
      ODOMETRY,
      ({ header: { stamp }, pose, twist }) => {
        const { position, orientation } = pose.pose;
        if (!Number.isFinite(position.x + position.y + orientation.z + orientation.w)) return;
        clock.stamp(now, clock.lag);
        const error = stamp.sec - now.sec + (stamp.nanosec - now.nanosec) / SECOND;
        const trusted = Math.abs(error) <= MAX_CLOCK_ERROR;
        if (!trusted && !warned) {
          warned = true;
          log.warn(
            `The board's stamps are ${error.toFixed(1)} s from this computer's time, so odometry is ` +
              'stamped as it arrives. Have the firmware synchronise its clock with the agent.',
          );
        }
        header.stamp = trusted ? stamp : now;
        // The board tells of base_footprint, on the floor, and the root frame may lie above that.
        const lifted = { orientation, position: { ...position, z: robot.geometry.rootHeight } };
        transforms.publish({ transforms: [stampedTransform(header, root, lifted)] });
        odometry.publish(Object.assign(message, { pose: { ...pose, pose: lifted }, twist }));
      },
      { ...BEST_EFFORT, depth: 10 },
    );
  },
});
