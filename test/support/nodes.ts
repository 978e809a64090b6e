import { pino } from 'pino';
import { onTestFinished, vi } from 'vitest';
import { NODES } from '../../nodes/index.js';
import { Host } from '../../src/ros/host.js';
import { loadNode } from '../../src/runtime/load-node.js';
import { defineNode } from '../../src/runtime/node.js';

/** Waits for an assertion to hold, with the patience that DDS discovery needs on a busy machine. */
export function eventually(assertion) {
  return vi.waitFor(assertion, { timeout: 30_000, interval: 10 });
}

export function overridesOf(values = {}) {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}

/** A host that closes when the test ends, and keeps what its nodes log in `logged`. */
export async function openHost(ros = undefined) {
  const logged = [];
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line).msg) });
  const host = await Host.open({ ros, log });
  onTestFinished(() => host.close());

  /** Starts a node, given by its name or its definition. */
  const start = async (node, parameters = {}, options = {}) => {
    const definition = typeof node === 'string' ? await NODES[node]() : node;
    const settings = { ...options, parameters: overridesOf(parameters) };
    return host.start(await loadNode(definition, settings, log));
  };

  /** Starts an empty node, and returns its context, with `running` added. */
  const probe = async (name = 'probe', { schema = {}, parameters = {}, ...options } = {}) => {
    let context;
    const definition = defineNode({
      name,
      description: 'A test probe.',
      parameters: schema,
      load: () => undefined,
      start: (given) => void (context = given),
    });
    const running = await start(definition, parameters, options);
    return Object.assign(context, { running });
  };

  return { host, logged, start, probe };
}

/** Keeps a copy of every message on a topic. */
export function record(context, topic, type, qos = undefined) {
  const messages = [];
  context.subscribe(topic, type, (message) => messages.push(structuredClone(message)), qos);
  return messages;
}
