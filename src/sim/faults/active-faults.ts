import { NoiseStream } from '../../math/noise.js';
import type { NodeContext } from '../../runtime/node.js';
import { LATCHED, type Subscription } from '../../runtime/transport.js';
import { FAULT_TYPES, faultKind, type RobotFault } from './fault.js';
import { FAULT_MESSAGE } from './index.js';
import type { FaultKind } from './kind.js';
import { type FaultEntry, type FaultStatus, parseStatus, STATUS_TOPIC } from './status.js';

export type SeededContext = NodeContext<{ readonly seed: number }>;

/** One fault, from its start to its end. */
export interface ActiveFault<Fault> {
  readonly id: number;
  readonly fault: Fault;
  /** Its own noise, for each sensor or topic that it acts on. */
  noise(part?: string): NoiseStream;
}

export interface AnyActiveFault extends ActiveFault<RobotFault> {
  readonly kind: FaultKind<RobotFault>;
}

/** The faults that one robot has now, as one of its nodes sees them. */
export class ActiveFaults {
  #active = new Map<number, AnyActiveFault>();
  #resets = 0;
  readonly #listeners: ((wasReset: boolean) => void)[] = [];

  /** @param source Names the robot in its faults' noise. */
  constructor(
    readonly context: SeededContext,
    readonly source = context.name,
  ) {}

  /** In the order in which their types act, and then oldest first. */
  get all(): AnyActiveFault[] {
    const rank = ({ fault }: AnyActiveFault): number => FAULT_TYPES.indexOf(fault.type);
    return [...this.#active.values()].sort((a, b) => rank(a) - rank(b));
  }

  /** Calls `listener` whenever a fault begins or ends, and at once if any is active. */
  watch(listener: (wasReset: boolean) => void): void {
    this.#listeners.push(listener);
    if (this.#active.size > 0) listener(false);
  }

  update({ faults, resets }: Pick<FaultStatus, 'faults' | 'resets'>): void {
    const last = this.#active;
    const wasReset = resets !== this.#resets;
    if (!wasReset && faults.length === last.size && faults.every(({ id }) => last.has(id))) return;
    this.#resets = resets;
    this.#active = new Map(faults.map((one) => [one.id, last.get(one.id) ?? this.#begin(one)]));
    for (const listener of this.#listeners) listener(wasReset);
  }

  /** Keeps up with what the robot's base says. In its process, that takes no DDS subscription. */
  follow(topic = STATUS_TOPIC): Subscription {
    const receive = ({ data }: { data: string }): void => {
      const status = parseStatus(data);
      if (status) this.update(status);
    };
    return this.context.subscribe(topic, FAULT_MESSAGE, receive, { ...LATCHED, reach: 'nearest' });
  }

  #begin({ id, nth, fault }: FaultEntry): AnyActiveFault {
    const { seed } = this.context.parameters;
    const source = `${this.source}/fault/${fault.type}/${nth}`;
    const noise = (part = ''): NoiseStream => new NoiseStream(seed, `${source}/${part}`);
    return { id, fault, kind: faultKind(fault), noise };
  }
}
