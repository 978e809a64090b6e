// A recording's point clouds, each with the sensor's true pose.
import { InputError } from '../../core/errors.js';
import { suggestName } from '../../core/suggest.js';
import { multiplyPoses, POSE_STRIDE } from '../../math/pose7.js';
import { BagReader, type RecordedMessage } from '../../recording/bag-reader.js';
import { PoseTrack, TfBuffer } from '../../ros/tf/tf-buffer.js';
import type { MessageTypes, Odometry, PointCloud2 } from '../../runtime/messages.js';
import { nameIn, splitNodeName } from '../../runtime/names.js';
import { stampSeconds } from '../../runtime/stamps.js';

export interface RecordedScan {
  readonly cloud: PointCloud2;
  /** Seconds. */
  readonly stamp: number;
  /** Of the cloud's frame in the world, at the stamp. */
  readonly pose: Float64Array;
}

export interface CloudTopic {
  readonly topic: string;
  readonly count: number;
  /** That of its robot's `ground_truth`. */
  readonly namespace: string;
  readonly damage: string | undefined;
}

function* readMessages(bag: BagReader): Generator<RecordedMessage> {
  try {
    for (let entry; (entry = bag.next({ all: true }));) if (entry.kind === 'output') yield entry;
  } finally {
    bag.close();
  }
}

/** @param wanted Unset, the only one. */
export function findCloudTopic(file: string, wanted?: string): CloudTopic {
  const bag = new BagReader(file);
  const counts = new Map<string, number>();
  const clouds: string[] = [];
  for (const { topic, codec, data } of readMessages(bag)) {
    if (!counts.has(topic) && 'point_step' in (codec.decode(data) as object)) clouds.push(topic);
    counts.set(topic, (counts.get(topic) ?? 0) + 1);
  }
  if (clouds.length === 0)
    throw new InputError(
      'The run has no point clouds.',
      'Give the robot a 3D lidar, as with sensors:=vlp16.',
    );
  if (wanted === undefined && clouds.length > 1)
    throw new InputError(`The run has clouds on ${clouds.join(', ')}.`, 'Choose one with --topic.');
  const topic = wanted === undefined ? clouds[0] : nameIn('/', wanted);
  if (!clouds.includes(topic))
    throw new InputError(`The run has no clouds on ${topic}.`, suggestName(topic, clouds));
  let namespace = topic;
  do {
    if (namespace === '/')
      throw new InputError(
        `The robot of ${topic} has no recorded ground_truth.`,
        'Record the usual topics.',
      );
    namespace = splitNodeName(namespace).namespace;
  } while (!counts.has(nameIn(namespace, 'ground_truth')));
  return { topic, namespace, count: counts.get(topic) ?? 0, damage: bag.damage };
}

/** A scan is sent after the poses that it was cast from, so one pass finds both. */
export function* readScans(file: string, wanted: CloudTopic): Generator<RecordedScan> {
  const [truthTopic, ownTf] = ['ground_truth', 'tf_static'].map((name) =>
    nameIn(wanted.namespace, name),
  );
  const truth = new PoseTrack();
  const mounts = new TfBuffer();
  let base: string | undefined;
  let last = -Infinity;
  for (const { topic, codec, data } of readMessages(new BagReader(file))) {
    if (topic === ownTf || topic === '/tf_static') {
      const { transforms } = codec.decode(data) as MessageTypes['tf2_msgs/msg/TFMessage'];
      for (const transform of transforms) mounts.add(transform, true);
    } else if (topic === truthTopic) {
      const { header, child_frame_id: frame, pose } = codec.decode(data) as Odometry;
      truth.add(stampSeconds(header.stamp), pose.pose.position, pose.pose.orientation);
      base = frame;
    } else if (topic === wanted.topic && base !== undefined) {
      const cloud = codec.decode(data) as PointCloud2;
      const stamp = stampSeconds(cloud.header.stamp);
      if (stamp < last)
        throw new InputError(
          `Time goes back from ${last} s to ${stamp} s.`,
          'Record a run with no reset.',
        );
      // While time stands, a sensor sends again after each change.
      if (stamp === last) continue;
      last = stamp;
      const mount = mounts.lookup(base, cloud.header.frame_id);
      if (!mount)
        throw new InputError(
          `No fixed transform joins ${cloud.header.frame_id} to ${base}.`,
          'Use a sensor that does not spin or nod, and record the usual topics.',
        );
      const pose = new Float64Array(POSE_STRIDE);
      multiplyPoses(truth.at(stamp, new Float64Array(POSE_STRIDE)), 0, mount.pose, pose, 0);
      yield { cloud, stamp, pose };
    }
  }
}
