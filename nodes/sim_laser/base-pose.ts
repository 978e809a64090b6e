// Where sim_laser learns the base's pose.
import { composePoses, type Pose2D } from '../../src/math/pose.js';
import { blankTime, readPlanarPose } from '../../src/runtime/blank-messages.js';
import { SECOND } from '../../src/runtime/clock.js';
import type { Time } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { BEST_EFFORT } from '../../src/runtime/transport.js';
import { OWN_ROBOT } from '../../src/ros/parameters/common.js';
import { POSE_PERIOD } from '../../src/sensors/pose-history.js';

const TRUTH = 'ground_truth';
const ODOMETRY = 'nav_msgs/msg/Odometry';
/** Long enough for DDS to find a sim_base that is already running. */
const DISCOVERY_SECONDS = 1.5;
const PATIENCE_SECONDS = 5;

export const POSE_SOURCES = ['auto', 'truth', 'odom'] as const;

/** Takes the pose of `base_link` in the world, and its height. The objects are only lent. */
export type PoseSink = (stamp: Time, pose: Pose2D, z: number) => void;

/** Where odometry's origin lies in the world. */
export interface OdometryOrigin {
  readonly start: Readonly<Pose2D>;
  readonly height: number;
}

function subscribeToTruth(context: NodeContext, sink: PoseSink): void {
  const planar = { x: 0, y: 0, yaw: 0 };
  context.subscribe(
    TRUTH,
    ODOMETRY,
    ({ header, pose: { pose } }) =>
      sink(header.stamp, readPlanarPose(pose, planar), pose.position.z),
    OWN_ROBOT,
  );
}

function hasTruth(context: NodeContext): boolean {
  return context.graph.publishers(context.resolve(TRUTH)).length > 0;
}

export function followTruth(context: NodeContext, sink: PoseSink): void {
  subscribeToTruth(context, sink);
  let warned = false;
  context.poll(PATIENCE_SECONDS, () => {
    if (warned || hasTruth(context)) return;
    warned = true;
    context.log.warn(
      `Nothing is cast, since nobody publishes a pose on ${context.resolve(TRUTH)}. Start sim_base.`,
    );
  });
}

/** Stands at the start until the first odometry comes. Returns the function that ends this. */
export function followOdometry(
  context: NodeContext,
  origin: OdometryOrigin,
  sink: PoseSink,
): () => void {
  const stamp = blankTime();
  const { height } = origin;
  const planar = { x: 0, y: 0, yaw: 0 };
  const stopStanding = context.clock.every(POSE_PERIOD / SECOND, 'motion', () => {
    context.clock.stamp(stamp);
    sink(stamp, origin.start, height);
  });
  const subscription = context.subscribe(
    'odom',
    ODOMETRY,
    ({ header, pose: { pose } }) => {
      stopStanding();
      sink(header.stamp, composePoses(origin.start, readPlanarPose(pose, planar), planar), height);
    },
    { ...BEST_EFFORT, depth: 10 },
  );
  return () => {
    stopStanding();
    subscription.close();
  };
}

/** The truth, unless there is none: then somebody else's base is only known by its odometry. */
export function followBestPose(context: NodeContext, origin: OdometryOrigin, sink: PoseSink): void {
  let decided = false;
  let stopOdometry: (() => void) | undefined;
  subscribeToTruth(context, (stamp, pose, z) => {
    if (stopOdometry) context.log.info(`Now casting from ${context.resolve(TRUTH)}.`);
    stopOdometry?.();
    stopOdometry = undefined;
    decided = true;
    sink(stamp, pose, z);
  });
  context.poll(DISCOVERY_SECONDS, () => {
    if (decided || hasTruth(context)) return;
    decided = true;
    context.log.info(
      `Nobody publishes ${context.resolve(TRUTH)}, so scans are cast from ${context.resolve('odom')}, ` +
        'and from the start pose until that comes.',
    );
    stopOdometry = followOdometry(context, origin, sink);
  });
}
