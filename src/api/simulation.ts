import { type Fault, type FaultRequest, parseFault } from '../sim/faults/index.js';
import { type ResetScope, type RunState, SimError } from '../sim/control.js';
import { LONE_ROBOT } from '../sim/fleet.js';
import { Failure, InputError, errorMessage } from '../core/errors.js';
import type { Twist2D } from '../drive/body-state.js';
import { copyMessage } from '../runtime/copy-message.js';
import type { MessageType, ServiceType, ServiceTypes } from '../runtime/messages.js';
import type { Subscription } from '../runtime/transport.js';
import type { Channel } from './channel.js';
import { sendFault } from '../ros/run-control/send-fault.js';
import { EntityClient } from '../ros/run-control/entity-client.js';
import type { MessageOn } from './messages.js';
import { fullTwist } from '../ros/run-control/requests.js';

export interface TopicOptions {
  /** Needed only while nobody is at the topic's other end. */
  readonly type?: MessageType | (string & {});
}

/** Whoever opened the channel, and so knows how to end what lies behind it. */
export interface Owner {
  /** Resolves once all has ended: to the reason, if that was a failure. */
  readonly ended: Promise<Error | undefined>;
  close(): unknown;
}

/** Steers and observes a simulation. Relative names start at its namespace. */
export class Simulation extends EntityClient {
  /** Resolves once the simulation has ended or this client is closed. It never rejects. */
  readonly ended: Promise<void>;
  declare protected readonly channel: Channel;
  readonly #owner: Owner;
  readonly #latest = new Map<string, unknown>();
  #hasThrown = false;

  constructor(channel: Channel, owner: Owner) {
    super(channel);
    this.#owner = owner;
    this.ended = owner.ended.then((error) =>
      this.pending.fail(error ?? new Failure('The simulation has ended.', 'Start it again.')),
    );
  }

  get namespace(): string {
    return this.channel.namespace;
  }

  /** Seconds, as in the stamps of messages. Of another process, the last that was heard. */
  get time(): number {
    return this.channel.time;
  }

  /**
   * Gives `receive` a copy of each message, and keeps the last for `latest`. If `receive` throws,
   * the call that is under way fails with its error, and so does each later one.
   */
  async subscribe<Topic extends string, Message = MessageOn<Topic>>(
    topic: Topic,
    receive?: (message: Message) => unknown,
    { type }: TopicOptions = {},
  ): Promise<Subscription> {
    const fail = (error: unknown): void =>
      this.pending.fail(error instanceof Error ? error : new Error(errorMessage(error)));
    const keep = (lent: unknown): void => {
      const message = copyMessage(lent) as Message;
      this.#latest.set(topic, message);
      try {
        const result = receive?.(message);
        if (result instanceof Promise) result.catch(fail);
      } catch (error) {
        fail(error);
      }
    };
    const subscription = await this.pending.run(() => this.channel.subscribe(topic, type, keep));
    if (!this.#latest.has(topic)) this.#latest.set(topic, undefined);
    return subscription;
  }

  /** The last message on a topic that was subscribed to. Undefined until one has come. */
  latest<Topic extends string, Message = MessageOn<Topic>>(topic: Topic): Message | undefined {
    if (this.#latest.has(topic)) return this.#latest.get(topic) as Message | undefined;
    throw new InputError(
      `Nothing is kept of "${topic}".`,
      `Call subscribe('${topic}') before the simulation runs.`,
    );
  }

  /** The message must have all its fields. */
  publish(topic: string, message: object, { type }: TopicOptions = {}): Promise<void> {
    return this.pending.run(() => this.channel.publish(topic, type, copyMessage(message)));
  }

  call<Type extends ServiceType>(
    service: string,
    type: Type,
    request: ServiceTypes[Type]['request'],
  ): Promise<ServiceTypes[Type]['response']> {
    return this.pending.run(() => this.channel.call(service, type, request) as Promise<never>);
  }

  /** Holds a robot's velocity, in m/s and rad/s, until the next `drive`, reset or `close`. */
  async drive(robot: string, twist: Readonly<Partial<Twist2D>>): Promise<void> {
    const topics = this.#commandTopicsOf(robot);
    if (await this.pending.run(() => this.channel.drive(topics, fullTwist(twist)))) return;
    if (!robot.includes('/')) await this.getEntityState(robot);
    throw new SimError(
      'not_found',
      `Nobody takes ${topics[0]}.`,
      "Give a robot's name, or its namespace if that differs.",
    );
  }

  /** Gives a robot a fault, or clears some. Resolves to those that it then has. */
  async fault(robot: string, request: FaultRequest): Promise<Fault[]> {
    const fault = parseFault(JSON.stringify(request) ?? '');
    if (!robot.includes('/')) await this.getEntityState(robot);
    const own = this.namespaces.get(robot) ?? robot;
    const prefix = robot === LONE_ROBOT && !this.namespaces.has(robot) ? '' : `${own}/`;
    return this.pending.run(() => sendFault(this.channel, prefix, fault));
  }

  override async delete(...names: string[]): Promise<void> {
    await super.delete(...names);
    await this.channel.release(names.flatMap((name) => this.#commandTopicsOf(name)));
  }

  override async reset(scope?: ResetScope): Promise<void> {
    await super.reset(scope);
    if (scope?.state !== false) await this.channel.release();
  }

  override async setState(state: RunState): Promise<void> {
    await super.setState(state);
    if (state === 'stopped') await this.channel.release();
  }

  override async loadWorld(
    nameOrFile: string,
    options?: { allowMissing?: boolean },
  ): Promise<void> {
    await super.loadWorld(nameOrFile, options);
    await this.channel.release();
  }

  /**
   * Ends a simulation that `startSimulation` began, and only leaves one that it connected to.
   * Throws a failure that no call has thrown yet, such as that of a recording's last write.
   */
  async close(): Promise<void> {
    this.pending.fail(new Failure('This simulation is closed.', 'Start or connect again.'));
    await this.#owner.close();
    await this.ended;
    const error = await this.#owner.ended;
    if (!error || this.#hasThrown || this.pending.hasTold(error)) return;
    this.#hasThrown = true;
    throw error;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Where it may take commands. A robot that the launch started alone has no namespace. */
  #commandTopicsOf(robot: string): string[] {
    const own = `${this.namespaces.get(robot) ?? robot}/cmd_vel`;
    return robot === LONE_ROBOT ? [own, 'cmd_vel'] : [own];
  }
}
