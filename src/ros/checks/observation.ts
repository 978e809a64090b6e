// What was seen of a graph, as plain data. The checks read nothing else.
import type { DiagnosticStatus } from '../../runtime/messages.js';
import type { Endpoint } from '../../runtime/transport.js';
import { listed } from './finding.js';

export const CLOCK = '/clock';
export const ODOMETRY = 'nav_msgs/msg/Odometry';
export const JOINTS = 'sensor_msgs/msg/JointState';
export const CLOUD = 'sensor_msgs/msg/PointCloud2';
/** What a robot sends without pause, at rest too. */
export const STREAMS = [
  ODOMETRY,
  JOINTS,
  'sensor_msgs/msg/LaserScan',
  'sensor_msgs/msg/Imu',
] as const;

/** Viewers, recorders and bridges subscribe to whatever might come. */
export const ONLOOKER =
  /\/(_|rviz|rqt|rosbag2|rosbridge|rosapi|foxglove|cockpit|status$|teleop$)[^/]*$/;

export interface Heard {
  /** Wall seconds for which it has been listened to. */
  readonly seconds: number;
  readonly count: number;
  /** The frames that its messages name. */
  readonly frames: ReadonlySet<string>;
  /** Seconds by which its stamps lead the clock, at their nearest. */
  readonly lead?: number;
}

export interface Topic {
  readonly name: string;
  readonly publishers: readonly Endpoint[];
  readonly subscribers: readonly Endpoint[];
  /** Undefined if it was not listened to. */
  readonly heard?: Heard;
}

/** One publisher's claim to one transform. */
export interface Edge {
  readonly topic: string;
  readonly parent: string;
  readonly child: string;
  readonly node: string | undefined;
  /** The wall seconds between which it was sent. A static transform holds for ever. */
  readonly from: number;
  readonly until: number;
  /** As for a topic. A static transform has none. */
  readonly lead?: number;
}

export interface ClockReading {
  /** Seconds that it advanced while it was listened to. */
  readonly advance: number;
  /** Its seconds in one of the wall's. */
  readonly speed: number;
  /** Whether it only repeats the system's time, as a loopback simulator's does. */
  readonly isWallTime: boolean;
}

export interface Observation {
  /** Wall seconds without a message after which a topic is silent. */
  readonly patience: number;
  readonly nodes: readonly string[];
  readonly topics: readonly Topic[];
  readonly edges: readonly Edge[];
  /** Undefined if nothing came on /clock. */
  readonly clock?: ClockReading;
  /** The answer of each node that gave one. */
  readonly useSimTime: ReadonlyMap<string, boolean>;
  /** The latest status of each name. */
  readonly diagnostics: readonly DiagnosticStatus[];
}

export function listNodeNames(endpoints: readonly Endpoint[]): string {
  return listed(endpoints.map(({ node }) => node));
}

export function isWithin(namespace: string, name: string): boolean {
  return namespace === '/' || name.startsWith(`${namespace}/`);
}

/** The namespace of a tf topic, with its last slash. Undefined for any other topic. */
export function treeNamespace(topic: string): string | undefined {
  return /^(.*\/)tf(_static)?$/.exec(topic)?.[1];
}

/** The tree that serves a name: that of the nearest namespace around it that has one. */
export function nearestTree(trees: readonly (string | undefined)[], name: string): string {
  return trees.reduce<string>(
    (best, tree) => (tree && name.startsWith(tree) && tree.length > best.length ? tree : best),
    '/',
  );
}
