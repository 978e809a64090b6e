import { SECOND } from '../../core/time.js';
import { NoiseStream } from '../../math/noise.js';
import type { LinkFaults } from '../../model/robot.js';
import type { NodeContext } from '../../runtime/node.js';
import type { StateBlock } from '../../sim/state.js';
import { DelayLine, DELIVERY_PERIOD, type Sink } from './delay-line.js';

/** A serial line saves up no more than this many seconds of its budget. */
const BUCKET_SECONDS = 0.02;
/** Bytes that may be sent; ticks so far; and the age at which this tick's messages arrive. */
const [BUDGET, TICKS, DUE] = [0, 1, 2];

/** The way from a board to ROS. Messages keep their stamps and their order, but come late or never. */
export class BoardLink {
  readonly #block: StateBlock;
  readonly #faults: LinkFaults;
  readonly #jitter: NoiseStream;
  readonly #depth: number;
  readonly #sinks: Sink<unknown>[] = [];
  readonly #line = new DelayLine<readonly [sink: number, message: unknown]>({
    publish: ([sink, message]) => this.#sinks[sink].publish(message),
  });
  readonly #state: Float64Array;

  /** Undefined for a perfect link, which then costs nothing. */
  static open(context: NodeContext, faults: LinkFaults, block: StateBlock): BoardLink | undefined {
    const perfect = faults.delay + faults.jitter === 0 && faults.bytesPerSecond === Infinity;
    return perfect ? undefined : new BoardLink(context, faults, block);
  }

  private constructor(context: NodeContext, faults: LinkFaults, block: StateBlock) {
    this.#block = block;
    this.#faults = faults;
    this.#jitter = new NoiseStream(block.seed, `${context.name}/link`);
    this.#state = block.allocate(DUE + 1);
    this.#state[BUDGET] = this.#depth = faults.bytesPerSecond * BUCKET_SECONDS;
    block.keep(this.#line);
    if (faults.delay + faults.jitter > 0)
      context.clock.every(DELIVERY_PERIOD, 'motion', () => this.#line.deliver(block.age));
  }

  /** Begins a tick of `dt` seconds, whose messages travel together. */
  tick(dt: number): void {
    const state = this.#state;
    const { delay, jitter, bytesPerSecond } = this.#faults;
    state[BUDGET] = Math.min(state[BUDGET] + bytesPerSecond * dt, this.#depth);
    this.#jitter.seek(state[TICKS]++);
    const wait = Math.round((delay + this.#jitter.symmetric(jitter)) * SECOND);
    state[DUE] = Math.max(state[DUE], this.#block.age + wait);
  }

  /** Spends the bytes if they fit. One message larger than the bucket is paid off afterwards. */
  affords(bytes: number): boolean {
    if (bytes > 0 && this.#state[BUDGET] < Math.min(bytes, this.#depth)) return false;
    this.#state[BUDGET] -= bytes;
    return true;
  }

  /** What is published to the result reaches `sink` when this tick's messages arrive. */
  through<Message>(sink: Sink<Message>): Sink<Message> {
    const index = this.#sinks.push(sink) - 1;
    return {
      publish: (message) => this.#line.send([index, message], this.#state[DUE], this.#block.age),
    };
  }
}
