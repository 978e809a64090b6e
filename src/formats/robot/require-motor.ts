import { InputError } from '../../core/errors.js';
import { hasMotor, type Motorised, type RobotModel } from '../../model/robot.js';

/** @param otherwise What the user may do instead, as a sentence. */
export function requireMotor(robot: RobotModel, otherwise = ''): Motorised<RobotModel> {
  if (hasMotor(robot)) return robot;
  throw new InputError(
    `The drive of ${robot.name} is ideal, so it has no motors to test.`,
    `Describe them in a robot file without "ideal_motors". ${otherwise}`.trim(),
    { file: robot.ownUrdf?.file ?? robot.file },
  );
}
