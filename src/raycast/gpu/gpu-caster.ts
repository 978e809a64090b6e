import type { RayPattern } from '../../model/ray-pattern.js';
import type { Scene } from '../../world/scene.js';
import { type BackendCaster, type BackendOptions, type CastExtras, NO_HIT } from '../caster.js';
import type { MovingSet } from '../moving-objects.js';
import { rayCount } from '../pattern.js';
import { type Gpu, openGpu, USAGE } from './device.js';
import { packBodies, packPattern, packScans, SCAN_WORDS } from './layout.js';
import { SHADER, WORKGROUP_SIZE } from './shader.js';
import { borrowSceneTree, createStorage, shapeTrees } from './trees.js';

/** A larger cast is split, so that one part is read back while the next is cast. */
const MOST_RESULT_BYTES = 2 ** 27;
const PARTS_AT_ONCE = 2;
/** WebGPU's limit on workgroups along one axis. */
const MOST_WORKGROUPS = 65_535;
const ORDER_WORDS = 8;
const NOTHING_MOVING: MovingSet = { meshes: [], placements: new Float64Array(), count: 0 };

const pipelines = new WeakMap<Gpu, Promise<GPUComputePipeline>>();

function compile(gpu: Gpu): Promise<GPUComputePipeline> {
  const { device } = gpu;
  const pipeline =
    pipelines.get(gpu) ??
    device
      .createComputePipelineAsync({
        layout: 'auto',
        compute: { module: device.createShaderModule({ code: SHADER }) },
      })
      .catch((error: Error) =>
        Promise.reject(gpu.fail(`cannot compile the shader (${error.message})`)),
      );
  pipelines.set(gpu, pipeline);
  return pipeline;
}

/** The buffers of one dispatch. They grow as needed, and serve a later one when it has been read. */
class Buffers {
  readonly #device: GPUDevice;
  readonly #held = new Map<string, GPUBuffer>();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  get(name: string, size: number, usage: number): GPUBuffer {
    let buffer = this.#held.get(name);
    if (buffer && buffer.size >= size) return buffer;
    buffer?.destroy();
    this.#held.set(name, (buffer = this.#device.createBuffer({ size, usage })));
    return buffer;
  }

  fill(name: string, words: Uint32Array<ArrayBuffer>, usage: number = USAGE.storage): GPUBuffer {
    const buffer = this.get(name, words.byteLength, usage | USAGE.copyTo);
    this.#device.queue.writeBuffer(buffer, 0, words.buffer, words.byteOffset, words.byteLength);
    return buffer;
  }

  destroy(): void {
    for (const buffer of this.#held.values()) buffer.destroy();
  }
}

/** All that a cast needs once its call has returned. */
interface Job {
  readonly shapes: GPUBuffer;
  readonly bodies: Uint32Array<ArrayBuffer>;
  readonly scans: Uint32Array<ArrayBuffer>;
  /** Ranges, normals, object ids and face ids. */
  readonly outputs: readonly (Float32Array | Uint32Array | undefined)[];
  /** The words that a ray takes in each of them. */
  readonly widths: readonly number[];
}

/** The `gpu` backend. Every cast returns a promise. */
export async function createGpuCaster(
  scene: Scene,
  pattern: RayPattern,
  { moving = NOTHING_MOVING, ignore = NO_HIT, cacheTree }: BackendOptions,
): Promise<BackendCaster> {
  const gpu = await openGpu();
  const { device } = gpu;
  const pipeline = await compile(gpu);
  const rays = rayCount(pattern);
  const packed = packPattern(pattern);
  const patternBuffer = createStorage(gpu, packed.byteLength, 'The pattern');
  device.queue.writeBuffer(patternBuffer, 0, packed);
  const fixed = await borrowSceneTree(gpu, scene, cacheTree);
  const spares: Buffers[] = [];
  const underWay = new Set<Promise<void>>();
  let stamps = 0;

  /** Casts the job's scans from `first` up to `end` in one dispatch. */
  async function dispatch(job: Job, first: number, end: number): Promise<void> {
    const count = (end - first) * rays;
    let words = 1;
    const starts = job.widths.map((width) => width && (words += width * count) - width * count);
    const order = new Uint32Array(ORDER_WORDS);
    order.set([++stamps, count, 0, ...starts.slice(1)]);
    new Float32Array(order.buffer)[2] = Math.min(pattern.rangeMax, 1e30);

    const buffers = spares.pop() ?? new Buffers(device);
    const results = buffers.get('results', 4 * words, USAGE.storage | USAGE.copyFrom);
    const readable = buffers.get('readable', 4 * words, USAGE.mapRead | USAGE.copyTo);
    const entries = [
      fixed.buffer,
      job.shapes,
      patternBuffer,
      buffers.fill('bodies', job.bodies),
      buffers.fill('scans', job.scans.subarray(SCAN_WORDS * first, SCAN_WORDS * end)),
      buffers.fill('order', order, USAGE.uniform),
      results,
    ].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(
      0,
      device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
    );
    const workgroups = Math.ceil(count / WORKGROUP_SIZE);
    const rows = Math.ceil(workgroups / MOST_WORKGROUPS);
    pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
    pass.end();
    encoder.copyBufferToBuffer(results, 0, readable, 0, 4 * words);
    device.queue.submit([encoder.finish()]);

    const memory = await gpu.map(readable, 4 * words, count);
    try {
      // A dispatch that was dropped leaves zeros, or an earlier cast's results.
      if (new Uint32Array(memory, 0, 1)[0] !== order[0]) throw gpu.fail('did not run a cast');
      for (const [i, output] of job.outputs.entries()) {
        const Kind = output instanceof Float32Array ? Float32Array : Uint32Array;
        output?.set(
          new Kind(memory, 4 * starts[i], job.widths[i] * count),
          job.widths[i] * first * rays,
        );
      }
    } finally {
      readable.unmap();
      spares.push(buffers);
    }
  }

  async function run(job: Job): Promise<void> {
    const scans = job.scans.length / SCAN_WORDS;
    const resultWords = rays * job.widths.reduce((sum, width) => sum + width);
    const room = Math.min(MOST_RESULT_BYTES, gpu.mostBytes) / 4 - 1;
    const most = Math.max(1, Math.floor(room / Math.max(resultWords, SCAN_WORDS)));
    let next = 0;
    const work = async (): Promise<void> => {
      while (next < scans) await dispatch(job, next, (next = Math.min(scans, next + most)));
    };
    await Promise.all(Array.from({ length: PARTS_AT_ONCE }, work));
  }

  return {
    cast(poses, ranges, extras: CastExtras = {}) {
      const shapes = shapeTrees(gpu, (moving.count > 0 ? moving : NOTHING_MOVING).meshes);
      const bodies = packBodies(fixed.stored[0], moving, shapes.stored);
      const outputs = [ranges, extras.normals, extras.objectIds, extras.faceIds];
      const cast = run({
        shapes: shapes.buffer,
        bodies: bodies.words,
        scans: packScans(poses, extras, ignore, bodies),
        outputs,
        widths: [1, 3, 1, 1].map((width, i) => (outputs[i] ? width : 0)),
      }).finally(() => underWay.delete(cast));
      underWay.add(cast);
      return cast;
    },
    async dispose() {
      await Promise.allSettled(underWay);
      for (const held of [...spares, patternBuffer]) held.destroy();
      fixed.release();
    },
  };
}
