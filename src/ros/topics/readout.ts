import { SECOND } from '../../core/time.js';
import { quaternionYaw, wrapAngle } from '../../math/pose.js';
import type { LaserScan, Odometry } from '../../runtime/messages.js';
import { splitNodeName } from '../../runtime/names.js';
import type { NodeContext } from '../../runtime/node.js';
import { BEST_EFFORT } from '../../runtime/transport.js';
import { findOdometryTopic } from './base-topics.js';

/** With room for a sign, so that a line of changing numbers stands still. */
export function fixed(value: number): string {
  const text = value.toFixed(2);
  return (Number(text) === 0 ? '0.00' : text).padStart(5);
}

function rangeAhead({ angle_min, angle_increment, ranges }: LaserScan): number {
  const offset = wrapAngle(-angle_min - Math.PI * Math.sign(angle_increment));
  const beam = Math.round((offset + Math.PI * Math.sign(angle_increment)) / angle_increment);
  return ranges[beam] ?? ranges[0];
}

/**
 * Follows a robot, and returns a function that says where it is and what lies ahead.
 * @param truth The topic of its pose. Unset, its odometry is looked for.
 */
export function followRobot(context: NodeContext, truth?: string): () => string {
  const seen = { x: NaN, y: NaN, yaw: NaN, ahead: NaN };
  const hear = ({ pose: { pose } }: Odometry): void => {
    seen.x = pose.position.x;
    seen.y = pose.position.y;
    seen.yaw = quaternionYaw(pose.orientation);
  };
  const findTopic = (): string =>
    truth ?? findOdometryTopic(context.graph, splitNodeName(context.name).namespace);
  let poseTopic = findTopic();
  let poses = context.subscribe(poseTopic, 'nav_msgs/msg/Odometry', hear, BEST_EFFORT);
  if (!truth) {
    context.poll(1, () => {
      if (!Number.isNaN(seen.x) || findTopic() === poseTopic) return;
      poses.close();
      poseTopic = findTopic();
      poses = context.subscribe(poseTopic, 'nav_msgs/msg/Odometry', hear, BEST_EFFORT);
    });
  }
  context.subscribe(
    'scan',
    'sensor_msgs/msg/LaserScan',
    (scan) => (seen.ahead = rangeAhead(scan)),
    BEST_EFFORT,
  );
  return () => {
    const { x, y, yaw, ahead } = seen;
    if (Number.isNaN(x)) return `nothing on ${context.resolve(poseTopic)} yet`;
    const range = Number.isFinite(ahead) ? ` | ahead ${ahead.toFixed(2)} m` : '';
    return `x ${fixed(x)} y ${fixed(y)} yaw ${fixed(yaw)}${range}`;
  };
}

/** Returns a function that gives the real-time factor since it was last called. */
export function meterSpeed({ clock }: Pick<NodeContext, 'clock'>): () => number {
  let [simulated, wall] = [clock.now, performance.now()];
  return () => {
    const factor = (clock.now - simulated) / SECOND / ((performance.now() - wall) / 1000);
    [simulated, wall] = [clock.now, performance.now()];
    return factor;
  };
}
