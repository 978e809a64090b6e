// What a controller is given, and what it answers. These are also the shapes of the JSON lines.

export const SENSES = [
  'scan',
  'odom',
  'imu',
  'battery',
  'sonar',
  'contact',
  'ground_truth',
] as const;
export type Sense = (typeof SENSES)[number];

/** A pose, and a velocity in the robot's own frame: metres, radians and seconds. */
export interface ObservedMotion {
  x: number;
  y: number;
  yaw: number;
  vx: number;
  vy: number;
  wz: number;
}

export interface ObservedScan {
  /** When it arrived. */
  time: number;
  /** Beam `i` points `angle_min + i * angle_increment` counter-clockwise from the lidar's x. */
  angle_min: number;
  angle_increment: number;
  range_min: number;
  range_max: number;
  /** Metres: Infinity for no return, and 0 for something too near to measure. */
  ranges: number[];
}

/** The latest of each reading. One is absent until it first arrives, or if it is not observed. */
export interface Observation {
  /** Counts the updates from 0. */
  step: number;
  /** Simulated seconds since the scenario began. */
  time: number;
  scan?: ObservedScan;
  /** By the wheels, in the `odom` frame. It drifts. */
  odom?: ObservedMotion;
  /** In rad/s about z, and m/s² ahead and to the left. */
  imu?: { wz: number; ax: number; ay: number };
  /** `level` is from 0 to 1. */
  battery?: { level: number; voltage: number; charging: boolean };
  /** Metres, written as in a scan. */
  sonar?: number;
  contact?: boolean;
  /** The true pose in the world, which no real robot knows. A vehicle's has its height. */
  ground_truth?: ObservedMotion & { z?: number };
}

/** A velocity in m/s ahead, m/s to the left and rad/s counter-clockwise. What is left out is 0. */
export interface Command {
  readonly vx?: number;
  readonly vy?: number;
  /** Straight up, for a vehicle that dives or flies. */
  readonly vz?: number;
  readonly wz?: number;
  /** Stops the robot, and ends the updates. */
  readonly done?: boolean;
}

export interface ControllerSetup<Params = Record<string, unknown>> {
  readonly robot: {
    readonly name: string;
    readonly base_type: string;
    readonly radius: number;
    /** Where the lidar is in `base_link`, if there is one. */
    readonly lidar?: { readonly x: number; readonly y: number; readonly yaw: number };
  };
  readonly seed: number;
  /** Updates in a simulated second. */
  readonly rate: number;
  /** As the scenario file gives them. */
  readonly params: Params;
}

/** The exports of a controller module, or its default export. */
export interface Controller<Params = Record<string, unknown>> {
  /** The readings that it uses. By default it gets all. */
  readonly observe?: readonly Sense[];
  init?(setup: ControllerSetup<Params>): void | Promise<void>;
  update(observation: Observation): Command | Promise<Command>;
  close?(): void | Promise<void>;
}
