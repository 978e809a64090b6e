import { type DriveKind, placeAxle } from '../kinematics.js';
import { SteeredKinematics } from './steered.js';

export const tricycle: DriveKind = {
  kind: 'tricycle',
  description: 'a front wheel that drives and steers, and two that follow',
  maxSteering: Math.PI / 2,
  placeWheels: (chassis) => [
    { name: 'front', x: chassis.wheelbase, y: 0, steers: true },
    ...placeAxle('rear_', 0, chassis).map((wheel) => ({ ...wheel, passive: true })),
  ],
  createKinematics: (drivetrain) => new SteeredKinematics(drivetrain),
};
