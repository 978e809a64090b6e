import type { BaseType, Drivetrain } from '../../model/robot.js';
import type { DriveKind, Kinematics } from '../kinematics.js';
import { ackermann } from './ackermann.js';
import { bicycle } from './bicycle.js';
import { differential } from './differential.js';
import { mecanum } from './mecanum.js';
import { omni } from './omni.js';
import { skidSteer } from './skid-steer.js';
import { tricycle } from './tricycle.js';

/** By their `base_type` in a robot file. A new one is a file of its own, and a line here. */
export const BASES: Readonly<Record<BaseType, DriveKind>> = {
  '2wd': differential,
  '4wd': skidSteer,
  mecanum,
  omni,
  ackermann,
  bicycle,
  tricycle,
};

export function createKinematics(drivetrain: Drivetrain): Kinematics {
  return BASES[drivetrain.kinematics.baseType].createKinematics(drivetrain);
}
