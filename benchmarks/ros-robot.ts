import { setTimeout as sleep } from 'node:timers/promises';
import { usualTwistType } from '../src/ros/topics/twist-types.js';
import { blankHeader, blankTwist } from '../src/runtime/blank-messages.js';
import type { NodeContext } from '../src/runtime/node.js';
import type { RosEnvironment } from '../src/ros/dds/environment.js';
import { withDepot } from './fleet-world.js';
import { type Cost, costRows, measureCost, withLaunch, withObserver } from './ros-launch.js';
import { type BenchOptions, formatTable, type SectionResult } from './section.js';

const TOPICS = [
  ['scan', 'sensor_msgs/msg/LaserScan'],
  ['odom', 'nav_msgs/msg/Odometry'],
  ['ground_truth', 'nav_msgs/msg/Odometry'],
  ['imu/data', 'sensor_msgs/msg/Imu'],
  ['/tf', 'tf2_msgs/msg/TFMessage'],
  ['battery', 'sensor_msgs/msg/BatteryState'],
] as const;

interface Figures extends Cost {
  /** From the command to the first scan at a subscriber, for each start, in rising order. */
  readonly first_scan_seconds: number[];
}

/** Stands in for a navigation stack: it reads the robot's topics, and drives it in a circle. */
function listenAndDrive(context: NodeContext, counts: Record<string, number>): void {
  for (const [topic, type] of TOPICS) context.subscribe(topic, type, () => counts[topic]++);
  const type = usualTwistType(context.graph.distro);
  const publisher = context.publisher('cmd_vel', type);
  const twist = blankTwist();
  twist.linear.x = 0.3;
  twist.angular.z = 0.5;
  const command = { ...twist, header: blankHeader(''), twist };
  context.clock.every(0.05, 'control', () => publisher.publish(command));
}

function measure(ros: RosEnvironment, options: BenchOptions): Promise<Figures> {
  const counts = Object.fromEntries(TOPICS.map(([topic]) => [topic, 0]));
  const [starts, seconds] = options.quick ? [2, 4] : [21, 30];
  options.progress(`A robot on ROS 2: ${starts} starts, then ${seconds} s of driving`);
  const startAgainAndAgain = async (world: string): Promise<Figures> => {
    const firstScans: number[] = [];
    let cost: Cost | undefined;
    while (!cost) {
      // Lets the last robot's messages and its goodbye arrive.
      await sleep(500);
      counts.scan = 0;
      cost = await withLaunch({ world, isHeard: () => counts.scan > 0 }, (took, pid) =>
        firstScans.push(took) < starts ? undefined : measureCost(pid, () => counts, seconds),
      );
    }
    return { first_scan_seconds: firstScans.sort((a, b) => a - b), ...cost };
  };
  return withDepot({ robots: 1, obstacles: 0, floors: [1, 1] }, (world) =>
    withObserver(
      ros,
      (context) => listenAndDrive(context, counts),
      () => startAgainAndAgain(world),
    ),
  );
}

/** What the default robot costs, composed, on ROS 2 and in real time, with every topic read. */
export async function rosRobot(options: BenchOptions): Promise<SectionResult> {
  const ros = process.platform === 'linux' ? await options.ros() : undefined;
  if (!ros) return { text: 'A robot on ROS 2: not measured without Linux and ROS 2.', json: {} };
  const figures = await measure(ros, options);
  const starts = figures.first_scan_seconds;
  const rows = [
    ['First scan, median s', starts[starts.length >> 1].toFixed(2)],
    ['First scan, slowest s', Math.max(...starts).toFixed(2)],
    ...costRows(figures),
  ];
  return {
    text: `A robot on ROS 2 ${ros.distro}\n${formatTable(rows, 1)}`,
    json: { ros_robot: figures },
  };
}
