// The faults that are done to a robot by the world around it.
import { InputError } from '../../core/errors.js';
import { joinNamespaces } from '../../runtime/names.js';
import { LATCHED, type Publisher, type Subscription } from '../../runtime/transport.js';
import type { Cast } from '../../../nodes/sim_world/cast.js';
import type { RobotEntity } from '../../../nodes/sim_world/robot-entity.js';
import type { Stage } from '../../../nodes/sim_world/stage.js';
import { ActiveFaults, type AnyActiveFault, type SeededContext } from './active-faults.js';
import { describeFault } from './fault.js';
import { FAULT_MESSAGE } from './index.js';
import { type Outcome, OUTCOMES_TOPIC, STATUS_TOPIC } from './status.js';

export interface Scene {
  readonly stage: Stage;
  readonly cast: Cast;
  readonly robot: RobotEntity;
  readonly log: SeededContext['log'];
}

/** Ends a fault. After a reset, the robot is already where it belongs. */
export type Undo = (wasReset: boolean) => void | Promise<void>;

interface Progress {
  undo?: Undo;
  outcome?: Outcome;
}

/** Carries out one robot's kidnappings and obstacles, while simulated time waits. */
export function followWorldFaults(context: SeededContext, parts: Omit<Scene, 'log'>): Subscription {
  const { stage, cast, robot } = parts;
  const scene = { ...parts, log: context.log };
  const faults = new ActiveFaults(context, robot.slot.namespace);
  const begun = new Map<AnyActiveFault, Progress>();
  let publisher: Publisher<{ data: string }> | undefined;

  const attempt = async (
    { fault }: AnyActiveFault,
    work: () => void | Promise<void>,
  ): Promise<Outcome['refusal']> => {
    try {
      await work();
      return undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const problem = `"${describeFault(fault)}" failed. ${error.problem}`;
      context.log.warn(`${robot.name}: ${problem} ${error.fix}`);
      return { problem, fix: error.fix };
    } finally {
      stage.settle();
    }
  };
  const inTurn = (work: () => Promise<unknown>): void =>
    context.clock.waitFor(cast.faults.add(work));
  const tell = (): void => {
    const outcomes = [...begun.values()].flatMap(({ outcome }) => outcome ?? []);
    if (outcomes.length === 0) return;
    const topic = joinNamespaces(robot.slot.namespace, OUTCOMES_TOPIC);
    publisher ??= context.publisher(topic, FAULT_MESSAGE, LATCHED);
    publisher.publish({ data: JSON.stringify(outcomes) });
  };
  const begin = (one: AnyActiveFault): void => {
    const progress: Progress = {};
    begun.set(one, progress);
    inTurn(async () => {
      const refusal = await attempt(one, async () => {
        if (stage.entities.get(robot.name) !== robot)
          throw new InputError('The robot has been deleted.', 'Reset the simulation.');
        progress.undo = await one.kind.world?.(one, scene);
      });
      progress.outcome = { id: one.id, refusal };
      tell();
    });
  };
  const endAllBut = (kept: readonly AnyActiveFault[], wasReset: boolean): void => {
    for (const [one, progress] of [...begun].reverse()) {
      if (kept.includes(one)) continue;
      begun.delete(one);
      inTurn(() => attempt(one, () => progress.undo?.(wasReset)));
    }
  };

  faults.watch((wasReset) => {
    const own = faults.all.filter(({ kind }) => 'world' in kind);
    endAllBut(own, wasReset);
    for (const one of own) if (!begun.has(one)) begin(one);
  });
  const subscription = faults.follow(joinNamespaces(robot.slot.namespace, STATUS_TOPIC));
  return {
    close(): void {
      subscription.close();
      publisher?.close();
      endAllBut([], true);
    },
  };
}
