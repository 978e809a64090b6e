import type { MessageType, MessageTypes } from '../../runtime/messages.js';
import type { NodeContext } from '../../runtime/node.js';
import { BEST_EFFORT, LATCHED, type Subscription } from '../../runtime/transport.js';

/** A static transform, or a status, may come from each of many publishers at once. */
const DEPTH = 100;

interface Followed {
  readonly topic: string;
  readonly type: MessageType;
  readonly receive: (message: never) => void;
  open?: { readonly latched: boolean; readonly subscription: Subscription };
}

/**
 * Subscriptions that exist only while their topic has a publisher of their type. So they never
 * decide a topic's type, and nobody waits for them or takes them for a reader.
 */
export class Subscriptions {
  readonly #context: NodeContext;
  readonly #followed = new Set<Followed>();

  constructor(context: NodeContext) {
    this.#context = context;
  }

  /** @param topic A full name. */
  follow<Type extends MessageType>(
    topic: string,
    type: Type,
    receive: (message: MessageTypes[Type]) => void,
  ): Subscription {
    const followed: Followed = { topic, type, receive };
    this.#followed.add(followed);
    this.#update(followed, true);
    return {
      close: () => {
        this.#followed.delete(followed);
        followed.open?.subscription.close();
      },
    };
  }

  /** @param isWatched If not, it keeps only the latched topics, which cost nothing. */
  survey(isWatched = true): void {
    for (const followed of this.#followed) this.#update(followed, isWatched);
  }

  close(): void {
    for (const { open } of this.#followed) open?.subscription.close();
    this.#followed.clear();
  }

  #update(followed: Followed, isWatched: boolean): void {
    const { topic, type, receive } = followed;
    const publishers = this.#context.graph.publishers(topic).filter((one) => one.type === type);
    const latched = publishers.every(({ qos }) => qos.latched && qos.reliable);
    const isWanted = publishers.length > 0 && (latched || isWatched);
    if (followed.open?.latched === (isWanted ? latched : undefined)) return;
    followed.open?.subscription.close();
    const depth = /\/(tf|tf_static|diagnostics)$/.test(topic) ? DEPTH : 1;
    const qos = { ...(latched ? LATCHED : BEST_EFFORT), depth, yields: true };
    followed.open = isWanted
      ? { latched, subscription: this.#context.subscribe(topic, type, receive as never, qos) }
      : undefined;
  }
}
