import type { Logger } from 'pino';
import type { Child } from '../../core/process/child.js';
import type { OrphanReaper } from '../../core/process/orphan-reaper.js';
import type { AgentLine } from './agent-log.js';

export const EVERY_INTERFACE = '0.0.0.0';

export interface AgentLink {
  readonly transport: 'serial' | 'multiserial' | 'udp4';
  /** One on serial, none on UDP. */
  readonly devices: readonly string[];
  readonly baudrate: number;
  readonly udpPort: number;
  readonly udpAddress: string;
}

/** An agent, built in or installed. Each run is a process. */
export interface AgentProgram {
  /** What a user would type to run it, if they can. */
  command?(link: AgentLink): string[];
  start(
    link: AgentLink,
    read: (line: AgentLine) => void,
    reaper: OrphanReaper,
    log: Logger,
  ): Promise<Child>;
}

/** In seconds. The node's parameters say what each means. */
export interface AgentLimits {
  readonly start: number;
  readonly hang: number;
  readonly replug: number;
  readonly client: number;
  readonly silence: number;
  readonly silenceRestart: number;
  readonly restartDelay: number;
  readonly maxRestartDelay: number;
}

export interface AgentSettings {
  readonly program: AgentProgram;
  readonly link: AgentLink;
  readonly resetBoard: boolean;
  /** The topic that shows the board to be alive, for messages. */
  readonly topic: string;
  /** Whether we would hear that topic. If not, a session is the only sign of a board. */
  readonly hearsBoard: boolean;
  readonly limits: AgentLimits;
}

export function describeLink({ transport, devices, baudrate, udpPort }: AgentLink): string {
  return transport === 'udp4' ? `UDP port ${udpPort}` : `${devices.join(', ')} at ${baudrate} baud`;
}
