// What a drive plugin or a controller says of a base, before its wheels are looked for.
import type { SourceLocation } from '../../core/errors.js';
import type { Chassis, Covariances, DriveLimits, RobotNames, Steering } from '../../model/robot.js';

export const DRIVES_READ =
  'differential, skid, mecanum, omni, Ackermann, bicycle and tricycle drives';

/** Figures that it does not give are measured on the robot's links. */
export interface DriveDefinition extends Partial<Omit<Chassis, 'steering'>> {
  readonly baseType: Chassis['baseType'];
  /** For messages: `the plugin "gz-sim-diff-drive-system"`. */
  readonly source: string;
  readonly location: SourceLocation;
  /** Of the driven wheels. With none, they are looked for. */
  readonly wheelJoints: readonly string[];
  readonly steeringJoints?: readonly string[];
  readonly steering?: Partial<Steering>;
  readonly limits?: DriveLimits;
  /** Seconds. */
  readonly commandTimeout: number;
  readonly names: Partial<RobotNames>;
  readonly stamped?: boolean;
  readonly covariances?: Covariances;
  /** Set for gz-sim's plugins, whose topics reach ROS through a bridge. */
  readonly isBridged?: boolean;
}

/** So that a robot's topics stay inside its namespace, in a fleet too. */
export function relativeName(name: string): string {
  return name.replace(/^\/+/, '');
}
