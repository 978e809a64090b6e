// What a robot file says of its sensors: the robot holds these, and the sensor models read them.

export type Triple = readonly [x: number, y: number, z: number];

/** The errors of a gyroscope, in rad/s, or of an accelerometer, in m/s². */
export interface InertialErrors {
  /** Peak of the uniform white noise. */
  readonly noise: number;
  /** Present from the start, and constant. */
  readonly bias: Triple;
  /** Peak of the wandering bias's step in one second. */
  readonly drift: number;
  /** The most that the bias wanders. */
  readonly driftLimit: number;
  /** A reading is 1 + this times the truth. */
  readonly scaleError: number;
}

export interface ImuSettings {
  readonly gyro: InertialErrors;
  readonly accelerometer: InertialErrors;
  /** Radians that the chip is tilted beyond what its frame says. */
  readonly tilt: { readonly roll: number; readonly pitch: number };
  /** Radians. */
  readonly orientationDeviation: number;
}

/** Fields in tesla. */
export interface MagnetometerSettings {
  /** Peak of the uniform white noise. */
  readonly noise: number;
  /** What the robot's own iron adds. */
  readonly hardIron: Triple;
  /** What the calibration takes away again. */
  readonly calibration: Triple;
  /** The magnetic heading, from east, of the world's +x axis. Radians. Unset, the profile decides. */
  readonly heading: number | undefined;
}

/** Counter-clockwise from the first angle to the second, in radians from the sensor's +x. */
export type Sector = readonly [from: number, to: number];

/** Where the robot's own parts are in the way of its 2D lidar. */
export interface LidarShadows {
  /** Beams there hit the robot, at `occlusionRange` metres. */
  readonly occlusion: readonly Sector[];
  readonly occlusionRange: number;
  /** Beams there, and returns inside a box in `base_link`, are filtered out as NaN. */
  readonly maskSectors: readonly Sector[];
  readonly maskBoxes: readonly { readonly min: Triple; readonly max: Triple }[];
}
