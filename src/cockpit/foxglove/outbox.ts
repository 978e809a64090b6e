import type { WebSocket } from 'ws';

/** What a queued message costs besides its own bytes. */
const OVERHEAD_BYTES = 256;
const MAX_UNSENT_BYTES = 4 * 2 ** 20;
const ERROR_LEVEL = 2;

/** All that goes to one client, with a count of what its link has not yet taken. */
export class Outbox {
  unsent = 0;
  readonly #socket: WebSocket;
  #lastProblem = '';

  constructor(socket: WebSocket) {
    this.#socket = socket;
  }

  get isFull(): boolean {
    return this.unsent > MAX_UNSENT_BYTES;
  }

  /** @param share Counts these bytes too, for as long as they are unsent. */
  send(frame: Buffer | string, share = { unsent: 0 }): void {
    const bytes = frame.length + OVERHEAD_BYTES;
    this.unsent += bytes;
    share.unsent += bytes;
    this.#socket.send(frame, () => {
      this.unsent -= bytes;
      share.unsent -= bytes;
    });
  }

  say(message: { readonly op: string } & Record<string, unknown>): void {
    this.send(JSON.stringify(message));
  }

  /** Foxglove lists it among its problems. */
  complain(problem: string): void {
    if (this.isFull || problem === this.#lastProblem) return;
    this.#lastProblem = problem;
    this.say({ op: 'status', level: ERROR_LEVEL, message: problem });
  }
}
