import { createHash } from 'node:crypto';
import type { RobotModel } from '../model/robot.js';
import type { LaserScan, Odometry } from '../runtime/messages.js';
import type { NodeContext } from '../runtime/node.js';
import { BEST_EFFORT, type Qos } from '../runtime/transport.js';

const OWN_PROCESS: Qos = { ...BEST_EFFORT, reach: 'process' };
/** Numbers that are gathered before they are hashed, since each call of the hash costs. */
const BATCH = 4096;
const DIGITS = 16;

export interface DigestSource {
  readonly robot: Pick<RobotModel, 'sensors' | 'names'>;
  /** The full name of one of its topics. */
  topic(name: string): string;
}

export const DIGEST_MARK = 'digest';
export type DigestedTopics = Readonly<Record<'poses' | 'scans', readonly string[]>>;

export function digestedTopics(robots: readonly DigestSource[]): DigestedTopics {
  return {
    poses: robots.flatMap((one) => [
      one.topic('ground_truth'),
      one.topic(one.robot.names.odometryTopic),
    ]),
    scans: robots.flatMap((one) =>
      one.robot.sensors
        .flatMap(({ spec }) => spec.outputs)
        .filter(({ type }) => type === 'laser_scan')
        .map(({ topic }) => one.topic(topic)),
    ),
  };
}

/** Returns a function that sums up the robots' true poses, odometry and 2D scans so far. */
export function watchDigest(context: NodeContext, robots: readonly DigestSource[]): () => string {
  const topics = digestedTopics(robots);
  // So that a replay sums up the same stretch of the run.
  context.tapPoint.tap?.mark?.(DIGEST_MARK, topics);
  return watchTopics(context, topics);
}

export function watchTopics(context: NodeContext, topics: DigestedTopics): () => string {
  const [poses, scans] = [createHash('sha256'), createHash('sha256')];
  const batch = new Float64Array(BATCH);
  let count = 0;
  const addPose = ({ pose: { pose } }: Odometry): void => {
    batch[count++] = pose.position.x;
    batch[count++] = pose.position.y;
    batch[count++] = pose.orientation.z;
    batch[count++] = pose.orientation.w;
    if (count < BATCH) return;
    poses.update(batch);
    count = 0;
  };
  const addScan = ({ ranges }: LaserScan): void => void scans.update(ranges);
  for (const topic of topics.poses)
    context.subscribe(topic, 'nav_msgs/msg/Odometry', addPose, OWN_PROCESS);
  for (const topic of topics.scans)
    context.subscribe(topic, 'sensor_msgs/msg/LaserScan', addScan, OWN_PROCESS);
  return () =>
    poses
      .copy()
      .update(batch.subarray(0, count))
      .update(scans.copy().digest())
      .digest('hex')
      .slice(0, DIGITS);
}
