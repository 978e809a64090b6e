// A robot's faults on its topics: what it is sent, what it has, and how sim_world fared with some.
import { InputError } from '../../core/errors.js';
import { TICK_SECONDS } from '../../core/time.js';
import { parseFault } from '../../formats/fault/parse-fault.js';
import type { NodeContext } from '../../runtime/node.js';
import { LATCHED, type Qos, type Subscription } from '../../runtime/transport.js';
import type { ActiveFaults } from '../../sim/faults/active-faults.js';
import { describeFault, type RobotFault } from '../../sim/faults/fault.js';
import { FaultInbox } from '../../sim/faults/inbox.js';
import { type FaultStatus, parseOutcomes, parseStatus } from '../../sim/faults/status.js';
import type { StateBlock } from '../../sim/state.js';
import {
  FAULT_MESSAGE,
  FAULT_QOS,
  FAULT_TOPIC,
  OUTCOMES_TOPIC,
  STATUS_TOPIC,
} from './fault-topics.js';
import type { Simulated } from './join.js';

const OWN_LATCHED: Qos = { ...LATCHED, reach: 'nearest' };

interface Taker {
  /** Throws an InputError for a fault that this robot cannot have. */
  readonly check: (fault: RobotFault) => void;
  /** Whether this node tells the robot's others, and hears from sim_world. A base does. */
  readonly announces: boolean;
}

/** Makes this node the one that takes its robot's faults. */
export function takeFaults(
  context: NodeContext,
  { robot, timer }: Simulated,
  block: StateBlock,
  { check, announces }: Taker,
): void {
  const { clock, log } = context;
  const publisher = announces ? context.publisher(STATUS_TOPIC, FAULT_MESSAGE, LATCHED) : undefined;
  let outcomes: Subscription | undefined;
  let stopTimer: (() => void) | undefined;

  const onChange = (status: FaultStatus): void => {
    if (inbox.isTimed) stopTimer ??= clock.every(TICK_SECONDS, 'world', () => inbox.expire());
    else stopTimer = void stopTimer?.();
    if (status.faults.some(({ pending }) => pending)) {
      const settle = ({ data }: { data: string }): void =>
        parseOutcomes(data).forEach((one) => inbox.settle(one));
      outcomes ??= context.subscribe(OUTCOMES_TOPIC, FAULT_MESSAGE, settle, OWN_LATCHED);
    }
    robot.faults.update(status.faults);
    publisher?.publish({ data: JSON.stringify(status) });
  };
  const inbox: FaultInbox = new FaultInbox(block, { check, hearsWorld: announces, onChange });
  onChange(inbox.status);
  context.onStop(() => robot.faults.update([]));

  const receive = (text: string): void => {
    try {
      log.info(`Fault: ${describeFault(inbox.receive(() => parseFault(text)))}.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      log.warn(`Ignoring a fault. ${error.problem} ${error.fix}`);
    }
  };
  context.subscribe(
    FAULT_TOPIC,
    FAULT_MESSAGE,
    ({ data }) => timer.betweenSteps(() => receive(data)),
    FAULT_QOS,
  );
}

/** Keeps up with what a base elsewhere says of its faults. */
export function mirrorFaults(
  context: NodeContext,
  faults: ActiveFaults,
  topic = STATUS_TOPIC,
): Subscription {
  const receive = ({ data }: { data: string }): void => {
    const entries = parseStatus(data)?.faults.map((entry) => {
      const known = faults.all.find(({ id }) => id === entry.id);
      return known && JSON.stringify(known.fault) === JSON.stringify(entry.fault) ? known : entry;
    });
    if (entries) faults.update(entries);
  };
  return context.subscribe(topic, FAULT_MESSAGE, receive, OWN_LATCHED);
}
