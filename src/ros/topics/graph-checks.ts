// Warnings about the rest of the ROS graph: mistakes that otherwise show only as silence.
import type { NodeContext, NodeParameters } from '../../runtime/node.js';
import type { Endpoint } from '../../runtime/transport.js';
import { NO_CLOCK_FIX, ONE_CLOCK_FIX } from '../checks/time-checks.js';

const CHECK_SECONDS = 1;

/** Warns once of each node that two checks running find, since discovery arrives piecemeal. */
function warnAboutNodes(
  context: NodeContext,
  find: () => Endpoint[],
  word: (node: string) => string,
): void {
  if (!context.graph.distro) return;
  const warned = new Set<string>();
  let suspects: string[] = [];
  context.poll(CHECK_SECONDS, () => {
    const found = find().map(({ node }) => node);
    const fresh = new Set(found.filter((node) => suspects.includes(node) && !warned.has(node)));
    if (fresh.size > 0) context.log.warn(word([...fresh].join(', ')));
    for (const node of fresh) warned.add(node);
    suspects = found;
  });
}

export function watchClock(context: NodeContext<NodeParameters<Record<never, never>>>): void {
  const { graph } = context;
  if (context.parameters.use_sim_time) {
    warnAboutNodes(
      context,
      () => graph.publishers('/clock').filter(({ local }, _, all) => !local && all.length > 1),
      (nodes) =>
        `/clock has more than one publisher (${nodes}), so time will jump about. ${ONE_CLOCK_FIX}`,
    );
    return;
  }
  warnAboutNodes(
    context,
    () => (graph.publishers('/clock').length === 0 ? graph.subscribers('/clock') : []),
    (nodes) =>
      `/clock is awaited by ${nodes}, but nobody publishes it, so time stands still there. ` +
      NO_CLOCK_FIX,
  );
}

export function watchForOtherWorlds(context: NodeContext): void {
  const topic = context.resolve('world');
  warnAboutNodes(
    context,
    () => context.graph.publishers(topic).filter(({ local }) => !local),
    (nodes) =>
      `Another simulation (${nodes}) also publishes ${topic}, so the two robots' topics are mixed. ` +
      'Stop one, or give each its own ROS_DOMAIN_ID or namespace.',
  );
}
