import { InvalidArgumentError } from 'commander';
import type { Place } from '../../ros/run-control/requests.js';
import type { Pose3D } from '../../math/pose.js';
import { parseNumber } from '../options.js';

/** X, Y, and then YAW and Z if they are there. */
export function poseFrom([x, y, yaw = 0, z = 0]: readonly number[]): Partial<Pose3D> {
  return { x, y, z, yaw };
}

export function parsePlace(text: string): Place {
  if (/^[A-Za-z_][^,]*$/.test(text)) return text;
  const numbers = text.split(',').map(parseNumber);
  if (numbers.length >= 2 && numbers.length <= 4 && numbers.every(Number.isFinite))
    return poseFrom(numbers);
  throw new InvalidArgumentError(
    'It must be X,Y or X,Y,YAW or X,Y,YAW,Z in metres and radians, or the name of a pose.',
  );
}

export function parseSteps(text: string): number {
  const steps = parseNumber(text);
  if (Number.isSafeInteger(steps) && steps >= 0) return steps;
  throw new InvalidArgumentError('It must be a whole number from 0. A step is 20 ms.');
}
