import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../core/errors.js';
import type { NodeContext } from '../../runtime/node.js';
import { NAVIGATE } from './goals.js';
import type { Scenario } from './load-scenario.js';
import type { Stack } from './scenario-schema.js';

const LOOK_MS = 200;
/** lifecycle_msgs/msg/State's. */
const ACTIVE = 3;
const GET_STATE = '/get_state';

async function inactiveNodes(context: NodeContext): Promise<string[]> {
  const services = context.graph.services().filter((name) => name.endsWith(GET_STATE));
  const answers = await Promise.all(
    services.map((name) =>
      context.call(name, 'lifecycle_msgs/srv/GetState', {}).catch(() => undefined),
    ),
  );
  return services
    .filter((_, i) => answers[i]?.current_state.id !== ACTIVE)
    .map((name) => name.slice(0, -GET_STATE.length));
}

/** What the stack has yet to do, in words. */
async function awaited(
  context: NodeContext,
  { timeline }: Scenario,
  { ready }: Stack,
): Promise<string[]> {
  const { graph } = context;
  const services = graph.services();
  const hasPublisher = (topic: string): boolean => graph.publishers(topic).length > 0;
  const isPublished = (ending: string): boolean =>
    graph.topics().some((topic) => topic.endsWith(ending) && hasPublisher(topic));
  const hasGoals = timeline?.some(({ goal }) => goal) ?? false;
  const isUnspecified = !hasGoals && ready.topics.length + ready.services.length === 0;
  const missing = [
    ...ready.topics
      .filter((topic) => !hasPublisher(context.resolve(topic)))
      .map((topic) => `a publisher on ${topic}`),
    ...ready.services
      .filter((name) => !services.includes(context.resolve(name, 'service')))
      .map((name) => `the service ${name}`),
    ...(hasGoals && !isPublished(`/${NAVIGATE}/_action/status`) ? [`the action ${NAVIGATE}`] : []),
    ...(isUnspecified && !isPublished('/cmd_vel') && !isPublished('/map')
      ? ['a publisher on cmd_vel or map']
      : []),
  ];
  return missing.length > 0
    ? missing
    : (await inactiveNodes(context)).map((node) => `${node} to be active`);
}

/** Resolves once the stack is up, or `signal` ends the wait. It throws a Failure after the time limit. */
export async function awaitStack(
  context: NodeContext,
  scenario: Scenario,
  stack: Stack,
  signal: AbortSignal,
): Promise<void> {
  const deadline = performance.now() + stack.ready.timeout * 1000;
  while (!signal.aborted) {
    const missing = await awaited(context, scenario, stack);
    if (missing.length === 0) return;
    if (performance.now() > deadline) {
      throw new Failure(
        `After ${stack.ready.timeout} s, the scenario was still waiting for ${missing.join(', ')}.`,
        'See the log, or change "ready" under "stack".',
      );
    }
    await sleep(LOOK_MS);
  }
}
