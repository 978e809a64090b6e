import type { Clock } from '../../runtime/clock.js';

/** Has the changes to a simulation made one at a time, and between its steps. */
export class Turns {
  readonly #clock: Clock;
  #lastRequest: Promise<unknown> = Promise.resolve();
  #lastFault: Promise<void> | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Runs a request once those before it, and the faults, are done. */
  request<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#lastRequest.then(() =>
      this.#lastFault ? this.#lastFault.then(work) : work(),
    );
    this.#lastRequest = result.catch(() => undefined);
    return result;
  }

  /**
   * Runs the work of a fault. It cannot queue with the requests: one of those may be a run of steps
   * that waits for time, while time waits for the fault.
   */
  fault(work: () => Promise<void>): void {
    const done: Promise<void> = (this.#lastFault ?? Promise.resolve()).then(work).then(() => {
      if (this.#lastFault === done) this.#lastFault = undefined;
    });
    this.#clock.waitFor((this.#lastFault = done));
  }

  async faultsDone(): Promise<void> {
    while (this.#lastFault) await this.#lastFault;
  }

  /** Simulated time waits for the work, so that it takes no time and falls on a known tick. */
  holdTime<Result>(work: Promise<Result>): Promise<Result> {
    this.#clock.waitFor(Promise.allSettled([work]).then(() => undefined));
    return work;
  }
}
