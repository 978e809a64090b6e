// The layout of a robot's scan, which the simulated lidar and the driver of the real one share.
import type { FittedSensor } from '../../model/range-sensor.js';
import { isFan } from '../../raycast/pattern.js';
import { type SphericalPattern } from '../../model/ray-pattern.js';
import { isFirmware } from './profiles.js';

interface Convention {
  readonly profile: string;
  /** Radians. Unless it is NaN or absent, it overrules the profile. */
  readonly angle_min?: number;
}

/** The first beam's angle in radians: the lidar's own, but ahead for linorobot2, as its driver has it. */
export function firstBeam({ profile, angle_min = NaN }: Convention, own = -Math.PI): number {
  if (!Number.isNaN(angle_min)) return angle_min;
  return isFirmware({ profile }) ? 0 : own;
}

/** The lidar's beams from `firstBeam` on, if they share a counter-clockwise turn evenly. */
export function fullTurn(
  { spec: { pattern } }: FittedSensor,
  convention: Convention,
): SphericalPattern | undefined {
  if (!isFan(pattern)) return undefined;
  const { columns, angleIncrement, angleMin } = pattern;
  if (Math.abs(columns * angleIncrement - 2 * Math.PI) > angleIncrement / 100) return undefined;
  return { ...pattern, angleMin: firstBeam(convention, angleMin) };
}
