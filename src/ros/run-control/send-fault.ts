import { Failure } from '../../core/errors.js';
import type { Subscription } from '../../runtime/transport.js';
import { SimError } from '../../sim/entity.js';
import type { Fault } from '../../sim/faults/fault.js';
import { type FaultStatus, parseStatus } from '../../sim/faults/status.js';
import { FAULT_MESSAGE, FAULT_TOPIC, STATUS_TOPIC } from '../topics/fault-topics.js';

/** A way to a robot's topics. */
export interface FaultChannel {
  subscribe(
    topic: string,
    type: undefined,
    receive: (message: unknown) => void,
  ): Subscription | Promise<Subscription>;
  publish(topic: string, type: string, message: unknown): Promise<void>;
}

/** Long enough for sim_world to load an obstacle's mesh. */
const ANSWER_MS = 20_000;

/**
 * Resolves, once the fault acts on the robot, to all that it now has.
 * @param prefix The robot's namespace and a slash, or nothing.
 */
export async function sendFault(
  channel: FaultChannel,
  prefix: string,
  fault: Fault,
): Promise<Fault[]> {
  let status: FaultStatus | undefined;
  let onStatus: (() => void) | undefined;
  let timer: NodeJS.Timeout | undefined;
  const receive = (message: unknown): void => {
    status = parseStatus((message as { data: string }).data);
    onStatus?.();
  };
  const statusOnce = (holds: (one: FaultStatus) => boolean): Promise<FaultStatus> =>
    new Promise((resolve, reject) => {
      const problem = `Nobody answers on ${prefix}${FAULT_TOPIC}.`;
      const fix = "Check the robot's sim_base, and sim_world.";
      clearTimeout(timer);
      timer = setTimeout(() => reject(new Failure(problem, fix)), ANSWER_MS);
      onStatus = () => void (status && holds(status) && resolve(status));
      onStatus();
    });

  const subscription = await channel.subscribe(prefix + STATUS_TOPIC, undefined, receive);
  try {
    const before = await statusOnce(() => true);
    await channel.publish(prefix + FAULT_TOPIC, FAULT_MESSAGE, { data: JSON.stringify(fault) });
    const { refusal, faults } = await statusOnce(
      ({ heard, faults }) => heard > before.heard && !faults.some(({ pending }) => pending),
    );
    if (refusal) throw new SimError('failed', refusal.problem, refusal.fix);
    return faults.map((entry) => entry.fault);
  } finally {
    clearTimeout(timer);
    subscription.close();
  }
}
