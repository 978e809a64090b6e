import { usualTwistType } from '../src/ros/topics/twist-types.js';
import { blankHeader, blankTwist } from '../src/runtime/blank-messages.js';
import type { LaserScan } from '../src/runtime/messages.js';
import type { NodeContext } from '../src/runtime/node.js';

/** m/s and rad/s. */
const SPEED = 0.4;
const TURN = 1.5;
/** Metres: the lane ahead of the robot that must be empty, and half of its width. */
const LANE = { length: 0.55, side: 0.27 };

/** For each beam that looks ahead, how far it runs within the lane. */
function laneLimits({ angle_min: first, angle_increment: step, ranges }: LaserScan): Float32Array {
  return ranges.map((_, beam) => {
    const [cos, sin] = [Math.cos(first + beam * step), Math.sin(first + beam * step)];
    return cos > 0.1 ? Math.min(LANE.length / cos, LANE.side / Math.abs(sin)) : -Infinity;
  });
}

/** Stands in for navigation stacks: each robot drives on, and turns while its scan shows no way. */
export class Wanderers {
  scans = 0;
  /** Metres, of all robots together, by their odometry. */
  distance = 0;
  odometries = 0;
  /** All robots have the same lidar. */
  #lane: Float32Array | undefined;

  /** @param prefix Goes before each of the robot's topics. */
  drive(context: NodeContext, prefix: string): void {
    const publisher = context.publisher(`${prefix}cmd_vel`, usualTwistType(context.graph.distro));
    const twist = blankTwist();
    const command = { header: blankHeader(''), twist, ...twist };
    context.subscribe(`${prefix}scan`, 'sensor_msgs/msg/LaserScan', (scan) => {
      const blocked = this.#isBlocked(scan);
      twist.linear.x = blocked ? 0 : SPEED;
      twist.angular.z = blocked ? TURN : 0;
      publisher.publish(command);
      this.scans++;
    });
    const last = { x: 0, y: 0 };
    context.subscribe(`${prefix}odom`, 'nav_msgs/msg/Odometry', ({ pose: { pose } }) => {
      const { x, y } = pose.position;
      this.distance += Math.sqrt((x - last.x) ** 2 + (y - last.y) ** 2);
      last.x = x;
      last.y = y;
      this.odometries++;
    });
  }

  #isBlocked(scan: LaserScan): boolean {
    const lane = (this.#lane ??= laneLimits(scan));
    const { ranges } = scan;
    let blocked = false;
    for (let beam = 0; beam < ranges.length; beam++) if (ranges[beam] < lane[beam]) blocked = true;
    return blocked;
  }
}
