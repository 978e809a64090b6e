import { STILL, type Twist2D } from '../../math/pose.js';
import { HeldCommand } from '../../ros/topics/held-command.js';
import type { NodeContext } from '../../runtime/node.js';
import { type CommandOutput, CommandWatchdog } from '../command-watchdog.js';
import { DRIVE_TIMEOUT_MS } from '../protocol.js';

/** On the clock, since a base on fast time would stop between the page's own repeats. */
const REPEAT_SECONDS = 0.05;
/** A new publisher takes DDS a moment to find, so one is kept between presses of a key. */
const TIMING = { timeout: DRIVE_TIMEOUT_MS, stopRepeats: [50, 100], linger: 2000 };

/** Drives robots while pages ask. */
export class PageTeleop {
  readonly #context: NodeContext;
  readonly #watchdog: CommandWatchdog<string, CommandOutput & { command: HeldCommand }>;

  constructor(context: NodeContext) {
    this.#context = context;
    this.#watchdog = new CommandWatchdog(context, TIMING);
  }

  /** @param onOpen Is called when the topic has just been given a publisher. */
  drive(page: object, topic: string, twist: Readonly<Twist2D>, onOpen: () => void): void {
    if (twist.vx === 0 && twist.vy === 0 && twist.wz === 0) return this.#watchdog.stop(topic);
    this.#watchdog.release(page, topic);
    const output = this.#watchdog.feed(topic, page, () => {
      const { clock } = this.#context;
      const command = new HeldCommand(this.#context, topic);
      const stopRepeating = clock.every(REPEAT_SECONDS, 'control', () =>
        clock.stalled ? command.release() : command.repeat(),
      );
      onOpen();
      return {
        command,
        stop: () => command.set(STILL),
        close() {
          stopRepeating();
          command.close();
        },
      };
    });
    output?.command.set(twist);
  }

  release(page: object): void {
    this.#watchdog.release(page);
  }
}
