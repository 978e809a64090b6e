import type { DriveKind } from '../kinematics.js';
import { differential } from './differential.js';

export const skidSteer: DriveKind = {
  ...differential,
  description: 'four wheels that skid',
  spellings: ['skid', 'skid_steer'],
  wheelCount: 4,
};
