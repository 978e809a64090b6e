import { composePoses } from '../../math/pose.js';
import { readPlanarPose } from '../../runtime/blank-messages.js';
import type { MessageTypes, OccupancyGridMessage } from '../../runtime/messages.js';
import type { Subscription } from '../../runtime/transport.js';
import type { Board } from './board.js';
import type { Feed } from './feed.js';
import type { SensorOwner } from './sensor-watch.js';

/** Shows a robot's map and Nav2's plan for it, until it is closed. */
export function watchStack(
  feed: Feed,
  board: Board,
  { name, whereabouts }: SensorOwner,
  topics: Readonly<Record<'map' | 'plan', string>>,
): Subscription {
  const showMap = ({ header, info, data }: OccupancyGridMessage): void => {
    const { resolution, width, height } = info;
    if (data.length !== width * height) return;
    // Unknown is -1, which wraps to 255.
    const cells = new Uint8Array(data);
    const origin = composePoses(whereabouts.originOf(header.frame_id), readPlanarPose(info.origin));
    board.post('map', () => ({ origin, resolution, width, height, cells }), name);
  };
  const showPlan = ({ header, poses }: MessageTypes['nav_msgs/msg/Path']): void => {
    const origin = whereabouts.originOf(header.frame_id);
    const placed = poses.map(({ pose }) => composePoses(origin, readPlanarPose(pose)));
    const points = Float32Array.from(placed.flatMap(({ x, y }) => [x, y]));
    board.post('plan', () => ({ points }), name);
  };
  const subscriptions = [
    feed.follow(topics.map, 'nav_msgs/msg/OccupancyGrid', showMap),
    feed.follow(topics.plan, 'nav_msgs/msg/Path', showPlan),
  ];
  return {
    close() {
      for (const subscription of subscriptions) subscription.close();
      for (const kind of ['map', 'plan'] as const) board.remove(kind, name);
    },
  };
}
