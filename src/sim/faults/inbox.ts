import { InputError } from '../../core/errors.js';
import { CONTROL_PERIOD } from '../../drive/wheel-pid.js';
import { SECOND } from '../../runtime/clock.js';
import type { NodeContext } from '../../runtime/node.js';
import { LATCHED } from '../../runtime/transport.js';
import { describeFault, type Fault, faultKind, parseFault, type RobotFault } from './fault.js';
import { FAULT_MESSAGE, FAULT_QOS, FAULT_TOPIC } from './index.js';
import { type FaultEntry, type FaultStatus, OUTCOMES_TOPIC, parseOutcomes } from './status.js';

const MAX_FAULTS = 100;

interface InboxOptions {
  /** Throws an InputError for a fault that this robot cannot have. */
  readonly check: (fault: RobotFault) => void;
  /** Whether a sim_world carries out some of them, and says how that went. */
  readonly hearsWorld?: boolean;
  readonly onChange: (status: FaultStatus) => void;
}

/** Takes a robot's faults from its topic, and ends each when its time is up. */
export class FaultInbox {
  readonly #context: NodeContext;
  readonly #options: InboxOptions;
  readonly #counts = new Map<Fault['type'], number>();
  #entries: (FaultEntry & { readonly until: number })[] = [];
  #heard = 0;
  #resets = 0;
  #refusal: FaultStatus['refusal'];
  #followsOutcomes = false;
  #stopTimer: (() => void) | undefined;

  constructor(context: NodeContext, options: InboxOptions) {
    this.#context = context;
    this.#options = options;
    context.subscribe(FAULT_TOPIC, FAULT_MESSAGE, ({ data }) => this.#receive(data), FAULT_QOS);
    this.#announce();
  }

  reset(): void {
    this.#entries = [];
    this.#counts.clear();
    this.#resets++;
    this.#announce();
  }

  #receive(text: string): void {
    const { log } = this.#context;
    this.#heard++;
    this.#refusal = undefined;
    try {
      const fault = parseFault(text);
      this.#take(fault);
      log.info(`Fault: ${describeFault(fault)}.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#refusal = { problem: error.problem, fix: error.fix };
      log.warn(`Ignoring a fault. ${error.problem} ${error.fix}`);
    }
    this.#announce();
  }

  #take(fault: Fault): void {
    if (fault.type === 'clear') {
      const { only } = fault;
      this.#entries = this.#entries.filter((entry) => only && entry.fault.type !== only);
      return;
    }
    this.#options.check(fault);
    if (this.#entries.length >= MAX_FAULTS)
      throw new InputError(`A robot has at most ${MAX_FAULTS} faults at once.`, 'Clear some.');
    const nth = this.#counts.get(fault.type) ?? 0;
    this.#counts.set(fault.type, nth + 1);
    const kind = faultKind(fault);
    const seconds = fault.duration ?? kind.listedFor ?? Infinity;
    const until = this.#context.clock.now + Math.round(seconds * SECOND);
    const pending = kind.world && this.#options.hearsWorld;
    this.#entries.push({ id: this.#heard, nth, fault, pending, until });
    if (!pending || this.#followsOutcomes) return;
    this.#followsOutcomes = true;
    this.#context.subscribe(OUTCOMES_TOPIC, FAULT_MESSAGE, ({ data }) => this.#settle(data), {
      ...LATCHED,
      reach: 'nearest',
    });
  }

  #settle(text: string): void {
    for (const { id, refusal } of parseOutcomes(text)) {
      const entry = this.#entries.find((one) => one.id === id);
      if (!entry?.pending) continue;
      entry.pending = undefined;
      if (refusal) {
        this.#refusal = refusal;
        this.#entries = this.#entries.filter((one) => one !== entry);
      }
      this.#announce();
    }
  }

  #expire(): void {
    const { now } = this.#context.clock;
    if (this.#entries.every(({ until }) => until > now)) return;
    this.#entries = this.#entries.filter(({ until }) => until > now);
    this.#announce();
  }

  #announce(): void {
    if (this.#entries.some(({ until }) => until < Infinity)) {
      this.#stopTimer ??= this.#context.clock.every(CONTROL_PERIOD, 'world', () => this.#expire());
    } else {
      this.#stopTimer?.();
      this.#stopTimer = undefined;
    }
    this.#options.onChange({
      heard: this.#heard,
      refusal: this.#refusal,
      resets: this.#resets,
      faults: this.#entries.map(({ id, nth, fault, pending }) => ({ id, nth, fault, pending })),
    });
  }
}
