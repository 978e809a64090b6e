import type { RobotModel } from '../model/robot.js';

/** Amperes, for a range sensor whose definition gives none. */
const USUAL_SENSOR_CURRENT = 0.1;

/** Amperes that everything but the motors draws from the pack, to the microampere. */
export function sumIdleCurrent(
  { battery: { draws }, has }: RobotModel,
  sensors: readonly { readonly spec: { readonly amps?: number } }[],
): number {
  const currents = [
    draws.board,
    draws.payload,
    ...(['imu', 'magnetometer', 'barometer'] as const).map((chip) => (has[chip] ? draws[chip] : 0)),
    ...sensors.map(({ spec }) => spec.amps ?? USUAL_SENSOR_CURRENT),
  ];
  return Math.round(1e6 * currents.reduce((sum, current) => sum + current)) / 1e6;
}
