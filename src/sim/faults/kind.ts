// What a type of fault can do. Each stage calls the hooks of the parts that it simulates.
import type { z } from 'zod';
import type { DriveFaults } from '../../drive/drive-faults.js';
import type { NoiseStream } from '../../math/noise.js';
import type { Pose2D, Pose3D } from '../../math/pose.js';
import type { RobotModel } from '../../model/robot.js';
import type { RayPattern } from '../../model/ray-pattern.js';
import type { Readings } from '../../sensors/readings.js';
import type { Body } from '../../world/bodies.js';
import type { Broadphase } from '../../world/broadphase.js';
import type { Mesh } from '../../model/shapes.js';
import type { WorldModel } from '../../world/world.js';

/** One fault, from its start to its end. */
export interface ActiveFault<Fault> {
  readonly fault: Fault;
  /** Its own noise, for each sensor or topic that it acts on. */
  noise(part?: string): NoiseStream;
}

/** The sensor that a fault acts on. */
export interface ScanTarget {
  readonly name: string;
  /** Of a whole scan. */
  readonly pattern: RayPattern;
  /** Each ray's, in the sensor's frame. */
  readonly azimuths: () => Float64Array;
  /** For a fault that remembers rays: the snapshots of the simulation hold it. */
  readonly memo: { readings?: Readings; rays: number };
}

/** Some rays of a scan, or all, and what the faults make of that scan. */
export interface ScanPart {
  readings: Readings;
  /** The number of the first of these rays in its scan. */
  first: number;
  /** The scan's number. */
  sample: number;
  lost: boolean;
  /** Seconds by which the stamp is behind. */
  lag: number;
  extraBeams: number;
}

export type ScanEffect = (part: ScanPart) => void;

/** The seconds that a fault adds to a message of that age: Infinity if it is lost. */
export type Holdup = (age: number) => number;

export type ImuOffsets = [gyro: number[], accelerometer: number[]];
/** Returns the bytes as they arrive, or undefined if they are lost. */
export type LinkEffect = (bytes: Uint8Array) => Uint8Array | undefined;

/** The robot that a fault is done to, and the world around it. */
export interface WorldTarget {
  readonly name: string;
  readonly model: RobotModel;
  readonly body: Body;
  readonly world: WorldModel;
  readonly broadphase: Broadphase;
  readonly log: Record<'info' | 'warn', (text: string) => void>;
  /** Teleports the robot, unless it has been deleted. */
  place(pose: Readonly<Pose2D>): void;
  /** Its `spawn` resolves to its name, and to the function that deletes it. */
  loadObstacle(uri: string): Promise<{
    readonly mesh: Mesh;
    spawn(name: string, pose: Readonly<Pose3D>): Promise<[string, () => Promise<void>]>;
  }>;
}

/** Ends a fault. After a reset, the robot is already where it belongs. */
export type Undo = (wasReset: boolean) => void | Promise<void>;

export interface FaultKind<Fault> {
  /** A phrase, without the duration. */
  describe(fault: Fault): string;
  /** Throws an InputError for a robot that cannot have it. */
  check?(fault: Fault, robot: RobotModel): void;
  /** Changes the scans of the fault's `sensor`. */
  scan?(active: ActiveFault<Fault>, target: ScanTarget): ScanEffect;
  /** Changes the wheels' grip, their freedom to turn, or the pack's voltage. */
  drive?(fault: Fault, drive: DriveFaults, robot: RobotModel): void;
  imu?(fault: Fault): ImuOffsets;
  /** Delays or loses the messages of the fault's `topic`. */
  holdup?(active: ActiveFault<Fault>): Holdup;
  /** Changes what passes between the Sim MCU and its agent. */
  link?(active: ActiveFault<Fault>): LinkEffect;
  readonly resetsBoard?: boolean;
  /** Acts in sim_world, while simulated time waits. It may throw an InputError. */
  world?(active: ActiveFault<Fault>, target: WorldTarget): Undo | Promise<Undo>;
  /** Seconds for which one without a duration is listed. Unset, until it is cleared. */
  readonly listedFor?: number;
}

export function defineFault<Schema extends z.ZodType>(
  schema: Schema,
  kind: FaultKind<z.output<Schema>>,
): FaultKind<z.output<Schema>> & { readonly schema: Schema } {
  return { ...kind, schema };
}
