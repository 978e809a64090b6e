import { WebSocket } from 'ws';
import { TokenBucket } from './token-bucket.js';
import {
  BYTES_A_MESSAGE,
  CLOSE_MS,
  MAX_MESSAGES_A_SECOND,
  PING_MS,
  PONG_MS,
  SLOWEST_BYTES_A_MS,
} from './limits.js';

const FROM_PEER: readonly unknown[] = ['message', 'ping', 'pong'];
export const CLOSE_CODES = { goingAway: 1001, policy: 1008, failure: 1011 };

/** Holds its peer to the limits, and keeps what a listener throws from ending the process. */
export class GuardedSocket extends WebSocket {
  readonly #messages = new TokenBucket(MAX_MESSAGES_A_SECOND, 2 * MAX_MESSAGES_A_SECOND);
  #onError: (error: unknown) => void = () => undefined;

  watch(onError: (error: unknown) => void): void {
    this.#onError = onError;
    /** Undefined while no ping is out. Counted, so that a stall of our own is not the peer's. */
    let patienceMs: number | undefined;
    const pings = setInterval(() => {
      if (patienceMs === undefined) {
        patienceMs = PONG_MS + this.bufferedAmount / SLOWEST_BYTES_A_MS;
        this.ping();
      } else if ((patienceMs -= PING_MS) <= 0) this.terminate();
    }, PING_MS);
    this.on('pong', () => (patienceMs = undefined));
    this.on('close', () => clearInterval(pings));
    // A frame that is too large or malformed. The library has said goodbye.
    this.on('error', () => this.#terminateSoon());
  }

  /** Closes, whether or not the peer answers. */
  dismiss(code: number, reason: string): void {
    this.close(code, reason);
    this.#terminateSoon();
  }

  override emit(event: string | symbol, ...details: unknown[]): boolean {
    if (FROM_PEER.includes(event) && !this.#admits(details[0] as Buffer)) return false;
    try {
      return super.emit(event, ...details);
    } catch (error) {
      this.#onError(error);
      this.dismiss(CLOSE_CODES.failure, 'The cockpit failed.');
      return true;
    }
  }

  #terminateSoon(): void {
    setTimeout(() => this.terminate(), CLOSE_MS).unref();
  }

  #admits({ byteLength }: Buffer): boolean {
    if (this.readyState !== WebSocket.OPEN) return false;
    if (this.#messages.isSpent) {
      this.dismiss(CLOSE_CODES.policy, 'Too many messages.');
      return false;
    }
    this.#messages.spend(1 + byteLength / BYTES_A_MESSAGE);
    return true;
  }
}
