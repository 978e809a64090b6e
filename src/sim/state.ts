import type { Memory, Restorable } from '../core/memory.js';
import { TICK } from '../core/time.js';
import type { Seed } from '../math/noise.js';
import { BodyTable } from '../world/bodies.js';

/** Numbers in the first page of devices, and in the largest. */
const PAGE = { first: 1 << 10, most: 1 << 16 };

/** Whole nanoseconds. */
export interface SimClock {
  /** It never runs backwards. */
  readonly now: number;
  /** Periods are counted on this. A reset or a snapshot may turn it back. */
  readonly time: number;
  /** How far `now` is behind a time that does not wait for the simulation. */
  readonly lag: number;
}

/** All that changes as a simulation runs. */
export class SimState {
  readonly bodies = new BodyTable();
  /** Joints, motors, packs, sensor phases and noise counters, in the order of their allocation. */
  #page = new Float64Array(PAGE.first);
  #used = 0;
  /** By length: what deleted robots gave back. */
  readonly #free = new Map<number, Float64Array[]>();

  constructor(readonly clock: SimClock) {}

  allocate(length: number): Float64Array {
    const reused = this.#free.get(length)?.pop();
    if (reused) return reused.fill(0);
    if (this.#used + length > this.#page.length) {
      this.#page = new Float64Array(Math.max(length, Math.min(2 * this.#page.length, PAGE.most)));
      this.#used = 0;
    }
    return this.#page.subarray(this.#used, (this.#used += length));
  }

  release(numbers: Float64Array): void {
    const alike = this.#free.get(numbers.length) ?? [];
    this.#free.set(numbers.length, alike);
    alike.push(numbers);
  }
}

export interface SavedBlock {
  readonly age: number;
  readonly seed: number;
  readonly numbers: Float64Array;
  readonly kept: readonly unknown[];
}

/**
 * One node's share of the state, for one robot. The times that it holds are ages, so it can be
 * reset or restored at any instant, and alone.
 */
export class StateBlock implements Memory, Restorable<SavedBlock> {
  /** A stream of noise takes up a new value at its next sample. */
  readonly seed: Seed;

  readonly #state: SimState;
  readonly #arrays: Float64Array[] = [];
  readonly #kept: Restorable[] = [];
  #initial: SavedBlock | undefined;
  /** The clock's `now` at age 0. */
  #origin = 0;

  constructor(state: SimState, seed: number) {
    this.#state = state;
    this.seed = { value: seed };
    this.#origin = state.clock.now - this.#ageWhenNew;
  }

  /** Nanoseconds since it began or was reset. */
  get age(): number {
    return this.#state.clock.now - this.#origin;
  }

  /** From the last tick, so that robots which begin between two keep in step with the others. */
  get #ageWhenNew(): number {
    return this.#state.clock.time % TICK;
  }

  allocate(length: number): Float64Array {
    const numbers = this.#state.allocate(length);
    this.#arrays.push(numbers);
    return numbers;
  }

  keep<Saved>(part: Restorable<Saved>): void {
    this.#kept.push(part);
  }

  /** Takes what it holds now as what a reset brings back. Nothing may be added afterwards. */
  seal(): void {
    this.#initial = this.save();
  }

  save(): SavedBlock {
    const numbers = new Float64Array(this.#arrays.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const array of this.#arrays) {
      numbers.set(array, at);
      at += array.length;
    }
    const kept = this.#kept.map((part) => part.save());
    return { age: this.age, seed: this.seed.value, numbers, kept };
  }

  restore({ age, seed, numbers, kept }: SavedBlock): void {
    this.#origin = this.#state.clock.now - age;
    this.seed.value = seed;
    let at = 0;
    for (const array of this.#arrays) array.set(numbers.subarray(at, (at += array.length)));
    this.#kept.forEach((part, i) => part.restore(kept[i]));
  }

  reset(seed = this.seed.value): void {
    if (this.#initial) this.restore({ ...this.#initial, age: this.#ageWhenNew, seed });
  }

  close(): void {
    for (const array of this.#arrays.splice(0)) this.#state.release(array);
  }
}
