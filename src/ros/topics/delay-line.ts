import { copyMessage } from '../../runtime/copy-message.js';
import type { Publisher } from '../../runtime/transport.js';

/** Seconds: the resolution of a delay. */
export const DELIVERY_PERIOD = 0.001;

export type Sink<Message> = Pick<Publisher<Message>, 'publish'>;

interface Parcel {
  readonly due: number;
  readonly sink: Sink<unknown>;
  readonly message: unknown;
}

/** Holds copies of messages until they are due. None overtakes another. */
export class DelayLine {
  readonly #queue: Parcel[] = [];

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  send<Message>(sink: Sink<Message>, message: Message, due: number, now: number): void {
    if (due <= now && this.isEmpty) sink.publish(message);
    else this.#queue.push({ due, sink, message: copyMessage(message) });
  }

  deliver(now: number): void {
    const queue = this.#queue;
    while (queue.length > 0 && queue[0].due <= now) {
      const { sink, message } = queue[0];
      queue.shift();
      sink.publish(message);
    }
  }

  drop(): void {
    this.#queue.length = 0;
  }
}
