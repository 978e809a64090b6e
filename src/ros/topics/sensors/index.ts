import { barometer } from './barometer.js';
import { fittedSensors } from './fitted.js';
import { imu } from './imu.js';

/** The sensors that cast no rays. A new one is a file of its own, and a line here. */
export const BOARD_SENSORS = [imu, barometer, fittedSensors];
