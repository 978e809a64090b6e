import { type DriveKind, Kinematics } from '../kinematics.js';

export const differential: DriveKind = {
  description: 'two driven wheels',
  spellings: ['differential', 'differential_drive'],
  wheelCount: 2,
  holonomic: false,
  rotationRadius: ({ track, angularScale }) => (track / 2) * angularScale,
  Kinematics,
};
