// Where sim_laser learns the base's pose.
import { TICK_SECONDS } from '../../src/core/time.js';
import { composePoses, type Pose2D } from '../../src/math/pose.js';
import { OWN_ROBOT } from '../../src/ros/parameters/common.js';
import { type Simulated, whileAbsent } from '../../src/ros/topics/join.js';
import type { RangeTopics } from '../../src/ros/topics/range-topics.js';
import {
  blankPose,
  blankTime,
  readPlanarPose,
  setPlanarPose,
} from '../../src/runtime/blank-messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { stampSeconds } from '../../src/runtime/stamps.js';
import { BEST_EFFORT, type Subscription } from '../../src/runtime/transport.js';

const TRUTH = 'ground_truth';
const ODOMETRY = 'nav_msgs/msg/Odometry';
/** Long enough for DDS to find a sim_base that is already running. */
const DISCOVERY_SECONDS = 1.5;
const PATIENCE_SECONDS = 5;

export const POSE_SOURCES = ['auto', 'truth', 'odom'] as const;

/** Where odometry's origin lies in the world. */
export interface OdometryOrigin {
  readonly start: Readonly<Pose2D>;
  readonly height: number;
}

function hasTruth(context: NodeContext): boolean {
  return context.graph.publishers(context.resolve(TRUTH)).length > 0;
}

/** From the state while the base is in it, and otherwise from the base's topic. */
export function followTruth(
  context: NodeContext<{ readonly use_sim_world: boolean }>,
  { robot }: Simulated,
  ranges: RangeTopics,
): void {
  const { stage } = ranges;
  const useBody = (follows: boolean): void => {
    stage.followsBody = follows;
    stage.jump(robot.body);
  };
  let last = -Infinity;
  useBody(true);
  const truth = whileAbsent(robot, 'base', (): Subscription => {
    useBody(false);
    const subscription = context.subscribe(
      TRUTH,
      ODOMETRY,
      ({ header: { stamp }, pose }) => {
        // In a sim_world, a base repeats a stamp or goes back only to show a change while time stands.
        if (context.parameters.use_sim_world && stampSeconds(stamp) <= last)
          ranges.show(stamp, pose.pose);
        else ranges.follow(stamp, pose.pose);
        last = stampSeconds(stamp);
      },
      OWN_ROBOT,
    );
    return {
      close() {
        subscription.close();
        useBody(true);
      },
    };
  });
  context.onStop(() => truth.close());

  let warned = false;
  context.poll(PATIENCE_SECONDS, () => {
    if (warned || robot.base || hasTruth(context)) return;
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
  ranges: RangeTopics,
): () => void {
  const stamp = blankTime();
  const planar = { x: 0, y: 0, yaw: 0 };
  const pose = blankPose();
  pose.position.z = origin.height;
  const stopStanding = context.clock.every(TICK_SECONDS, 'control', () => {
    context.clock.stamp(stamp);
    ranges.follow(stamp, setPlanarPose(pose, origin.start));
  });
  const subscription = context.subscribe(
    'odom',
    ODOMETRY,
    (odometry) => {
      stopStanding();
      composePoses(origin.start, readPlanarPose(odometry.pose.pose, planar), planar);
      ranges.follow(odometry.header.stamp, setPlanarPose(pose, planar));
    },
    { ...BEST_EFFORT, depth: 10 },
  );
  return () => {
    stopStanding();
    subscription.close();
  };
}

/** The truth, unless there is none: then somebody else's base is only known by its odometry. */
export function followBestPose(
  context: NodeContext,
  origin: OdometryOrigin,
  ranges: RangeTopics,
): void {
  let decided = false;
  let stopOdometry: (() => void) | undefined;
  context.subscribe(
    TRUTH,
    ODOMETRY,
    ({ header, pose }) => {
      if (stopOdometry) context.log.info(`Now casting from ${context.resolve(TRUTH)}.`);
      stopOdometry?.();
      stopOdometry = undefined;
      decided = true;
      ranges.follow(header.stamp, pose.pose);
    },
    OWN_ROBOT,
  );
  context.poll(DISCOVERY_SECONDS, () => {
    if (decided || hasTruth(context)) return;
    decided = true;
    context.log.info(
      `Nobody publishes ${context.resolve(TRUTH)}, so scans are cast from ${context.resolve('odom')}, ` +
        'and from the start pose until that comes.',
    );
    stopOdometry = followOdometry(context, origin, ranges);
  });
}
