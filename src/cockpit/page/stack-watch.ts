import { composePoses } from '../../math/pose.js';
import { readPlanarPose } from '../../runtime/blank-messages.js';
import type { MessageTypes, OccupancyGridMessage } from '../../runtime/messages.js';
import type { Subscription } from '../../runtime/transport.js';
import type { SlotTable } from './slot-table.js';
import type { Subscriptions } from './subscriptions.js';
import type { SensorOwner } from './sensor-watch.js';

/** Shows a robot's map and Nav2's plan for it, until it is closed. */
export function watchStack(
  feed: Subscriptions,
  slots: SlotTable,
  { name, poses }: SensorOwner,
  topics: Readonly<Record<'map' | 'plan', string>>,
): Subscription {
  const showMap = ({ header, info, data }: OccupancyGridMessage): void => {
    const { resolution, width, height } = info;
    if (data.length !== width * height) return;
    // Unknown is -1, which wraps to 255.
    const cells = new Uint8Array(data);
    const origin = composePoses(poses.frameOrigin(header.frame_id), readPlanarPose(info.origin));
    slots.post('map', () => ({ origin, resolution, width, height, cells }), name);
  };
  const showPlan = ({ header, poses: plan }: MessageTypes['nav_msgs/msg/Path']): void => {
    const origin = poses.frameOrigin(header.frame_id);
    const placed = plan.map(({ pose }) => composePoses(origin, readPlanarPose(pose)));
    const points = Float32Array.from(placed.flatMap(({ x, y }) => [x, y]));
    slots.post('plan', () => ({ points }), name);
  };
  const subscriptions = [
    feed.follow(topics.map, 'nav_msgs/msg/OccupancyGrid', showMap),
    feed.follow(topics.plan, 'nav_msgs/msg/Path', showPlan),
  ];
  return {
    close() {
      for (const subscription of subscriptions) subscription.close();
      for (const kind of ['map', 'plan'] as const) slots.remove(kind, name);
    },
  };
}
