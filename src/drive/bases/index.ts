import type { Kinematics } from '../kinematics.js';
import type { Drivetrain } from '../../model/robot.js';
import { differential } from './differential.js';
import { mecanum } from './mecanum.js';
import { skidSteer } from './skid-steer.js';

/** By their `base_type` in a robot file. A new one is a file of its own, and a line here. */
export const BASES = {
  '2wd': differential,
  '4wd': skidSteer,
  mecanum,
};

export type BaseType = keyof typeof BASES;

export const BASE_TYPES = Object.keys(BASES) as [BaseType, ...BaseType[]];

export function createKinematics(drivetrain: Drivetrain): Kinematics {
  const base = BASES[drivetrain.kinematics.baseType];
  return new base.Kinematics(base, drivetrain);
}
