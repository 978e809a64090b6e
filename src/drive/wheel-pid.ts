import { type Memory, OWN_MEMORY } from '../core/memory.js';
import type { PidSettings } from '../model/robot.js';
import { BOARD_MOTORS } from './kinematics.js';

/** The firmware's control period in seconds, which its gains are tuned for. */
export const CONTROL_PERIOD = 0.02;

/** A wheel told to stop has done so once its error is below this. */
const SETTLED_RPM = 0.5;

/** The firmware's speed loop for each wheel. Like the firmware's, it counts ticks, not seconds. */
export class WheelPid {
  readonly #settings: PidSettings;
  readonly #errorSums: Float64Array;
  readonly #lastErrors: Float64Array;

  constructor(settings: PidSettings, count = BOARD_MOTORS, memory: Memory = OWN_MEMORY) {
    this.#settings = settings;
    this.#errorSums = memory.allocate(count);
    this.#lastErrors = memory.allocate(count);
  }

  reset(): void {
    this.#errorSums.fill(0);
    this.#lastErrors.fill(0);
  }

  /** Writes each wheel's duty, in [-1, 1]. */
  update(targetRpm: Float64Array, measuredRpm: Float64Array, duties: Float64Array): void {
    const { kp, ki, kd, maxPwm, deadZone } = this.#settings;
    const maxSum = maxPwm / Math.abs(ki);
    for (let wheel = 0; wheel < this.#errorSums.length; wheel++) {
      const target = targetRpm[wheel];
      const error = target - measuredRpm[wheel];
      let sum = Math.max(-maxSum, Math.min(this.#errorSums[wheel] + error, maxSum));
      let change = error - this.#lastErrors[wheel];
      if (target === 0 && Math.abs(error) < SETTLED_RPM) sum = change = 0;
      this.#errorSums[wheel] = sum;
      this.#lastErrors[wheel] = error;

      let pwm = Math.max(-maxPwm, Math.min(kp * error + ki * sum + kd * change, maxPwm));
      if (deadZone > 0 && pwm * target > 0) {
        pwm = Math.sign(pwm) * deadZone + pwm * (1 - deadZone / maxPwm);
      }
      duties[wheel] = pwm / maxPwm;
    }
  }
}
