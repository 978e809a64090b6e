import { setTimeout as sleep } from 'node:timers/promises';
import { STILL, type Twist2D } from '../../drive/body-state.js';
import type { NodeContext } from '../../runtime/node.js';
import { HeldCommand } from '../../ros/topics/held-command.js';
import { DRIVE_TIMEOUT_MS } from '../protocol.js';

/** On the clock, since a base on fast time would stop between the page's own repeats. */
const REPEAT_SECONDS = 0.05;
/** Wall milliseconds after a stop at which it is said again, in case one is lost. */
const STOP_REPEATS_MS = [50, 100];
/** At exit, for those stops to leave. */
const PARTING_MS = 250;
/** A new publisher takes DDS a moment to find, so one is kept between presses of a key. */
const LINGER_MS = 2000;

interface Grip {
  readonly command: HeldCommand;
  readonly stopRepeating: () => void;
  /** Who is driving, until it stops. */
  holder: object | undefined;
  timers: NodeJS.Timeout[];
}

/**
 * Drives robots while pages ask. A `cmd_vel` has a publisher here only for as long, and so its
 * type is never fixed before Nav2 arrives.
 */
export class Driver {
  readonly #context: NodeContext;
  readonly #grips = new Map<string, Grip>();
  #isParting = false;

  constructor(context: NodeContext) {
    this.#context = context;
    context.onStop(async () => {
      this.#isParting = true;
      for (const [topic, grip] of this.#grips) this.#stop(topic, grip);
      if (this.#grips.size > 0) await sleep(PARTING_MS);
      for (const [topic, grip] of this.#grips) this.#letGo(topic, grip);
    });
  }

  /** @param onOpen Is called when the topic has just been given a publisher. */
  drive(holder: object, topic: string, twist: Readonly<Twist2D>, onOpen: () => void): void {
    if (this.#isParting) return;
    const { clock } = this.#context;
    let grip = this.#grips.get(topic);
    const isStill = twist.vx === 0 && twist.vy === 0 && twist.wz === 0;
    if (isStill || clock.stalled) return grip && this.#stop(topic, grip);
    this.release(holder, topic);
    if (!grip) {
      const command = new HeldCommand(this.#context, topic);
      const stopRepeating = clock.every(REPEAT_SECONDS, 'control', () =>
        clock.stalled ? command.release() : command.repeat(),
      );
      this.#grips.set(topic, (grip = { command, stopRepeating, holder, timers: [] }));
      onOpen();
    }
    const held = grip;
    held.holder = holder;
    this.#setTimers(held, [[DRIVE_TIMEOUT_MS, () => this.#stop(topic, held)]]);
    held.command.set(twist);
  }

  /** Stops whatever it drives, but for one topic. */
  release(holder: object, except?: string): void {
    for (const [topic, grip] of this.#grips)
      if (grip.holder === holder && topic !== except) this.#stop(topic, grip);
  }

  #stop(topic: string, grip: Grip): void {
    if (!grip.holder) return;
    const halt = (): void => grip.command.set(STILL);
    grip.holder = undefined;
    halt();
    this.#setTimers(grip, [
      ...STOP_REPEATS_MS.map((ms) => [ms, halt] as const),
      [LINGER_MS, () => this.#letGo(topic, grip)],
    ]);
  }

  #letGo(topic: string, grip: Grip): void {
    this.#setTimers(grip, []);
    grip.stopRepeating();
    grip.command.close();
    this.#grips.delete(topic);
  }

  #setTimers(grip: Grip, timers: readonly (readonly [ms: number, task: () => void])[]): void {
    for (const timer of grip.timers) clearTimeout(timer);
    grip.timers = timers.map(([ms, task]) => setTimeout(task, ms));
  }
}
