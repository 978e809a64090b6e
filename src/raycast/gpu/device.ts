/// <reference types="@webgpu/types" />
// The one GPU of a process, reached through Dawn, which "rayrover setup --gpu" installs.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { errorMessage, Failure } from '../../core/errors.js';
import { homePath } from '../../core/paths.js';
import { findAddon } from '../addons.js';

/** WebGPU's flags for the use of a buffer. */
export const USAGE = { mapRead: 1, copyFrom: 4, copyTo: 8, uniform: 64, storage: 128 } as const;

const SETUP_FIX = 'Run "rayrover setup --gpu".';
const OTHER_BACKEND = 'choose the backend "auto".';
/** How long a GPU may take over a dispatch, beyond a second for each so many rays in software. */
const PATIENCE_SECONDS = 60;
const SOFTWARE_RAYS_A_SECOND = 2000;

export function gpuFolder(): string {
  return homePath('addons', 'gpu');
}

export function isGpuInstalled(): boolean {
  return existsSync(join(gpuFolder(), 'built'));
}

/** Set-up leaves this file if it finds a real GPU, so that `auto` need not load Dawn to ask. */
export function hardwareMark(): string {
  return join(gpuFolder(), 'hardware');
}

export function hasGpuHardware(): boolean {
  return existsSync(hardwareMark());
}

/** What is missing, short of an adapter, which takes a while to look for. */
export function gpuLack(): Failure | undefined {
  if (!isGpuInstalled()) return new Failure('WebGPU is not installed.', SETUP_FIX);
  const embree = findAddon('embree');
  if (!(embree instanceof Failure)) return undefined;
  return new Failure(`the embree addon builds its trees, but ${embree.problem}`, embree.fix);
}

export class Gpu {
  readonly device: GPUDevice;
  readonly name: string;
  /** Whether it is only emulated, on the processor. */
  readonly software: boolean;
  /** Bytes in the largest buffer that a shader can be given. */
  readonly mostBytes: number;
  /** Dawn's instance lives only as long as this is held. */
  readonly instance: GPU;
  #failure: Failure | undefined;
  #raysUnderWay = 0;
  readonly #waiting = new Set<(failure: Failure) => void>();

  constructor(instance: GPU, { info }: GPUAdapter, device: GPUDevice) {
    this.instance = instance;
    this.device = device;
    this.name = [info.device, info.description].filter(Boolean).join(', ');
    this.software = info.isFallbackAdapter || /llvmpipe|swiftshader|basic.render/i.test(this.name);
    this.mostBytes = Math.min(
      device.limits.maxBufferSize,
      device.limits.maxStorageBufferBindingSize,
    );
    void device.lost.then(({ message }) => this.fail(`was lost (${message.trim()})`));
    device.onuncapturederror = ({ error }) => this.fail(`failed (${error.message.split('\n')[0]})`);
  }

  get description(): string {
    return `${this.name}${this.software ? ', in software, so "auto" never takes it' : ''}`;
  }

  get failed(): boolean {
    return this.#failure !== undefined;
  }

  /** Gives the device up. Every cast on it fails from now on, for the first reason given. */
  fail(reason: string): Failure {
    const failure = (this.#failure ??= new Failure(
      `The GPU ${reason}.`,
      `Start again, or ${OTHER_BACKEND}`,
    ));
    for (const reject of this.#waiting) reject(failure);
    this.device.destroy();
    return failure;
  }

  /** Waits until the results of so many rays can be read from the buffer, but never for ever. */
  async map(buffer: GPUBuffer, bytes: number, rays: number): Promise<ArrayBuffer> {
    if (this.#failure) throw this.#failure;
    this.#raysUnderWay += rays;
    const seconds =
      PATIENCE_SECONDS + (this.software ? this.#raysUnderWay / SOFTWARE_RAYS_A_SECOND : 0);
    const timer = setTimeout(
      () => this.fail(`did not answer in ${Math.round(seconds)} s`),
      1000 * seconds,
    );
    let giveUp: (failure: Failure) => void = () => {};
    try {
      await new Promise((resolve, reject) => {
        this.#waiting.add((giveUp = reject));
        buffer.mapAsync(USAGE.mapRead, 0, bytes).then(resolve, () => this.fail('was lost'));
      });
      return buffer.getMappedRange(0, bytes);
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(giveUp);
      this.#raysUnderWay -= rays;
    }
  }
}

async function requestGpu(): Promise<Gpu> {
  const entry = pathToFileURL(join(gpuFolder(), 'node_modules/webgpu/index.js'));
  const dawn = (await import(entry.href).catch((error: unknown) => {
    throw new Failure(
      `WebGPU does not load (${errorMessage(error)}).`,
      `Delete ${gpuFolder()}. ${SETUP_FIX}`,
    );
  })) as { create(options: string[]): GPU };
  const instance = dawn.create([]);
  const adapter = await instance.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) {
    throw new Failure(
      'The gpu backend found no GPU.',
      `Install the card's driver and Vulkan's loader (on Debian or Ubuntu: "sudo apt install libvulkan1"), or ${OTHER_BACKEND}`,
    );
  }
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const device = await adapter
    .requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } })
    .catch((error: unknown) => {
      throw new Failure(
        `The GPU cannot be opened (${errorMessage(error)}).`,
        `Update its driver, or ${OTHER_BACKEND}`,
      );
    });
  return new Gpu(instance, adapter, device);
}

let opened: Promise<Gpu> | undefined;

/** Throws a Failure if there is none. One that has failed is opened afresh. */
export function openGpu(): Promise<Gpu> {
  opened = opened?.then((gpu) => (gpu.failed ? requestGpu() : gpu), requestGpu) ?? requestGpu();
  return opened;
}
