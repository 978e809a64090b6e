import type { Pose2D } from '../../math/pose.js';
import {
  blankHeader,
  blankPose,
  readPlanarPose,
  setPlanarPose,
} from '../../runtime/blank-messages.js';
import type { NodeContext } from '../../runtime/node.js';

const TOPIC = 'initialpose';
const CHECK_SECONDS = 0.5;
/** The pose is exact, but AMCL needs some spread to draw its particles from: 5 cm and 0.05 rad. */
const VARIANCE = 0.05 ** 2;

/** Tells each localiser that turns up where the robot truly is, as a click in RViz would. */
export function offerInitialPose(context: NodeContext, truth: Readonly<Pose2D>): void {
  const publisher = context.publisher(TOPIC, 'geometry_msgs/msg/PoseWithCovarianceStamped');
  const covariance = new Float64Array(36);
  covariance[0] = covariance[7] = covariance[35] = VARIANCE;
  let told = 0;
  let lastSeen = 0;
  context.poll(CHECK_SECONDS, () => {
    const listeners = context.graph.subscribers(context.resolve(TOPIC)).length;
    // A listener must be seen twice, since it may know of us a little later than we know of it.
    const settled = Math.min(listeners, lastSeen);
    lastSeen = listeners;
    if (settled > told) {
      const header = blankHeader('map');
      context.clock.stamp(header.stamp);
      publisher.publish({ header, pose: { pose: setPlanarPose(blankPose(), truth), covariance } });
      context.log.info(`Published the true pose on ${context.resolve(TOPIC)}.`);
    }
    told = settled;
  });
}

export function followInitialPose(
  context: NodeContext,
  place: (pose: Pose2D) => void,
  topic = TOPIC,
): void {
  context.subscribe(topic, 'geometry_msgs/msg/PoseWithCovarianceStamped', (message) => {
    const pose = readPlanarPose(message.pose.pose);
    if (Number.isFinite(pose.x + pose.y + pose.yaw)) place(pose);
    else context.log.warn('Ignoring an initial pose that holds NaN or infinity.');
  });
}
