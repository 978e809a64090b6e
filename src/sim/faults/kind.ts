import type { z } from 'zod';
import type { DriveFaults } from '../../drive/drive-faults.js';
import type { Robot } from '../../model/robot.js';
import type { ActiveFault } from './active-faults.js';
import type { ScanEffect, Target } from './scan-faults.js';
import type { Holdup } from '../../ros/topics/traffic.js';
import type { Scene, Undo } from './world-faults.js';

export type ImuOffsets = [gyro: number[], accelerometer: number[]];

/** What one type of fault does. Each node calls the hooks of the parts that it simulates. */
export interface FaultKind<Fault> {
  /** A phrase, without the duration. */
  describe(fault: Fault): string;
  /** Throws an InputError for a robot that cannot have it. */
  check?(fault: Fault, robot: Robot): void;
  /** Changes the scans of the fault's `sensor`. */
  scan?(active: ActiveFault<Fault>, target: Target): ScanEffect;
  /** Changes the wheels' grip, their freedom to turn, or the pack's voltage. */
  drive?(fault: Fault, drive: DriveFaults, wheelCount: number): void;
  imu?(fault: Fault): ImuOffsets;
  /** Delays or loses the messages of the fault's `topic`. */
  holdup?(active: ActiveFault<Fault>): Holdup;
  /** Acts in sim_world, while simulated time waits. It may throw an InputError. */
  world?(active: ActiveFault<Fault>, scene: Scene): Promise<Undo>;
  /** Seconds for which one without a duration is listed. Unset, until it is cleared. */
  readonly listedFor?: number;
}

export function defineFault<Schema extends z.ZodType>(
  schema: Schema,
  kind: FaultKind<z.output<Schema>>,
): FaultKind<z.output<Schema>> & { readonly schema: Schema } {
  return { ...kind, schema };
}
