import { SECOND, TICK } from '../core/time.js';
import { WallTimers } from './wall-timers.js';
import type { Time } from './messages.js';
import { type Phase, Scheduler } from './scheduler.js';
import { StallWatch } from './stall-watch.js';

const MILLISECOND = 1e6;
/** A longer backlog, in wall milliseconds, is a stall: it is dropped rather than made up. */
const MAX_BACKLOG_MS = 250;
/** Somebody else's clock may run fast, so only a far longer gap in it counts as a jump. */
const MAX_FOLLOWED_GAP = 10 * SECOND;
/** The longest we run before messages from outside get their turn. */
const SLICE_MS = 2;
/** Reading wall time costs as much as a small task, so it is read once in this many. */
const TASKS_PER_CHECK = 16;
/** Stamps follow the system's time when it is stepped by more than this. */
const MAX_STAMP_ERROR_MS = 50;
const MAX_SLEEP_MS = 1000;
/** Even a paused simulation repeats its `/clock` more often than this. */
const MAX_SILENCE_MS = 1000;

/** A node's view of time. Times are whole nanoseconds since the process's clock started. */
export interface Clock {
  /** The instant being run, or else the last that was. */
  readonly now: number;
  /** The same, but for `restart`. Periods are counted on it. */
  readonly time: number;
  /** How far `now` is behind a time that does not wait for us. 0 when we drive simulated time. */
  readonly lag: number;
  /**
   * True for a moment after this process has stood still for a second. What comes from outside it
   * then may have waited all that time in a queue, so a command must not be obeyed.
   */
  readonly stalled: boolean;
  /** True while the `/clock` that this process follows has fallen silent. */
  readonly lost: boolean;
  /** Writes `now`, or that much later, as a ROS time: since 1970 on wall time, or as on `/clock`. */
  stamp(out: Time, later?: number): void;
  /**
   * Runs `task` at each multiple of the period, until the returned function is called. A promise
   * that the task returns is given to `waitFor`.
   */
  every(seconds: number, phase: Phase, task: () => void | Promise<void>): () => void;
  /** Runs `task` once, when `now` reaches that instant, unless the returned function is called. */
  at(instant: number, phase: Phase, task: () => void | Promise<void>): () => void;
  /** Holds simulated time, where this process drives it, until the work is done. */
  waitFor(work: Promise<void>): void;
  /** Makes this process the source of simulated time, at `speed` times real time or Infinity. */
  drive(speed: number): void;
  /** Runs this process's timers at full speed up to that instant, and no further until `resume`. */
  pauseAt(time: number): Promise<void>;
  resume(): void;
  /** True from `pauseAt` until `resume`. */
  readonly paused: boolean;
  /** Whether a pause has been reached, with no work left unfinished. */
  readonly standing: boolean;
  /** Stamps and periods go on from `time`, or from zero. `now` runs on. */
  restart(time?: number): void;
}

/** The first instant from now on at which a step of run control ends. */
export function nextTick({ now, time }: Clock): number {
  return now + ((TICK - (time % TICK)) % TICK);
}

/** Moves a process's scheduler: with wall time, at a chosen speed, or after another's `/clock`. */
export class Timekeeper {
  readonly scheduler = new Scheduler();
  readonly jobs = new WallTimers();
  readonly stalls = new StallWatch();
  #source: 'wall' | 'own' | 'followed' = 'wall';
  #speed = 1;
  #running = false;
  #holds = 0;
  /** The ROS time at scheduler time 0. `nanosec` may lie outside a second. */
  readonly #epoch: Time = { sec: 0, nanosec: 0 };
  /** The reading of `performance.now()` that scheduler time 0 corresponds to. */
  #startedMs = 0;
  #followedTime: number | undefined;
  /** When it came, by `performance.now()`. */
  #followedAtMs = Infinity;
  #cancelWake: (() => void) | undefined;
  /** Finite while paused, or on the way there. */
  #pauseTime = Infinity;
  readonly #pauseWaiters: (() => void)[] = [];

  get source(): 'wall' | 'own' | 'followed' {
    return this.#source;
  }

  get standing(): boolean {
    return this.paused && this.#pauseWaiters.length === 0 && !this.#held();
  }

  get paused(): boolean {
    return this.#pauseTime < Infinity;
  }

  get lost(): boolean {
    return this.#source === 'followed' && performance.now() - this.#followedAtMs > MAX_SILENCE_MS;
  }

  get lag(): number {
    return this.#waits() ? 0 : this.#target() - this.scheduler.now;
  }

  stamp(out: Time, later = 0): void {
    const nanoseconds = this.#epoch.nanosec + this.scheduler.now + Math.round(later);
    const seconds = Math.floor(nanoseconds / SECOND);
    out.sec = this.#epoch.sec + seconds;
    out.nanosec = nanoseconds - seconds * SECOND;
  }

