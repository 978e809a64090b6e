import {
  agentUp,
  boardConnected,
  boardSilent,
  type Condition,
  noClient,
  sessionOpened,
} from './conditions.js';
import type { AgentLink, AgentSettings } from './settings.js';

/** A board that reboots with a new key each time must not fill the memory. */
const MAX_CLIENTS = 256;

/**
 * Judges the watched board behind one run of the agent. A session may be any board's, so only
 * messages show that this one lives. Times are in seconds.
 */
export class BoardWatch {
  readonly #settings: AgentSettings;
  readonly #clients = new Set<string>();
  #waitingSince = 0;
  #firstSessionAt: number | undefined;
  #lastSessionAt = 0;
  #heardAt: number | undefined;
  #wasHeard = false;

  constructor(settings: AgentSettings) {
    this.#settings = settings;
  }

  get clients(): number {
    return this.#clients.size;
  }

  /** The link is new. The agent keeps its clients, but they have yet to show that they live. */
  awaitBoard(now: number): void {
    this.#waitingSince = now;
    this.#firstSessionAt = this.#heardAt = undefined;
  }

  sessionOpened(client: string, now: number): void {
    if (this.#clients.size < MAX_CLIENTS) this.#clients.add(client);
    this.#firstSessionAt ??= now;
    this.#lastSessionAt = now;
  }

  /** A board that vanished stays silent; one that said goodbye is awaited anew. */
  sessionEnded(client: string, now: number, expired: boolean): void {
    this.#clients.delete(client);
    if (this.#clients.size === 0 && !(expired && this.#heardAt !== undefined)) this.awaitBoard(now);
  }

  /** Returns whether the message can be our board's. With no session, somebody else sent it. */
  heard(now: number): boolean {
    if (this.#clients.size === 0) return false;
    this.#firstSessionAt ??= now;
    this.#heardAt = now;
    return (this.#wasHeard = true);
  }

  /** For how long nothing at all has come, from a board that was sending. */
  silence(now: number): number {
    return now - Math.max(this.#heardAt ?? now, this.#lastSessionAt);
  }

  overdue(now: number): boolean {
    const waited = now - this.#waitingSince;
    return this.#firstSessionAt === undefined && waited > this.#settings.limits.client;
  }

  condition(link: AgentLink, now: number): Condition {
    const { limits, topic, hearsBoard } = this.#settings;
    const since = this.#firstSessionAt;
    if (since === undefined) return this.overdue(now) ? noClient(link) : agentUp(link);
    if (this.#heardAt !== undefined) {
      return now - this.#heardAt > limits.silence ? boardSilent(topic, true) : boardConnected(link);
    }
    if (!hearsBoard && !this.#wasHeard) return boardConnected(link);
    // The first message takes longer: the board makes its topics, and DDS has to discover them.
    return now - since > limits.client ? boardSilent(topic, false) : sessionOpened(link, topic);
  }
}
