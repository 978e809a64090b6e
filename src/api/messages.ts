import type { MessageTypes } from '../runtime/messages.js';

interface UsualTypes {
  battery: 'sensor_msgs/msg/BatteryState';
  body_states: 'rayrover_msgs/msg/BodyStates';
  clock: 'rosgraph_msgs/msg/Clock';
  diagnostics: 'diagnostic_msgs/msg/DiagnosticArray';
  ground_truth: 'nav_msgs/msg/Odometry';
  'imu/data': 'sensor_msgs/msg/Imu';
  'imu/mag': 'sensor_msgs/msg/MagneticField';
  joint_states: 'sensor_msgs/msg/JointState';
  odom: 'nav_msgs/msg/Odometry';
  scan: 'sensor_msgs/msg/LaserScan';
  sonar: 'sensor_msgs/msg/Range';
  tf: 'tf2_msgs/msg/TFMessage';
  tf_static: 'tf2_msgs/msg/TFMessage';
}

/** The message that a topic usually carries, in any namespace. */
export type MessageOn<Topic extends string> = Topic extends keyof UsualTypes
  ? MessageTypes[UsualTypes[Topic]]
  : Topic extends `${string}/${infer Rest}`
    ? MessageOn<Rest>
    : unknown;
