import { NoiseStream } from '../../src/math/noise.js';
import type { LinkFaults } from '../../src/model/robot.js';
import { SECOND } from '../../src/runtime/clock.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { DELIVERY_PERIOD, DelayLine, type Sink } from '../../src/ros/topics/delay-line.js';

/** A serial line saves up no more than this many seconds of its budget. */
const BUCKET_SECONDS = 0.02;

/** The way from a board to ROS. Messages keep their stamps and their order, but come late or never. */
export class BoardLink {
  readonly #context: NodeContext;
  readonly #faults: LinkFaults;
  readonly #jitter: NoiseStream;
  readonly #depth: number;
  readonly #line = new DelayLine();
  #budget: number;
  #ticks = 0;
  #due = 0;

  /** Undefined for a perfect link, which then costs nothing. */
  static open(context: NodeContext, faults: LinkFaults, seed: number): BoardLink | undefined {
    const perfect = faults.delay + faults.jitter === 0 && faults.bytesPerSecond === Infinity;
    return perfect ? undefined : new BoardLink(context, faults, seed);
  }

  private constructor(context: NodeContext, faults: LinkFaults, seed: number) {
    this.#context = context;
    this.#faults = faults;
    this.#jitter = new NoiseStream(seed, `${context.name}/link`);
    this.#budget = this.#depth = faults.bytesPerSecond * BUCKET_SECONDS;
    if (faults.delay + faults.jitter > 0) {
      context.clock.every(DELIVERY_PERIOD, 'motion', () => this.#line.deliver(context.clock.now));
    }
  }

  /** Begins a tick of `dt` seconds, whose messages travel together. */
  tick(dt: number): void {
    const { delay, jitter, bytesPerSecond } = this.#faults;
    this.#budget = Math.min(this.#budget + bytesPerSecond * dt, this.#depth);
    this.#jitter.seek(this.#ticks++);
    const wait = Math.round((delay + this.#jitter.symmetric(jitter)) * SECOND);
    this.#due = Math.max(this.#due, this.#context.clock.now + wait);
  }

  /** Spends the bytes if they fit. One message larger than the bucket is paid off afterwards. */
  affords(bytes: number): boolean {
    if (bytes > 0 && this.#budget < Math.min(bytes, this.#depth)) return false;
    this.#budget -= bytes;
    return true;
  }

  send<Message>(sink: Sink<Message>, message: Message): void {
    this.#line.send(sink, message, this.#due, this.#context.clock.now);
  }
}
