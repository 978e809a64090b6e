import { fork } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../core/paths.js';
import type { Child } from '../../core/process/child.js';
import { onlyThese } from '../../core/process/descriptors.js';
import type { AgentEvent } from '../xrce/agent.js';
import { type AgentLine, AgentLogParser } from './agent-log.js';
import type { AgentLink, AgentProgram } from './settings.js';

export interface ProcessSettings {
  readonly link: AgentLink;
  readonly sessionTimeout: number;
}
export type FromAgent = AgentEvent | ({ readonly kind: 'line' } & AgentLine);
export interface ToAgent {
  readonly handle: string;
  readonly sample: Uint8Array;
}

/** Stands for the boards of one run of the agent, among the nodes. */
export interface BoardSide {
  take(event: AgentEvent): void;
  close(): Promise<void>;
}

/** rayrover's own agent. `connect` is called for each run, with the way to that run's readers. */
export function builtinAgent(
  sessionTimeout: number,
  connect: (deliver: (message: ToAgent) => void) => BoardSide,
): AgentProgram {
  return {
    async start(link, read): Promise<Child> {
      const settings: ProcessSettings = { link, sessionTimeout };
      const file = packagePath('dist/src/hardware/agent/agent-process.js');
      const child = onlyThese(['ignore', 'ignore', 'pipe', 'ipc'], (stdio) =>
        // Detached, so that Ctrl-C reaches only us, and the nodes stop before their agent does.
        fork(file, [JSON.stringify(settings)], {
          stdio,
          detached: true,
          execArgv: [],
          serialization: 'advanced',
        }),
      );
      await once(child, 'spawn');
      const boards = connect((message) => child.send(message, () => undefined));
      const errors = new AgentLogParser(read);
      child.stderr?.on('data', (bytes: Buffer) => errors.push(bytes));
      const take = (event: FromAgent): void => {
        if (event.kind === 'line') read(event);
        else if ('client' in event)
          read({ text: `${event.client}: ${event.kind}`, complaint: false, event });
        else boards.take(event);
      };
      child.on('message', (events: FromAgent[]) => events.forEach(take));
      const exited = once(child, 'close').then(async () => {
        await boards.close();
        return { status: child.exitCode ?? 1, signal: child.signalCode ?? undefined };
      });
      // It holds nothing that the kernel does not free.
      return { pid: child.pid ?? 0, exited, stop: () => void child.kill('SIGKILL') };
    },
  };
}
