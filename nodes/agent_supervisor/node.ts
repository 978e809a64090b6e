import { InputError } from '../../src/core/errors.js';
import { agentInstallAdvice, findAgent } from '../../src/hardware/agent/find-agent.js';
import { AgentSupervisor } from '../../src/hardware/agent/supervisor.js';
import { defineNode } from '../../src/runtime/node.js';
import { BEST_EFFORT } from '../../src/runtime/transport.js';
import { AGENT_PARAMETERS, agentLimits, agentLink } from './parameters.js';
import { StatusOutputs } from './status-outputs.js';

export const agentSupervisor = defineNode({
  name: 'agent_supervisor',
  description: 'Runs the micro-ROS agent, restarts it, and tells whether the board is there.',
  parameters: AGENT_PARAMETERS,

  load(parameters) {
    const link = agentLink(parameters);
    const executable = parameters.agent_executable;
    const agent = findAgent({ executable });
    if (agent) return { agent, link };
    const advice = agentInstallAdvice(process.env.ROS_DISTRO);
    throw executable
      ? new InputError(
          `agent_executable is "${executable}", but no such program can be run.`,
          `Give the path of an executable file, with no arguments, or leave it out. ${advice}`,
        )
      : new InputError('No micro-ROS agent is installed, and a real board needs one.', advice);
  },

  start(context, { agent, link }) {
    const { parameters, log } = context;
    context.reportParameters({
      // An agent that another program starts has no one path.
      agent_executable: agent.command.length === 1 ? agent.command[0] : undefined,
      serial_ports: link.transport === 'multiserial' ? [...link.devices] : undefined,
    });
    const topic = parameters.board_topic && context.resolve(parameters.board_topic);
    const outputs = new StatusOutputs(context, link);
    const settings = {
      command: agent.command,
      link,
      verbosity: parameters.verbosity,
      resetBoard: parameters.reset_board,
      topic,
      hearsBoard: topic !== '' && context.graph.distro !== undefined,
      limits: agentLimits(parameters),
    };
    const supervisor = new AgentSupervisor(settings, log, (report) => outputs.update(report));
    const heard = (): void => {
      outputs.countMessage();
      supervisor.heardBoard();
    };
    if (topic) {
      context.subscribe(parameters.board_topic, 'nav_msgs/msg/Odometry', heard, BEST_EFFORT);
    }

    log.info(`Using ${agent.command.join(' ')} (${agent.source}).`);
    const running = supervisor.run().catch((error: unknown) => context.exit(error));
    context.onStop(() => {
      supervisor.stop();
      return running;
    });
  },
});
