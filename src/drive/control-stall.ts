import type { Memory } from '../core/memory.js';
import { SECOND } from '../core/time.js';
import type { Twist2D } from '../math/pose.js';
import type { LinkFaults } from '../model/robot.js';

/** A command that moves by less is the same command: m/s, and rad/s. */
const LEAST_CHANGE = { linear: 0.005, angular: 0.01 };
/** The command last seen; when the next stall begins, and this one ends; and 1 during one. */
const [VX, VY, WZ, NEXT, UNTIL, STALLED] = [0, 1, 2, 3, 4, 5];

/** Says when a starved control loop misses its ticks: at intervals, or as the command changes. */
export class ControlStall {
  readonly #length: number;
  readonly #interval: number;
  readonly #onChange: boolean;
  readonly #state: Float64Array;

  constructor({ stall, stallEvery }: LinkFaults, onChange: boolean, memory: Memory) {
    this.#length = Math.round(stall * SECOND);
    this.#interval = Math.round(stallEvery * SECOND);
    this.#onChange = onChange;
    this.#state = memory.allocate(STALLED + 1);
    this.#state[NEXT] = this.#interval;
  }

  /** Whether the tick at `age` nanoseconds is missed. One tick always runs between two stalls. */
  misses(age: number, command: Readonly<Twist2D>): boolean {
    const state = this.#state;
    if (state[STALLED]) state[STALLED] = Number(age < state[UNTIL]);
    else if (this.#onChange ? this.#hasChanged(command) : age >= state[NEXT]) {
      state[NEXT] = age + this.#interval;
      state[UNTIL] = age + this.#length;
      state[STALLED] = 1;
    }
    return state[STALLED] === 1;
  }

  #hasChanged({ vx, vy, wz }: Readonly<Twist2D>): boolean {
    const state = this.#state;
    const changed =
      Math.max(Math.abs(vx - state[VX]), Math.abs(vy - state[VY])) > LEAST_CHANGE.linear ||
      Math.abs(wz - state[WZ]) > LEAST_CHANGE.angular;
    if (changed) state.set([vx, vy, wz]);
    return changed;
  }
}
