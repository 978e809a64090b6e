import type { Memory } from '../core/memory.js';
import type { DriveFaults } from './drive-faults.js';
import type { Motors } from './gear-motors.js';

/** Of a drive with no motor described: each wheel turns as it is told to, and draws nothing. */
export class IdealMotors implements Motors {
  readonly rpm: Float64Array;
  readonly current = 0;
  readonly sag = 0;

  readonly #supply: Float64Array;

  constructor(count: number, memory: Memory) {
    this.rpm = memory.allocate(count);
    this.#supply = memory.allocate(1).fill(1);
  }

  /** Only a dead pack matters to them. */
  set supply(share: number) {
    this.#supply[0] = share;
  }

  step(targetRpm: Float64Array, _dt: number, faults?: DriveFaults): void {
    const isDead = this.#supply[0] === 0 || faults?.supply === 0;
    for (let wheel = 0; wheel < this.rpm.length; wheel++)
      this.rpm[wheel] = isDead || faults?.jammed[wheel] ? 0 : targetRpm[wheel];
  }
}
