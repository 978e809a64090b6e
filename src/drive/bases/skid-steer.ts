import type { Base } from '../kinematics.js';
import { differential } from './differential.js';

export const skidSteer: Base = {
  ...differential,
  description: 'four wheels that skid',
  spellings: ['skid', 'skid_steer'],
  wheelCount: 4,
};
