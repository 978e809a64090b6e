import { faultBlock, name } from './fields.js';
import { defineFault } from './kind.js';

const schema = faultBlock('sensor_off', 'A sensor is switched off, and publishes nothing.', {
  sensor: name.describe('The name of a range or body sensor; or imu, magnetometer or barometer.'),
});

export const sensorOff = defineFault(schema, {
  describe: ({ sensor }) => `${sensor} is off`,
  scan: () => (part) => void (part.lost = true),
  holdup: () => () => Infinity,
});
