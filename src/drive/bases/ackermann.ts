import { type DriveKind, placeAxle } from '../kinematics.js';
import { SteeredKinematics } from './steered.js';

export const ackermann: DriveKind = {
  kind: 'ackermann',
  description: 'a car, whose rear wheels drive and whose front wheels steer',
  spellings: ['car'],
  maxSteering: 0.6,
  placeWheels: (chassis) => [
    ...placeAxle('front_', chassis.wheelbase, chassis).map((wheel) => ({
      ...wheel,
      steers: true,
      passive: true,
    })),
    ...placeAxle('rear_', 0, chassis),
  ],
  createKinematics: (drivetrain) => new SteeredKinematics(drivetrain),
};
