import { STILL, type Velocity } from '../../math/pose.js';
import { blankHeader, blankTwist } from '../../runtime/blank-messages.js';
import type { NodeContext } from '../../runtime/node.js';
import type { Publisher } from '../../runtime/transport.js';
import { listTwistTypes, TWIST, usualTwistType } from './twist-types.js';

/** Holds a velocity on one `cmd_vel`, whose base would stop if the commands did. */
export class HeldCommand {
  readonly #twist = blankTwist();
  readonly #publisher: Omit<Publisher<unknown>, 'publish'>;
  readonly #send: () => void;
  #moving = false;

  /** It takes the type of those already on the topic. */
  constructor(
    context: NodeContext,
    readonly topic: string,
  ) {
    const { graph, clock } = context;
    const fullName = context.resolve(topic);
    const [type = usualTwistType(graph.distro)] = [
      ...listTwistTypes(graph.publishers(fullName)),
      ...listTwistTypes(graph.subscribers(fullName)),
    ];
    const publisher = context.publisher(topic, type);
    const header = blankHeader('base_link');
    const message = type === TWIST ? this.#twist : { header, twist: this.#twist };
    this.#publisher = publisher;
    this.#send = () => {
      clock.stamp(header.stamp);
      publisher.publish(message);
    };
  }

  get isHeard(): boolean {
    return this.#publisher.wanted;
  }

  set({ vx, vy, vz = 0, wz }: Readonly<Velocity>): void {
    const { linear, angular } = this.#twist;
    [linear.x, linear.y, linear.z, angular.z] = [vx, vy, vz, wz];
    this.#moving = vx !== 0 || vy !== 0 || vz !== 0 || wz !== 0;
    this.#send();
  }

  /** A stop is not repeated, so as not to fight whoever drives next. */
  repeat(): void {
    if (this.#moving) this.#send();
  }

  release(): void {
    if (this.#moving) this.set(STILL);
  }

  close(): void {
    this.release();
    this.#publisher.close();
  }
}
