import type { z } from 'zod';
import { between, namedList } from '../../core/schema.js';
import { InputError } from '../../core/errors.js';
import { faultBlock } from './fields.js';
import { defineFault, type ImuOffsets } from './kind.js';

const schema = faultBlock('imu_bias', "The IMU's readings are offset.", {
  gyro: namedList(between(-100, 100), 'x, y, z')
    .optional()
    .describe("Rad/s, in the IMU's frame. With neither offset given, 0.05 about z."),
  accelerometer: namedList(between(-100, 100), 'x, y, z')
    .optional()
    .describe("M/s², in the IMU's frame."),
});

const NONE = [0, 0, 0];
const USUAL_GYRO = [0, 0, 0.05];

function imuOffsets({ gyro, accelerometer }: z.output<typeof schema>): ImuOffsets {
  return [gyro ?? (accelerometer ? NONE : USUAL_GYRO), accelerometer ?? NONE];
}

export const imuBias = defineFault(schema, {
  describe: (fault) => {
    const [gyro, accelerometer] = imuOffsets(fault).map((offset) => offset.join(', '));
    return `the IMU is off by (${gyro}) rad/s and (${accelerometer}) m/s²`;
  },
  check(_, { has, bodySensors }) {
    if (!has.imu && !bodySensors?.some(({ kind }) => kind === 'imu'))
      throw new InputError('The robot has no IMU.', 'Give it one.');
  },
  imu: imuOffsets,
});
