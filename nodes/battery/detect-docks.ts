import { SECOND } from '../../src/core/time.js';
import { NoiseStream } from '../../src/math/noise.js';
import { type Pose2D, setRollPitchYaw } from '../../src/math/pose.js';
import { MARKER_AHEAD } from '../../src/power/dock-finder.js';
import { OWN_ROBOT } from '../../src/ros/parameters/common.js';
import { type Simulated, whileAbsent } from '../../src/ros/topics/join.js';
import { blankHeader, blankPose, readPlanarPose } from '../../src/runtime/blank-messages.js';
import type { Odometry, Pose } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import type { Subscription } from '../../src/runtime/transport.js';
import type { Power } from '../../src/sim/power.js';

const DETECTION_SECONDS = 0.1;
/** Standard deviations, in metres and radians. */
const POSITION_NOISE = 0.005;
const HEADING_NOISE = 0.01;

/**
 * The dock's marker as seen from `robot`, with x to the left, y up and z into the dock. The
 * rotation in Nav2's stock parameters turns that back into the heading of a docked robot.
 */
function setMarker(out: Pose, robot: Pose2D, dock: Readonly<Pose2D>, noise?: NoiseStream): void {
  const toX = dock.x + MARKER_AHEAD * Math.cos(dock.yaw) - robot.x;
  const toY = dock.y + MARKER_AHEAD * Math.sin(dock.yaw) - robot.y;
  const cos = Math.cos(robot.yaw);
  const sin = Math.sin(robot.yaw);
  out.position.x = cos * toX + sin * toY + (noise ? POSITION_NOISE * noise.normal() : 0);
  out.position.y = cos * toY - sin * toX + (noise ? POSITION_NOISE * noise.normal() : 0);
  const heading = dock.yaw - robot.yaw + (noise ? HEADING_NOISE * noise.normal() : 0);
  setRollPitchYaw(out.orientation, Math.PI / 2, 0, heading + Math.PI / 2);
}

/**
 * Publishes `detected_dock_pose`, with the stamp of the base's latest pose, for which there is a transform.
 * @param frame That of `base_link`.
 */
export function detectDocks(
  context: NodeContext<{ readonly noise: boolean }>,
  { robot }: Simulated,
  { docks, block }: Power,
  frame: string,
): Subscription {
  const { clock, parameters } = context;
  const noise = parameters.noise ? new NoiseStream(block.seed, `${context.name}/dock`) : undefined;
  const message = { header: blankHeader(frame), pose: blankPose() };
  let fresh = false;
  const follow = ({ header, pose }: Odometry): void => {
    readPlanarPose(pose.pose, docks?.pose);
    Object.assign(message.header.stamp, header.stamp);
    fresh = true;
  };
  const truth = whileAbsent(robot, 'base', () =>
    context.subscribe('ground_truth', 'nav_msgs/msg/Odometry', follow, OWN_ROBOT),
  );
  const publisher = context.publisher('detected_dock_pose', 'geometry_msgs/msg/PoseStamped');
  const stopDetecting = clock.every(DETECTION_SECONDS, 'sensors', () => {
    const isPlaced = robot.base ? robot.isPresent : fresh;
    const dock = isPlaced && publisher.wanted ? docks?.seen(robot.obstacles) : undefined;
    fresh = false;
    if (!dock || !docks) return;
    if (robot.base) clock.stamp(message.header.stamp, -(clock.time % robot.base.period));
    noise?.seek(Math.round(block.age / SECOND / DETECTION_SECONDS));
    setMarker(message.pose, docks.pose, dock.pose, noise);
    publisher.publish(message);
  });
  return {
    close(): void {
      stopDetecting();
      truth.close();
      publisher.close();
    },
  };
}
