import { examineGraph, type ExamineOptions } from '../ros/checks/examine.js';
import type { Result } from '../ros/checks/finding.js';
import { DOCTOR_NAME } from '../ros/checks/watcher.js';
import { Host } from '../ros/host.js';
import { loadNode } from '../runtime/load-node.js';
import { createLog } from '../runtime/log.js';
import { defineNode } from '../runtime/node.js';
import type { RosEnvironment } from '../ros/dds/environment.js';

/** Joins the graph as a hidden node, for as long as the checks take. */
export async function lookAtGraph(ros: RosEnvironment, options: ExamineOptions): Promise<Result[]> {
  let results: Result[] = [];
  const doctor = defineNode({
    name: `${DOCTOR_NAME}${process.pid}`,
    description: 'Looks for what is wrong with the graph.',
    parameters: {},
    load: () => undefined,
    async start(context) {
      results = await examineGraph(context, options);
      context.exit();
    },
  });
  const log = createLog({ level: 'error' });
  const host = await Host.open({ ros, log });
  try {
    const running = await host.start(await loadNode(doctor, {}, log));
    const { error } = await running.exited;
    if (error instanceof Error) throw error;
    return results;
  } finally {
    await host.close();
  }
}
