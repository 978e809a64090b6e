import type { Piscina } from 'piscina';
import { packagePath } from '../../core/paths.js';
import { scanCount } from '../caster.js';
import type { CastJob } from './cast-worker.js';
import { type Cast, type KernelSetup, unitCount } from './scan-kernel.js';
import { sharedArray } from './shared.js';

type Job = CastJob | Int32Array;
type Output = Float32Array | Uint32Array;

interface Workers {
  readonly piscina: Promise<Piscina<Job, void>>;
  users: number;
}

/** By their number. Workers keep nothing between jobs, so all casters can share them. */
const running = new Map<number, Workers>();

async function startWorkers(threads: number): Promise<Piscina<Job, void>> {
  const { Piscina } = await import('piscina');
  const piscina = new Piscina<Job, void>({
    filename: packagePath('dist/src/raycast/js/cast-worker.js'),
    minThreads: threads,
    maxThreads: threads,
    // Some of the main thread's flags, such as --input-type, stop a worker from starting.
    execArgv: [],
    // Nothing reads the timings, and they cost a histogram each.
    recordTiming: false,
  });
  // Ending a worker that is still loading its modules aborts the whole process on Node 20.
  const missing = sharedArray(Int32Array, 1).fill(threads);
  try {
    await Promise.all(
      Array.from({ length: threads }, () => piscina.run(missing, { name: 'rollCall' })),
    );
  } catch (error) {
    await piscina.destroy();
    throw error;
  }
  return piscina;
}

/** Shares out a caster's casts among worker threads, which write into shared memory. */
export class WorkerPool {
  readonly #setup: KernelSetup;
  readonly #threads: number;
  readonly #workers: Workers;
  readonly #underWay = new Set<Promise<void>>();
  /** Shared memory left by earlier casts, for callers whose own buffers are not shared. */
  readonly #spares: ArrayBufferLike[] = [];

  constructor(setup: KernelSetup, threads: number) {
    this.#setup = setup;
    this.#threads = threads;
    this.#workers = running.get(threads) ?? { piscina: startWorkers(threads), users: 0 };
    this.#workers.users++;
    running.set(threads, this.#workers);
  }

  /** Resolves once every worker answers, so that the first scan does not wait for them to start. */
  async ready(): Promise<void> {
    await this.#workers.piscina;
  }

  cast(cast: Cast): Promise<void> {
    const done = this.#cast(cast).finally(() => this.#underWay.delete(done));
    this.#underWay.add(done);
    return done;
  }

  async dispose(): Promise<void> {
    await Promise.allSettled(this.#underWay);
    if (--this.#workers.users > 0) return;
    running.delete(this.#threads);
    await (await this.#workers.piscina).destroy();
  }

  async #cast(given: Cast): Promise<void> {
    const { bodies, poses, ranges, extras } = given;
    const rays = scanCount(poses, extras) * this.#setup.tiles.rays.length;
    const standIns: [Output, Output][] = [];
    const shared = <Kind extends Output>(output: Kind, length: number): Kind => {
      if (output.buffer instanceof SharedArrayBuffer) return output;
      const Same = output instanceof Float32Array ? Float32Array : Uint32Array;
      const standIn = new Same(this.#take(4 * length) as ArrayBuffer, 0, length);
      standIns.push([output, standIn]);
      return standIn as Kind;
    };
    const cast: Cast = {
      bodies: bodies.map((body) => ({ ...body, pose: body.pose.slice() })),
      poses: poses.slice(),
      ranges: shared(ranges, rays),
      extras: {
        normals: extras.normals && shared(extras.normals, 3 * rays),
        objectIds: extras.objectIds && shared(extras.objectIds, rays),
        faceIds: extras.faceIds && shared(extras.faceIds, rays),
        sweep: extras.sweep,
        scans: extras.scans,
        ignore: extras.ignore?.slice(),
        groups: extras.groups?.slice(),
      },
    };
    const job = { setup: this.#setup, cast, next: sharedArray(Int32Array, 1) };
    const length = Math.max(1, Math.min(this.#threads, unitCount(this.#setup, cast)));
    const piscina = await this.#workers.piscina;
    await Promise.all(Array.from({ length }, () => piscina.run(job)));
    for (const [output, standIn] of standIns) {
      output.set(standIn);
      this.#spares.push(standIn.buffer);
    }
  }

  /** Spares come back in the order in which they were taken, so a repeated cast finds its own. */
  #take(bytes: number): ArrayBufferLike {
    const spare = this.#spares.shift();
    return spare && spare.byteLength >= bytes ? spare : new SharedArrayBuffer(bytes);
  }
}
