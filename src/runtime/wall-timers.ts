/** How long a job may wait for a tick: a little over one. */
const MAX_GRACE_MS = 25;

interface WallTimer {
  readonly periodMs: number;
  readonly task: () => void;
  /** A reading of `performance.now()`. */
  due: number;
}

/**
 * Work that repeats on wall time. To wake a process costs more than most jobs, so each is done
 * with the first tick after it falls due, and has a timer only for when none comes.
 */
export class WallTimers {
  readonly #jobs = new Set<WallTimer>();
  #nextDue = Infinity;
  #deadline = Infinity;
  #timer: NodeJS.Timeout | undefined;

  /** Returns the function that ends it. */
  add(periodMs: number, task: () => void): () => void {
    const job = { periodMs, task, due: performance.now() + periodMs };
    this.#jobs.add(job);
    if (this.#note(job)) this.#setTimer();
    return () => {
      this.#jobs.delete(job);
      if (this.#jobs.size === 0) this.#plan();
    };
  }

  doWhatIsDue(): void {
    const now = performance.now();
    if (now < this.#nextDue) return;
    for (const job of this.#jobs) {
      if (job.due > now) continue;
      job.due += job.periodMs;
      // After a stall, it is done once.
      if (job.due <= now) job.due = now + job.periodMs;
      job.task();
    }
    this.#plan();
  }

  /** Returns whether it brings the deadline forward. */
  #note({ due, periodMs }: WallTimer): boolean {
    const before = this.#deadline;
    this.#nextDue = Math.min(this.#nextDue, due);
    this.#deadline = Math.min(before, due + Math.min(periodMs / 4, MAX_GRACE_MS));
    return this.#deadline < before;
  }

  #plan(): void {
    this.#nextDue = this.#deadline = Infinity;
    for (const job of this.#jobs) this.#note(job);
    this.#setTimer();
  }

  #setTimer(): void {
    clearTimeout(this.#timer);
    if (this.#deadline === Infinity) return;
    const wake = (): void => {
      // Node's timers may fire early.
      if (performance.now() < this.#nextDue) this.#setTimer();
      else this.doWhatIsDue();
    };
    this.#timer = setTimeout(wake, Math.max(1, Math.ceil(this.#deadline - performance.now())));
  }
}
