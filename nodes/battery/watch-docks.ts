import { NoiseStream } from '../../src/math/noise.js';
import { type Pose2D, setRollPitchYaw } from '../../src/math/pose.js';
import { DockFinder, MARKER_AHEAD } from '../../src/power/dock-finder.js';
import { blankHeader, blankPose, readPlanarPose } from '../../src/runtime/blank-messages.js';
import { SECOND } from '../../src/runtime/clock.js';
import type { Pose } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import type { ParametersOf } from '../../src/runtime/parameters.js';
import type { Dock } from '../../src/world/population.js';
import type { Scene } from '../../src/world/world.js';
import { type NOISE_PARAMETERS, OWN_ROBOT } from '../../src/ros/parameters/common.js';

const DETECTION_SECONDS = 0.1;
/** Standard deviations, in metres and radians. */
const POSITION_NOISE = 0.005;
const HEADING_NOISE = 0.01;

export interface DockWatch {
  /** The dock that the robot is on. */
  touched(): Dock | undefined;
  close(): void;
}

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
 * Follows the robot's true pose among `docks`, and publishes `detected_dock_pose`.
 * @param frame That of `base_link`.
 * @param place Holds the walls that hide a dock, as they now are.
 */
export function watchDocks(
  context: NodeContext<ParametersOf<typeof NOISE_PARAMETERS>>,
  docks: readonly Dock[],
  frame: string,
  place: { readonly obstacles?: Scene },
): DockWatch {
  const { clock, parameters } = context;
  const finder = new DockFinder(docks);
  const noise = parameters.noise
    ? new NoiseStream(parameters.seed, `${context.name}/dock`)
    : undefined;
  const message = { header: blankHeader(frame), pose: blankPose() };
  let fresh = false;
  const truth = context.subscribe(
    'ground_truth',
    'nav_msgs/msg/Odometry',
    ({ header: { stamp }, pose }) => {
      readPlanarPose(pose.pose, finder.pose);
      // The base's own stamp, for which there is a transform.
      message.header.stamp.sec = stamp.sec;
      message.header.stamp.nanosec = stamp.nanosec;
      fresh = true;
    },
    OWN_ROBOT,
  );

  const publisher = context.publisher('detected_dock_pose', 'geometry_msgs/msg/PoseStamped');
  const stopDetecting = clock.every(DETECTION_SECONDS, 'sensors', () => {
    const dock = fresh && publisher.wanted ? finder.seen(place.obstacles) : undefined;
    fresh = false;
    if (!dock) return;
    noise?.seek(Math.round(clock.now / SECOND / DETECTION_SECONDS));
    setMarker(message.pose, finder.pose, dock.pose, noise);
    publisher.publish(message);
  });
  return {
    touched: () => finder.touched(),
    close(): void {
      stopDetecting();
      truth.close();
      publisher.close();
    },
  };
}
