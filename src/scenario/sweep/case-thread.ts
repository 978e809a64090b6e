import type { Piscina } from 'piscina';
import { errorMessage } from '../../core/errors.js';
import { packagePath } from '../../core/paths.js';
import type { CaseJob } from './case-worker.js';
import { type Case, scenarioFor } from './plan.js';
import { brokenResult, type CaseOptions, describeTimeout, type Outcome } from './run-case.js';

/** How long a case that was told to end may take over it, before its thread is ended. */
const GRACE_SECONDS = 5;

export interface ThreadOptions {
  /** The module that the worker runs. */
  readonly workerFile?: string;
  readonly graceSeconds?: number;
}

/**
 * One worker, which is replaced if it dies or hangs. It has a pool to itself, so that we know when it
 * has loaded: on Node 20, ending a worker before then aborts the whole process.
 */
export class CaseThread {
  readonly #file: string;
  readonly #grace: number;
  #pool: Piscina | undefined;

  constructor({ workerFile, graceSeconds = GRACE_SECONDS }: ThreadOptions = {}) {
    this.#file = workerFile ?? packagePath('dist/src/scenario/sweep/case-worker.js');
    this.#grace = graceSeconds;
  }

  async ready(): Promise<Piscina> {
    if (this.#pool) return this.#pool;
    const { Piscina } = await import('piscina');
    const pool = new Piscina({
      filename: this.#file,
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: Infinity,
      // The worker's event loop must turn between cases, to finish the last one's clearing up.
      atomics: 'disabled',
      execArgv: [],
      recordTiming: false,
    });
    // A worker that dies between two cases has no case to fail.
    this.#pool = pool.on('error', () => undefined);
    await pool.run(undefined, { name: 'ready' });
    return pool;
  }

  async run(one: Case, options: CaseOptions, stop: AbortSignal): Promise<Outcome> {
    const pool = await this.ready();
    const began = performance.now();
    const { yaml, scenario, seed } = one;
    const stopped = new Int32Array(new SharedArrayBuffer(4));
    const { file, text } = yaml;
    const job: CaseJob = { file, text, seed, values: scenario.values, options, stopped };
    const hung = new AbortController();
    const giveUpAfter = (seconds: number): NodeJS.Timeout =>
      setTimeout(() => hung.abort(), (seconds + this.#grace) * 1000);
    let timer = giveUpAfter(options.timeout);
    const interrupt = (): void => {
      Atomics.store(stopped, 0, 1);
      clearTimeout(timer);
      timer = giveUpAfter(0);
    };
    stop.addEventListener('abort', interrupt);
    if (stop.aborted) interrupt();
    try {
      return (await pool.run(job, { signal: hung.signal })) as Outcome;
    } catch (error) {
      const problem = hung.signal.aborted
        ? describeTimeout(options.timeout)
        : `Its worker thread died: ${errorMessage(error)}`;
      await this.close();
      return {
        result: brokenResult(scenarioFor(one), problem, (performance.now() - began) / 1000),
      };
    } finally {
      clearTimeout(timer);
      stop.removeEventListener('abort', interrupt);
    }
  }

  /** Lets a worker that is still well end what it kept between cases, and closes it. */
  async finish(): Promise<void> {
    await this.#pool?.run(undefined, { name: 'finish' }).catch(() => undefined);
    await this.close();
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
    this.#pool = undefined;
  }
}
