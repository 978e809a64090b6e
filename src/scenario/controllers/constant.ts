import { InputError } from '../../core/errors.js';
import { defineController, velocity } from './kind.js';

export const constant = defineController(
  'constant',
  'Holds one velocity.',
  {
    vx: velocity.default(0).describe('Ahead, in m/s.'),
    vy: velocity.default(0).describe('To the left, in m/s. Only a mecanum base can.'),
    vz: velocity.default(0).describe('Up, in m/s, for a vehicle that dives or flies.'),
    wz: velocity.default(0).describe('Counter-clockwise, in rad/s.'),
  },
  ({ vx, vy, vz, wz }, { name, robot }) => {
    if (vz !== 0 && !robot.vehicle)
      throw new InputError(`${name} can neither dive nor fly.`, 'Remove "vz".');
    const command = { vx, vy, vz, wz };
    return { observe: [], update: () => command };
  },
);
