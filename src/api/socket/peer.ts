import { errorMessage, Failure, InputError } from '../../core/errors.js';
import { Pending } from '../../core/pending.js';
import { type Refusal, SimError } from '../../sim/entity.js';
import { MAX_FRAME_BYTES, readFrames, sendFrame } from './frames.js';
import type { Socket } from 'node:net';

export type Methods = Readonly<Record<string, (...values: never[]) => unknown>>;

interface SentError {
  readonly problem: string;
  readonly fix: string;
  readonly isInput: boolean;
  readonly code?: Refusal;
}

/** A request with no `id` gets no answer. */
type Frame =
  | { readonly id?: number; readonly method: string; readonly values: never[] }
  | { readonly id: number; readonly value?: unknown; readonly error?: SentError };

function pack(error: unknown): SentError {
  const { problem, fix } =
    error instanceof Failure ? error : { problem: errorMessage(error), fix: 'Check the request.' };
  const code = error instanceof SimError ? error.code : undefined;
  return { problem, fix, code, isInput: error instanceof InputError };
}

function unpack({ problem, fix, code, isInput }: SentError): Failure {
  if (code) return new SimError(code, problem, fix);
  return isInput ? new InputError(problem, fix) : new Failure(problem, fix);
}

/** One end of a socket, which calls the other end's methods and answers with its own. */
export class Peer {
  readonly closed: Promise<void>;
  /** What the other end may call. */
  methods: Methods = {};
  readonly #socket: Socket;
  readonly #pending = new Pending();
  readonly #answers = new Map<number, (value: unknown, error?: SentError) => void>();
  #asked = 0;

  constructor(socket: Socket) {
    this.#socket = socket;
    readFrames<Frame>(socket, (frame) => {
      if ('method' in frame) return void this.#answer(frame);
      this.#answers.get(frame.id)?.(frame.value, frame.error);
      this.#answers.delete(frame.id);
    });
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    void this.closed.then(() =>
      this.#pending.fail(new Failure('The simulation has ended.', 'Start it again.')),
    );
  }

  ask<Value>(method: string, ...values: unknown[]): Promise<Value> {
    const id = this.#asked++;
    return this.#pending.run(
      () =>
        new Promise((resolve, reject) => {
          sendFrame(this.#socket, { id, method, values });
          this.#answers.set(id, (value, error) =>
            error ? reject(unpack(error)) : resolve(value as Value),
          );
        }),
    );
  }

  /** Dropped if the other end has fallen far behind, so that it cannot fill this one's memory. */
  tell(method: string, ...values: unknown[]): void {
    if (this.#socket.writableLength < MAX_FRAME_BYTES) sendFrame(this.#socket, { method, values });
  }

  close(): Promise<void> {
    this.#socket.destroy();
    return this.closed;
  }

  async #answer({ id, method, values }: Extract<Frame, { method: string }>): Promise<void> {
    try {
      if (!Object.hasOwn(this.methods, method)) {
        throw new Failure(`The simulation cannot "${method}".`, 'Use the same rayrover for both.');
      }
      const value = await this.methods[method](...values);
      if (id !== undefined) sendFrame(this.#socket, { id, value });
    } catch (error) {
      if (id !== undefined) sendFrame(this.#socket, { id, error: pack(error) });
    }
  }
}
