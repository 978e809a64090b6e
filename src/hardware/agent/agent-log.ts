import { stripVTControlCharacters } from 'node:util';

/** The agent's own lines are under 300 bytes. The rest of a longer one is dropped. */
export const MAX_LINE_BYTES = 1024;
const NEWLINE = 0x0a;

export type AgentEvent =
  /** `device` is named only on multiserial. */
  | { readonly kind: 'listening'; readonly device?: string }
  | { readonly kind: 'waiting' | 'stopped' }
  | { readonly kind: 'open-failed' | 'bind-failed'; readonly errno: number }
  | {
      readonly kind: 'session-opened' | 'session-closed' | 'session-expired';
      readonly client: string;
    };

export interface AgentLine {
  /** Without colours or control characters. */
  readonly text: string;
  /** Whether it reports trouble: an error record, or text that is not a record, as on stderr. */
  readonly complaint: boolean;
  readonly event?: AgentEvent;
}

/** `[time] level | file | function | status | fields` */
const RECORD = /\[\d+\.\d+\] (\w+) *\|[^|]*\|[^|]*\|([^|]*)\|?(.*)/;
const HEX_DUMP = /^[0-9A-F]{4}: /i;

function parseEvent(status: string, fields: string): AgentEvent | undefined {
  const errno = Number(/errno: (\d+)/.exec(fields)?.[1] ?? 0);
  const client = /client_key: (\w+)/.exec(fields)?.[1] ?? '';
  switch (status) {
    case 'running...':
    case 'Serial port running...':
      return { kind: 'listening', device: /device: (.*), fd:/.exec(fields)?.[1] };
    case 'Serial port not found.':
    case 'Serial ports not found.':
      return { kind: 'waiting' };
    case 'server stopped':
      return { kind: 'stopped' };
    case 'open device error':
    case 'get termios attributes error':
    case 'set termios attributes error':
      return { kind: 'open-failed', errno };
    case 'bind error':
      return { kind: 'bind-failed', errno };
    case 'session established':
    case 'session re-established':
      return { kind: 'session-opened', client };
    case 'session closed':
      return { kind: 'session-closed', client };
    case 'Session destroyed due to liveliness timeout':
      return { kind: 'session-expired', client };
  }
}

function readAgentLine(raw: string): AgentLine {
  const text = stripVTControlCharacters(raw)
    .replace(/\p{Cc}/gu, ' ')
    .trim();
  const record = RECORD.exec(text);
  if (!record) return { text, complaint: !HEX_DUMP.test(text) };
  const [, level, status, fields] = record;
  const complaint = level === 'error' || level === 'critical';
  return { text, complaint, event: parseEvent(status.trim(), fields) };
}

/** Reads one of the agent's output streams, however it is cut. */
export class AgentLogParser {
  readonly #onLine: (line: AgentLine) => void;
  readonly #line = Buffer.alloc(MAX_LINE_BYTES);
  #filled = 0;

  constructor(onLine: (line: AgentLine) => void) {
    this.#onLine = onLine;
  }

  push(bytes: Uint8Array): void {
    for (const byte of bytes) {
      if (byte === NEWLINE) this.flush();
      else if (this.#filled < MAX_LINE_BYTES) this.#line[this.#filled++] = byte;
    }
  }

  /** Ends the line, as the end of the stream does. */
  flush(): void {
    const line = readAgentLine(this.#line.toString('utf8', 0, this.#filled));
    this.#filled = 0;
    if (line.text !== '') this.#onLine(line);
  }
}