  /** From now on time is simulated, and stands still until somebody drives it. */
  simulate(): void {
    if (this.#source === 'wall') this.#source = 'followed';
  }

  drive(speed: number): void {
    this.#source = 'own';
    this.#speed = speed;
    this.#resumeFromNow();
    this.wake();
  }

  pauseAt(time: number): Promise<void> {
    this.#pauseTime = time;
    this.wake();
    return new Promise((resolve) => this.#pauseWaiters.push(resolve));
  }

  resume(): void {
    this.#pauseTime = Infinity;
    this.#resumeFromNow();
    this.wake();
  }

  restart(time = 0): void {
    const origin = this.scheduler.now - time;
    this.scheduler.restart(time);
    this.#epoch.sec = -Math.floor(origin / SECOND);
    this.#epoch.nanosec = -(((origin % SECOND) + SECOND) % SECOND);
    this.wake();
  }

  /** Takes a message from `/clock`. */
  follow({ sec, nanosec }: Time): void {
    if (this.#source !== 'followed') return;
    const epoch = this.#epoch;
    const previous = this.#followedTime;
    // A whole second, so that timers fall on the same instants as the sender's.
    if (previous === undefined) epoch.sec = sec;
    let time = (sec - epoch.sec) * SECOND + (nanosec - epoch.nanosec);
    if (previous === undefined) {
      this.scheduler.skipTo(time);
    } else if (time < previous || time - previous > MAX_FOLLOWED_GAP) {
      // The stamps jump with it, while the scheduler's own time carries on.
      time = previous;
      epoch.sec = sec - Math.floor(time / SECOND);
      epoch.nanosec = nanosec - (time % SECOND);
    }
    this.#followedTime = time;
    this.#followedAtMs = performance.now();
    this.wake();
  }

  /** Returns the function that ends the hold. */
  hold(): () => void {
    this.#holds++;
    return () => {
      if (--this.#holds === 0 && this.#waits()) this.wake();
    };
  }

  start(): void {
    this.#running = true;
    this.stalls.start();
    this.#resumeFromNow();
    this.wake();
  }

  stop(): void {
    this.#running = false;
    this.stalls.stop();
    this.#cancelWake?.();
    this.#announcePause();
  }

  /** Looks again at what is due, as after a timer was added. */
  wake(): void {
    this.#wakeIn(0);
  }

  #wakeIn(milliseconds: number): void {
    this.#cancelWake?.();
    if (!this.#running) return;
    if (milliseconds > 0) {
      // Node's timers may fire up to 1 ms early, and waking twice costs more than a whole tick.
      const delay = Math.ceil(Math.min(milliseconds, MAX_SLEEP_MS)) + 1;
      const timeout = setTimeout(this.#advance, delay);
      this.#cancelWake = () => clearTimeout(timeout);
    } else {
      const immediate = setImmediate(this.#advance);
      this.#cancelWake = () => clearImmediate(immediate);
    }
  }

  #resumeFromNow(): void {
    this.#startedMs = performance.now() - this.scheduler.now / MILLISECOND / this.#speed;
  }

  /** The time that the scheduler should have reached. */
  #target(): number {
    if (this.paused) return this.#pauseTime;
    if (this.#source === 'followed') return this.#followedTime ?? 0;
    if (this.#speed === Infinity) return Infinity;
    return (performance.now() - this.#startedMs) * MILLISECOND * this.#speed;
  }

  #trackSystemTime(): void {
    const epochMs = Math.round(Date.now() - (performance.now() - this.#startedMs));
    const knownMs = this.#epoch.sec * 1000 + this.#epoch.nanosec / MILLISECOND;
    if (Math.abs(epochMs - knownMs) <= MAX_STAMP_ERROR_MS) return;
    this.#epoch.sec = Math.floor(epochMs / 1000);
    this.#epoch.nanosec = (epochMs % 1000) * MILLISECOND;
  }

  #dropBacklog(): void {
    const target = this.#target();
    if (target - this.scheduler.nextDue <= MAX_BACKLOG_MS * MILLISECOND * this.#speed) return;
    if (this.#source === 'wall') this.scheduler.skipTo(target);
    else this.#resumeFromNow();
  }

  /** Whether time waits for this process's work. */
  #waits(): boolean {
    return this.#source === 'own' || this.paused;
  }

  #held(): boolean {
    return !this.#running || (this.#holds > 0 && this.#waits());
  }

  #announcePause(): void {
    for (const resolve of this.#pauseWaiters.splice(0)) resolve();
  }

  readonly #advance = (): void => {
    const { scheduler } = this;
    if (!this.paused) {
      if (this.#source === 'wall') this.#trackSystemTime();
      if (this.#source !== 'followed' && this.#speed !== Infinity) this.#dropBacklog();
    }
    const target = this.#target();
    const sliceEnd = performance.now() + SLICE_MS;
    for (
      let tasks = 1;
      !this.#held() && scheduler.runNext(Math.min(target, this.#pauseTime));
      tasks++
    ) {
      if (tasks % TASKS_PER_CHECK === 0 && performance.now() > sliceEnd) return this.wake();
    }
    if (this.#held()) return;
    if (this.paused) return this.#announcePause();
    if (this.#source === 'followed' || scheduler.nextDue === Infinity) return;
    this.#wakeIn((scheduler.nextDue - this.#target()) / MILLISECOND / this.#speed);
    this.jobs.doWhatIsDue();
  };
}
