import type { Clock, Timekeeper } from './clock.js';

/** A class, since V8 reads the getters of object literals slowly once a fleet has made many. */
export class NodeClock implements Clock {
  readonly #time: Timekeeper;

  constructor(
    time: Timekeeper,
    readonly every: Clock['every'],
    readonly at: Clock['at'],
    readonly waitFor: Clock['waitFor'],
  ) {
    this.#time = time;
  }

  get now(): number {
    return this.#time.scheduler.now;
  }

  get time(): number {
    return this.#time.scheduler.time;
  }

  get standing(): boolean {
    return this.#time.standing;
  }

  get paused(): boolean {
    return this.#time.paused;
  }

  get lag(): number {
    return this.#time.lag;
  }

  get stalled(): boolean {
    return this.#time.stalls.stalled;
  }

  get lost(): boolean {
    return this.#time.lost;
  }

  readonly stamp: Clock['stamp'] = (out, later) => this.#time.stamp(out, later);
  readonly drive: Clock['drive'] = (speed) => this.#time.drive(speed);
  readonly pauseAt: Clock['pauseAt'] = (instant) => this.#time.pauseAt(instant);
  readonly resume: Clock['resume'] = () => this.#time.resume();
  readonly restart: Clock['restart'] = (time) => this.#time.restart(time);
}
