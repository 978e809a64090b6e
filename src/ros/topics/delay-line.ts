import type { Restorable } from '../../core/memory.js';
import { copyMessage } from '../../runtime/copy-message.js';
import type { Publisher } from '../../runtime/transport.js';

/** Seconds: the resolution of a delay. */
export const DELIVERY_PERIOD = 0.001;

export type Sink<Message> = Pick<Publisher<Message>, 'publish'>;

type Parcels<Message> = readonly { readonly due: number; readonly message: Message }[];

/** Holds copies of messages until they are due. None overtakes another. */
export class DelayLine<Message> implements Restorable<Parcels<Message>> {
  #queue: Parcels<Message>[number][] = [];

  constructor(readonly sink: Sink<Message>) {}

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  send(message: Message, due: number, now: number): void {
    if (due <= now && this.isEmpty) this.sink.publish(message);
    else this.#queue.push({ due, message: copyMessage(message) });
  }

  deliver(now: number): void {
    while (!this.isEmpty && this.#queue[0].due <= now)
      this.sink.publish(this.#queue.splice(0, 1)[0].message);
  }

  save(): Parcels<Message> {
    return [...this.#queue];
  }

  restore(saved: Parcels<Message>): void {
    this.#queue = [...saved];
  }
}
