import type { BaseType, Drivetrain } from '../../model/robot.js';
import type { DriveKind, Kinematics } from '../kinematics.js';
import { differential } from './differential.js';
import { mecanum } from './mecanum.js';
import { skidSteer } from './skid-steer.js';

/** By their `base_type` in a robot file. A new one is a file of its own, and a line here. */
export const BASES: Readonly<Record<BaseType, DriveKind>> = {
  '2wd': differential,
  '4wd': skidSteer,
  mecanum,
};

export function createKinematics(drivetrain: Drivetrain): Kinematics {
  const base = BASES[drivetrain.kinematics.baseType];
  return new base.Kinematics(base, drivetrain);
}
