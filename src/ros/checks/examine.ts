import { setTimeout as sleep } from 'node:timers/promises';
import type { NodeContext } from '../../runtime/node.js';
import { checkBoards } from './board-checks.js';
import { checkConnections } from './connection-checks.js';
import { advice, isProblem, passed, type Result } from './finding.js';
import { checkFrames } from './frame-checks.js';
import type { Observation } from './observation.js';
import { checkDiagnostics, checkSilence, isTimeStopped } from './silence-checks.js';
import { checkTime } from './time-checks.js';
import { GraphWatcher } from './watcher.js';

const REFRESH_MS = 250;
/** Discovery is taken to be over once the graph has not grown for this long. */
const SETTLED_MS = 1000;
const LONGEST_DISCOVERY_MS = 8000;

export interface ExamineOptions {
  /** Wall seconds to listen for, once discovery is over. */
  readonly seconds: number;
  /** An absolute namespace. The default is the whole graph. */
  readonly namespace?: string;
}

export function diagnose(seen: Observation): Result[] {
  const hasRobotTopics = seen.topics.some(({ heard }) => heard);
  if (seen.nodes.length === 0 && !hasRobotTopics) {
    return [
      advice(
        'graph',
        'No running node was found.',
        'Start the robot and run this again. If it is running, use its namespace, ROS_DOMAIN_ID ' +
          'and RMW_IMPLEMENTATION here; one started with ros:=false cannot be seen.',
      ),
    ];
  }
  return [
    passed('graph', `Found ${seen.nodes.length} nodes and ${seen.topics.length} topics`),
    ...checkConnections(seen),
    ...checkBoards(seen),
    ...checkTime(seen),
    ...checkFrames(seen, isTimeStopped(seen)),
    ...checkSilence(seen),
    ...checkDiagnostics(seen),
  ];
}

/** Looks at the graph around a node, whose own topics are left out, and says what is wrong. */
export async function examineGraph(
  context: NodeContext,
  { seconds, namespace = '/' }: ExamineOptions,
): Promise<Result[]> {
  const watcher = new GraphWatcher(context, namespace);
  const stopped = new AbortController();
  const stop = (): void => {
    stopped.abort();
    watcher.close();
  };
  context.onStop(stop);
  let size = 0;
  let grewAt = performance.now();
  const watchFor = async (ms: number, enough = (): boolean => false): Promise<void> => {
    const end = performance.now() + ms;
    do {
      await sleep(REFRESH_MS, undefined, { signal: stopped.signal });
      const known = watcher.refresh();
      if (known > size) [size, grewAt] = [known, performance.now()];
    } while (performance.now() < end && !enough());
  };
  const verdict = (): Result[] => diagnose(watcher.observation(seconds));
  const isSettled = (): boolean => performance.now() - grewAt >= SETTLED_MS;
  try {
    await watchFor(LONGEST_DISCOVERY_MS, isSettled);
    await watchFor(seconds * 1000);
    await watchFor(LONGEST_DISCOVERY_MS, () => performance.now() - grewAt >= seconds * 1000);
    // What is only late, on a busy machine or just after a start, gets as long again to mend.
    await watchFor(seconds * 1000, () => !watcher.awaitsAnswers && !verdict().some(isProblem));
    return verdict();
  } finally {
    stop();
  }
}
