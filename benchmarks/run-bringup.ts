import bringup from '../launch/bringup.launch.js';
import { planLaunch } from '../src/launcher/plan.js';
import { reportError, runLaunch } from '../src/launcher/supervisor.js';
import { TemporaryFiles } from '../src/launcher/temporary-files.js';
import type { Host } from '../src/ros/host.js';
import { loadNode } from '../src/runtime/load-node.js';
import { createLog } from '../src/runtime/log.js';
import { defineNode, type NodeContext } from '../src/runtime/node.js';
import type { RosEnvironment } from '../src/ros/dds/environment.js';

/** Runs the bringup description in this process, with one more node, until that calls `stop`. */
export async function runBringup(
  args: Readonly<Record<string, string>>,
  start: (context: NodeContext, stop: () => void) => void,
  ros?: RosEnvironment,
): Promise<void> {
  const log = createLog({ level: 'error' });
  const files = new TemporaryFiles();
  const settings = { ros, composed: true, log, logFormat: 'text', files } as const;
  const stopping = new AbortController();
  const bench = defineNode({
    name: 'bench',
    description: 'Measures the run.',
    parameters: {},
    load: () => undefined,
    start: (context) => start(context, () => stopping.abort()),
  });
  const onComposed = async (host: Host): Promise<void> => {
    const { exited } = await host.start(await loadNode(bench, {}, log));
    void exited.then(({ error }) => {
      if (error !== undefined) reportError(log, error);
      stopping.abort();
    });
  };
  try {
    const given = new Map(Object.entries(args));
    const steps = await planLaunch({ description: bringup }, given, settings);
    await runLaunch(steps, { ...settings, stop: stopping.signal, onComposed });
  } finally {
    await files.remove();
  }
}
