import type { Twist2D } from '../../src/drive/body-state.js';
import type { LinkFaults } from '../../src/model/robot.js';
import { SECOND } from '../../src/runtime/clock.js';

/** A command that moves by less is the same command: m/s, and rad/s. */
const LEAST_CHANGE = { linear: 0.005, angular: 0.01 };

/** Says when a starved control loop misses its ticks: at intervals, or as the command changes. */
export class ControlStall {
  readonly #length: number;
  readonly #interval: number;
  readonly #onChange: boolean;
  readonly #known: Twist2D = { vx: 0, vy: 0, wz: 0 };
  #next: number;
  #until = 0;
  #stalled = false;

  constructor({ stall, stallEvery }: LinkFaults, onChange: boolean, now: number) {
    this.#length = Math.round(stall * SECOND);
    this.#interval = Math.round(stallEvery * SECOND);
    this.#onChange = onChange;
    this.#next = now + this.#interval;
  }

  /** Whether the tick at `now` is missed. One tick always runs between two stalls. */
  misses(now: number, command: Readonly<Twist2D>): boolean {
    if (this.#length === 0) return false;
    if (this.#stalled) return (this.#stalled = now < this.#until);
    if (this.#onChange ? !this.#hasChanged(command) : now < this.#next) return false;
    this.#next = now + this.#interval;
    this.#until = now + this.#length;
    return (this.#stalled = true);
  }

  #hasChanged({ vx, vy, wz }: Readonly<Twist2D>): boolean {
    const known = this.#known;
    const changed =
      Math.max(Math.abs(vx - known.vx), Math.abs(vy - known.vy)) > LEAST_CHANGE.linear ||
      Math.abs(wz - known.wz) > LEAST_CHANGE.angular;
    if (changed) Object.assign(known, { vx, vy, wz });
    return changed;
  }
}
