import { type DriveKind, placeAxle } from '../kinematics.js';
import { differential } from './differential.js';

function nameAxle(axle: number, axles: number): string {
  if (axle === 0) return 'front_';
  if (axle === axles - 1) return 'rear_';
  return axles === 3 ? 'middle_' : `middle${axle}_`;
}

export const skidSteer: DriveKind = {
  ...differential,
  kind: 'skid',
  description: 'four or more wheels that skid',
  spellings: ['skid', 'skid_steer'],
  wheelCounts: [4, 6, 8, 10, 12, 14, 16],
  placeWheels(chassis, count) {
    const axles = count / 2;
    return Array.from({ length: axles }, (_, axle) =>
      placeAxle(nameAxle(axle, axles), chassis.wheelbase * (0.5 - axle / (axles - 1)), chassis),
    ).flat();
  },
};
