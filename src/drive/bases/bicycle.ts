import type { DriveKind } from '../kinematics.js';
import { ackermann } from './ackermann.js';

export const bicycle: DriveKind = {
  ...ackermann,
  description: 'a rear wheel that drives and a front wheel that steers',
  spellings: [],
  placeWheels: ({ wheelbase }) => [
    { name: 'front', x: wheelbase, y: 0, steers: true, passive: true },
    { name: 'rear', x: 0, y: 0 },
  ],
};
