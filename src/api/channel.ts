import type { Velocity } from '../math/pose.js';
import type { Caller } from '../ros/run-control/run-client.js';
import type { Subscription } from '../runtime/transport.js';

/** Is lent each message, which its publisher may refill afterwards. */
export type Receiver = (message: unknown) => void;

export interface TopicSubscription extends Subscription {
  /** Whether the topic's last message holds until the next. */
  readonly latched: boolean;
}

/** A way into a simulation. Relative names start at the simulation's namespace. */
export interface Channel extends Caller {
  /** Absolute. */
  readonly namespace: string;
  /** Seconds, as in the stamps of messages. */
  readonly time: number;
  /** Resolves once the channel is of no more use, and never rejects. */
  readonly ended: Promise<void>;
  /** With no type, that of the topic's publishers. */
  subscribe(topic: string, type: string | undefined, receive: Receiver): Promise<TopicSubscription>;
  /** With no type, that of the topic's subscribers. */
  publish(topic: string, type: string | undefined, message: unknown): Promise<void>;
  /** Holds a command on the first `cmd_vel` that anybody takes, or on what its base takes in its place. False if there is none. */
  drive(topics: readonly string[], twist: Readonly<Velocity>): Promise<boolean>;
  /** Ends the commands that it holds on these topics, or else on all. */
  release(topics?: readonly string[]): Promise<void>;
  close(): Promise<void>;
}
