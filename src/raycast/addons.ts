import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Failure, errorMessage } from '../core/errors.js';
import { homePath } from '../core/paths.js';
import type { Mesh } from '../model/shapes.js';

/** Geometry in native memory. It lives until it and every kernel made from it are disposed of. */
export interface NativeScene {
  /**
   * Builds on another thread, or reads what was built into the `TreeCache` that the arguments give.
   * Otherwise the first kernel to use the scene builds it, inline.
   */
  build(folder?: string, mostBytes?: number): Promise<void>;
  dispose(): void;
}

/** A scene's hierarchy, laid out as in native/common/bvh.h. */
export interface NativeTree {
  readonly nodes: ArrayBuffer;
  readonly leaves: ArrayBuffer;
  /** For each lane of each leaf, an object id and a face id. */
  readonly labels: ArrayBuffer;
  /** Four doubles: the point that coordinates are measured from, and how far they reach. */
  readonly ball: ArrayBuffer;
}

/** A list of built scenes, which it keeps alive. */
export type NativeShapes = object;
type ShapesClass = new (scenes: readonly NativeScene[]) => NativeShapes;

export interface NativeKernel {
  /**
   * @param threads With 0 it returns nothing, once it has cast on up to `cores` cores.
   * @param shapes Given if there are moving objects. The next three are as in a `MovingSet`.
   * @param scans This and the next two are as in `CastExtras`. One `ignore` may serve all scans.
   */
  cast(
    poses: Float64Array,
    ranges: Float32Array,
    threads?: number,
    normals?: Float32Array,
    objectIds?: Uint32Array,
    faceIds?: Uint32Array,
    sweep?: boolean,
    shapes?: NativeShapes,
    placements?: Float64Array,
    count?: number,
    bodyGroups?: Uint32Array,
    scans?: number,
    ignore?: number | Uint32Array,
    groups?: Uint32Array,
    cores?: number,
  ): Promise<void> | undefined;
  dispose(): void;
}

/** @param baseline Builds only Embree's hierarchy, the best that it can however slowly. */
type SceneClass = new (
  walls: Float64Array,
  wallHeight: number,
  meshes: readonly Mesh[],
  baseline?: boolean,
) => NativeScene;

export interface Addons {
  planar: {
    /** What the kernels run on unless `portable` is set: `avx2` or `portable`. */
    readonly instructions: string;
    Scene: SceneClass;
    Shapes: ShapesClass;
    Kernel: new (
      scene: NativeScene,
      angleMin: number,
      angleIncrement: number,
      count: number,
      rangeMax: number,
      portable: boolean,
    ) => NativeKernel;
  };
  embree: {
    readonly version: string;
    /** The best that this processor has: `avx512`, `avx2`, `sse2` or `neon`. */
    readonly instructions: string;
    copyTree(scene: NativeScene): NativeTree;
    Scene: SceneClass;
    Shapes: ShapesClass;
    Kernel: new (
      scene: NativeScene,
      directions: Float64Array,
      origins: Float64Array,
      columns: number,
      rangeMax: number,
      method: number,
    ) => NativeKernel;
  };
}
export type AddonName = keyof Addons;

/** What set-up notes down each time that it tries to build an addon. */
export interface BuildRecord {
  readonly sources: string;
  readonly toolchain: string;
  readonly failure?: Pick<Failure, 'problem' | 'fix'>;
}

const require = createRequire(import.meta.url);
const SETUP_FIX = 'Run "rayrover setup".';

export function addonFiles(name: AddonName): { folder: string; binary: string; record: string } {
  return {
    folder: homePath('addons', name),
    binary: homePath('addons', name, `${name}.node`),
    record: homePath('addons', name, 'record.json'),
  };
}

export function readBuildRecord(name: AddonName): BuildRecord | undefined {
  try {
    return JSON.parse(readFileSync(addonFiles(name).record, 'utf8')) as BuildRecord;
  } catch {
    return undefined;
  }
}

/** The addon, or the reason why it is not available. Works in worker threads too. */
export function findAddon<Name extends AddonName>(name: Name): Addons[Name] | Failure {
  const { binary } = addonFiles(name);
  if (!existsSync(binary)) {
    const failure = readBuildRecord(name)?.failure;
    return new Failure(failure?.problem ?? 'it has not been built.', failure?.fix ?? SETUP_FIX);
  }
  try {
    return require(binary) as Addons[Name];
  } catch (error) {
    return new Failure(`it does not load (${errorMessage(error)}).`, SETUP_FIX);
  }
}

export function loadAddon<Name extends AddonName>(name: Name): Addons[Name] {
  const addon = findAddon(name);
  if (!(addon instanceof Failure)) return addon;
  throw new Failure(
    `The ${name} backend is not available: ${addon.problem}`,
    `${addon.fix} Or choose the backend "auto".`,
  );
}
