/**
 * Keeps sim_world's work on faults in order, across robots. It cannot queue with run control, whose
 * turn may be a run of steps that waits for time, while time waits for a fault.
 */
export class FaultQueue {
  #last: Promise<void> | undefined;

  /** Runs `work` once all that was added has been done: at once, if that is so already. */
  after<Result>(work: () => Result | Promise<Result>): Result | Promise<Result> {
    return this.#last ? this.#last.then(work) : work();
  }

  add(work: () => Promise<unknown>): Promise<void> {
    const done: Promise<void> = (this.#last ?? Promise.resolve()).then(work).then(() => {
      if (this.#last === done) this.#last = undefined;
    });
    this.#last = done;
    return done;
  }
}
