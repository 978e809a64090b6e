import { readFileSync } from 'node:fs';
import type { Logger } from 'pino';
import { Failure } from '../../core/errors.js';
import type { Child } from '../../core/process/child.js';
import type { OrphanReaper } from '../../core/process/orphan-reaper.js';
import type { AgentLine } from './agent-log.js';
import { deviceIdentity } from './board-port.js';
import { BoardWatch } from './board-watch.js';
import { type Condition, exited, hung, portTaken, restarting, starting } from './conditions.js';
import { AgentPinger } from './ping.js';
import type { AgentLink, AgentSettings } from './settings.js';

const EADDRINUSE = 98;
const PINGS_PER_TIMEOUT = 6;

/** Whether a signal or a debugger has stopped the process. Only Linux tells. */
function isStopped(pid: number): boolean {
  try {
    return /\) [Tt] [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    return false;
  }
}

/** One process of the agent, and all that shows whether it works. Times are in seconds. */
export class AgentRun {
  readonly board: BoardWatch;
  /** Why it ended, once it has. */
  outcome: Condition | undefined;

  readonly #settings: AgentSettings;
  readonly #now: () => number;
  readonly #startedAt: number;
  /** The ports that it says it has open, and which device each was then. */
  readonly #opened = new Map<string, string | undefined>();
  /** When each port was last absent, or open as it should be. */
  readonly #settledAt = new Map<string, number>();
  #child: Child | undefined;
  #pinger: AgentPinger | undefined;
  #pingedAt = -Infinity;
  #spoke = false;
  #aliveAt: number;
  #complaint = '';
  #portTaken = false;

  constructor(
    settings: AgentSettings,
    readonly link: AgentLink,
    now: () => number,
  ) {
    this.#settings = settings;
    this.#now = now;
    this.#startedAt = this.#aliveAt = now();
    this.board = new BoardWatch(settings);
  }

  get pid(): number {
    return this.outcome ? 0 : (this.#child?.pid ?? 0);
  }

  get age(): number {
    return this.#now() - this.#startedAt;
  }

  get listening(): boolean {
    return this.#pinger !== undefined || this.link.devices.some((path) => this.#holds(path));
  }

  get condition(): Condition {
    return this.listening ? this.board.condition(this.link, this.#now()) : starting(this.link);
  }

  async start(reaper: OrphanReaper, log: Logger): Promise<void> {
    const { program } = this.#settings;
    const read = (line: AgentLine): void => {
      log.debug(`agent: ${line.text}`);
      if (!this.outcome) this.#read(line);
    };
    try {
      this.#child = await program.start(this.link, read, reaper, log);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.outcome = restarting(error.problem, error.fix);
      return;
    }
    // The agent exits with 0 after bad options and a failed bind, so no status means success.
    void this.#child.exited.then((exit) => {
      this.outcome = this.#portTaken
        ? portTaken(this.link.udpPort)
        : exited(exit, this.#complaint, program.command?.(this.link));
    });
  }

  /** Looks for a sign that it hangs. Call it often. */
  findHang(): Condition | undefined {
    const { limits } = this.#settings;
    const now = this.#now();
    if (!this.#spoke) {
      if (this.age <= limits.start) return undefined;
      return hung(`it has not reported on its port in ${limits.start} s`);
    }
    if (!this.#pinger) {
      if (!isStopped(this.pid)) this.#aliveAt = now;
    } else if (now - this.#pingedAt >= limits.hang / PINGS_PER_TIMEOUT) {
      this.#pingedAt = now;
      this.#pinger.ping();
    }
    if (now - this.#aliveAt > limits.hang) {
      return hung(this.#pinger ? 'it answers no ping' : 'its process is stopped');
    }
    for (const path of this.link.devices) {
      const settled = this.#holds(path) || deviceIdentity(path) === undefined;
      const since = settled ? now : (this.#settledAt.get(path) ?? now);
      this.#settledAt.set(path, since);
      if (now - since <= limits.replug) continue;
      return hung(`it does not open ${path}${this.#complaint && ` ("${this.#complaint}")`}`);
    }
  }

  async stop(): Promise<void> {
    this.#child?.stop();
    await this.#child?.exited;
    this.#pinger?.close();
    this.#pinger = undefined;
  }

  /** Whether it has this very device open, and not one that was unplugged since. */
  #holds(path: string): boolean {
    const identity = this.#opened.get(path);
    if (identity !== undefined && identity === deviceIdentity(path)) return true;
    this.#opened.delete(path);
    return false;
  }

  #read({ text, complaint, event }: AgentLine): void {
    // The first names the cause. Without its time, one failure reads like the next.
    if (complaint) this.#complaint ||= text.split(/ *\| /).slice(-2).join(': ');
    if (!event) return;
    const now = this.#now();
    if (!this.#spoke) this.#aliveAt = now;
    this.#spoke = true;
    if (event.kind === 'listening') this.#listen(event.device ?? this.link.devices.at(0), now);
    else if (event.kind === 'bind-failed') this.#portTaken = event.errno === EADDRINUSE;
    else if (event.kind === 'stopped' && this.link.transport === 'serial') this.#opened.clear();
    else if (event.kind === 'session-opened') this.board.sessionOpened(event.client, now);
    else if ('client' in event)
      this.board.sessionEnded(event.client, now, event.kind === 'session-expired');
  }

  #listen(device: string | undefined, now: number): void {
    if (!this.listening) this.board.awaitBoard(now);
    this.#complaint = '';
    if (device === undefined) {
      // Not before now: on a taken port, the other agent would answer.
      this.#pinger ??= new AgentPinger(this.link, () => (this.#aliveAt = this.#now()));
    } else if (this.link.devices.includes(device)) this.#opened.set(device, deviceIdentity(device));
  }
}
