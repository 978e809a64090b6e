/** How long a chore may wait for a tick: a little over one. */
const MAX_GRACE_MS = 25;

interface WallTimer {
  readonly periodMs: number;
  readonly task: () => void;
  /** A reading of `performance.now()`. */
  due: number;
}

/**
 * Work that repeats on wall time. To wake a process costs more than most chores, so each is done
 * with the first tick after it falls due, and has a timer only for when none comes.
 */
export class WallTimers {
  readonly #chores = new Set<WallTimer>();
  #nextDue = Infinity;
  #deadline = Infinity;
  #timer: NodeJS.Timeout | undefined;

  /** Returns the function that ends it. */
  add(periodMs: number, task: () => void): () => void {
    const chore = { periodMs, task, due: performance.now() + periodMs };
    this.#chores.add(chore);
    if (this.#note(chore)) this.#setTimer();
    return () => {
      this.#chores.delete(chore);
      if (this.#chores.size === 0) this.#plan();
    };
  }

  doWhatIsDue(): void {
    const now = performance.now();
    if (now < this.#nextDue) return;
    for (const chore of this.#chores) {
      if (chore.due > now) continue;
      chore.due += chore.periodMs;
      // After a stall, it is done once.
      if (chore.due <= now) chore.due = now + chore.periodMs;
      chore.task();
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
    for (const chore of this.#chores) this.#note(chore);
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
