import { isDeepStrictEqual } from 'node:util';
import { AGENT_STATES } from '../../src/hardware/agent/conditions.js';
import { type AgentLink, describeLink } from '../../src/hardware/agent/settings.js';
import type { AgentReport } from '../../src/hardware/agent/supervisor.js';
import { blankHeader } from '../../src/runtime/blank-messages.js';
import type { AgentStatus } from '../../src/runtime/messages.js';
import type { NodeContext } from '../../src/runtime/node.js';
import { LATCHED, type Publisher } from '../../src/runtime/transport.js';
import { type Finding, LEVELS, openDiagnostics } from '../../src/ros/topics/diagnostics.js';
import { ChangeLog } from './change-log.js';

const DIAGNOSTICS_PERIOD = 1;
const LEVEL_OF: Record<AgentReport['state'], number> = {
  starting: LEVELS.warn,
  'waiting for port': LEVELS.error,
  'agent up': LEVELS.warn,
  'board connected': LEVELS.ok,
  'board silent': LEVELS.stale,
  restarting: LEVELS.error,
};

function agentFinding(report: AgentReport, rate: number): Finding {
  const { state, message, remedy, link, restarts, clients } = report;
  return {
    name: 'agent',
    level: Math.max(LEVEL_OF[state], remedy ? LEVELS.warn : LEVELS.ok),
    message: remedy ? `${message} ${remedy}` : message,
    values: { state, link: describeLink(link), restarts, clients, message_rate: rate.toFixed(1) },
  };
}

/** Tells the log, `agent_status` and /diagnostics how agent and board are. */
export class StatusOutputs {
  readonly #context: NodeContext;
  readonly #changes: ChangeLog;
  readonly #status: Publisher<AgentStatus>;
  readonly #diagnose: ReturnType<typeof openDiagnostics>;
  #report: AgentReport | undefined;
  #messages = 0;
  #countedSince = performance.now();
  /** Hz. */
  #rate = 0;

  constructor(context: NodeContext, link: AgentLink) {
    this.#context = context;
    this.#changes = new ChangeLog(context.log);
    this.#status = context.publisher('agent_status', 'rayrover_msgs/msg/AgentStatus', LATCHED);
    this.#diagnose = openDiagnostics(context, describeLink(link));
    context.poll(DIAGNOSTICS_PERIOD, () => {
      const now = performance.now();
      this.#rate = (1000 * this.#messages) / (now - this.#countedSince);
      this.#messages = 0;
      this.#countedSince = now;
      this.#publishDiagnostics();
    });
  }

  countMessage(): void {
    this.#messages++;
  }

  update(report: AgentReport): void {
    this.#changes.update(report, performance.now() / 1000);
    if (isDeepStrictEqual(report, this.#report)) return;
    this.#report = report;
    const { state, message, remedy = '', link, pid, restarts, clients } = report;
    const header = blankHeader('');
    this.#context.clock.stamp(header.stamp);
    this.#status.publish({
      header,
      state: AGENT_STATES.indexOf(state),
      message,
      remedy,
      transport: link.transport,
      devices: link.devices,
      baudrate: link.baudrate,
      udp_port: link.udpPort,
      pid,
      restarts,
      clients,
    });
    this.#publishDiagnostics();
  }

  #publishDiagnostics(): void {
    const report = this.#report;
    if (report) this.#diagnose(() => [agentFinding(report, this.#rate)]);
  }
}
