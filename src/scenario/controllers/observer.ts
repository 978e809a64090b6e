// Fills an observation from a robot's topics.
import type { RobotModel } from '../../model/robot.js';
import { type Pose3D, quaternionYaw } from '../../math/pose.js';
import type { OutputType } from '../../model/range-sensor.js';
import type { MessageType, MessageTypes } from '../../runtime/messages.js';
import { BEST_EFFORT, type Subscription } from '../../runtime/transport.js';
import type { RunContext, ScenarioRobot } from '../run/run-context.js';
import type { Observation, ObservedMotion, ObservedScan, Sense } from './controller.js';

/** Of `power_supply_status`: charging, and full on a dock. */
const DOCKED_STATUSES = [1, 4];

/** The first sensor with such an output. */
export function sensorWith(
  { sensors }: RobotModel,
  type: OutputType,
): { topic: string; pose: Readonly<Pose3D> } | undefined {
  for (const { spec, mount } of sensors) {
    const output = spec.outputs.find((one) => one.type === type);
    if (output) return { topic: output.topic, pose: mount.pose };
  }
  return undefined;
}

/** ROS writes -Infinity for too near, and NaN for a failed reading. */
function usableRange(range: number): number {
  if (range >= 0) return range;
  return range < 0 ? 0 : Infinity;
}

const blankMotion = (): ObservedMotion => ({ x: 0, y: 0, yaw: 0, vx: 0, vy: 0, wz: 0 });

export class Observer {
  readonly #seen: Observation = { step: -1, time: 0 };
  readonly #subscriptions: Subscription[] = [];
  readonly #robot: ScenarioRobot;
  readonly #run: RunContext;

  /** Only what is observed is subscribed to, so the rest is never computed. */
  constructor(observe: readonly Sense[], robot: ScenarioRobot, run: RunContext) {
    this.#robot = robot;
    this.#run = run;
    for (const sense of new Set(observe)) this.#openers[sense](this.#seen);
  }

  /** The observation for the next update. It is the same object each time. */
  next(): Observation {
    const seen = this.#seen;
    seen.step++;
    seen.time = this.#run.time;
    const copy = seen.ground_truth;
    if (copy) {
      const { truth } = this.#robot;
      copy.x = truth.x;
      copy.y = truth.y;
      if (this.#robot.robot.vehicle) copy.z = truth.z;
      copy.yaw = truth.yaw;
      copy.vx = truth.vx;
      copy.vy = truth.vy;
      copy.wz = truth.wz;
    }
    return seen;
  }

  close(): void {
    for (const subscription of this.#subscriptions.splice(0)) subscription.close();
  }

  #listen<Type extends MessageType>(
    topic: string | undefined,
    type: Type,
    receive: (message: MessageTypes[Type]) => void,
  ): void {
    if (topic === undefined) return;
    const name = this.#robot.topic(topic);
    this.#subscriptions.push(this.#run.context.subscribe(name, type, receive, BEST_EFFORT));
  }

  readonly #openers: Record<Sense, (seen: Observation) => void> = {
    scan: (seen) => {
      const scan: ObservedScan = {
        time: 0,
        angle_min: 0,
        angle_increment: 0,
        range_min: 0,
        range_max: 0,
        ranges: [],
      };
      const topic = sensorWith(this.#robot.robot, 'laser_scan')?.topic;
      this.#listen(topic, 'sensor_msgs/msg/LaserScan', (message) => {
        const { ranges } = message;
        seen.scan = scan;
        scan.time = this.#run.time;
        scan.angle_min = message.angle_min;
        scan.angle_increment = message.angle_increment;
        scan.range_min = message.range_min;
        scan.range_max = message.range_max;
        for (let beam = 0; beam < ranges.length; beam++)
          scan.ranges[beam] = usableRange(ranges[beam]);
        scan.ranges.length = ranges.length;
      });
    },
    odom: (seen) =>
      this.#listen(
        this.#robot.robot.names.odometryTopic,
        'nav_msgs/msg/Odometry',
        ({ pose: { pose }, twist: { twist } }) => {
          const odom = (seen.odom ??= blankMotion());
          odom.x = pose.position.x;
          odom.y = pose.position.y;
          odom.yaw = quaternionYaw(pose.orientation);
          odom.vx = twist.linear.x;
          odom.vy = twist.linear.y;
          odom.wz = twist.angular.z;
        },
      ),
    imu: (seen) =>
      this.#listen(
        this.#robot.robot.bodySensors?.find(({ kind }) => kind === 'imu')?.topic ?? 'imu/data',
        'sensor_msgs/msg/Imu',
        (message) => {
          const imu = (seen.imu ??= { wz: 0, ax: 0, ay: 0 });
          imu.wz = message.angular_velocity.z;
          imu.ax = message.linear_acceleration.x;
          imu.ay = message.linear_acceleration.y;
        },
      ),
    battery: (seen) =>
      this.#listen('battery', 'sensor_msgs/msg/BatteryState', (message) => {
        const charging = DOCKED_STATUSES.includes(message.power_supply_status);
        seen.battery = { level: message.percentage, voltage: message.voltage, charging };
      }),
    sonar: (seen) =>
      this.#listen(
        sensorWith(this.#robot.robot, 'range')?.topic,
        'sensor_msgs/msg/Range',
        (echo) => {
          seen.sonar = usableRange(echo.range);
        },
      ),
    contact: (seen) => {
      seen.contact = false;
      this.#listen('contact', 'rayrover_msgs/msg/Contact', ({ touching }) => {
        seen.contact = touching;
      });
    },
    ground_truth: (seen) => void (seen.ground_truth = blankMotion()),
  };
}
