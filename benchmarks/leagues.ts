import { createRequire } from 'node:module';
import { packetKernel, singleRayKernel } from '../src/raycast/baselines.js';
import type { Caster } from '../src/raycast/caster.js';
import type { RayPattern } from '../src/model/ray-pattern.js';
import type { Scene } from '../src/world/scene.js';

export interface Baseline {
  cast: Caster['cast'];
  dispose?(): void | Promise<void>;
}

/** One of our backends, and what it is measured against. */
export interface League {
  readonly backend: 'embree' | 'js';
  /** The key of its lead over the first baseline, in the report. */
  readonly ratio: string;
  /** The keys of the baselines in the report, and their names for people. */
  readonly baselines: Readonly<Record<string, string>>;
  /** Larger scenes are left out, since building for them takes minutes. */
  readonly mostTriangles: number;
  /** Scans in a course, and rounds of them. */
  effort(quick: boolean): { scans: number; rounds: number };
  /** Returns a function that builds this baseline for a scene. */
  load(baseline: string): Promise<(scene: Scene, pattern: RayPattern) => Baseline>;
}

function isInstalled(name: string): boolean {
  try {
    createRequire(import.meta.url).resolve(name);
    return true;
  } catch {
    return false;
  }
}

/** A clone has both. An installed rayrover finds them only if its user has added them. */
export const HAS_THREE = ['three', 'three-mesh-bvh'].every(isInstalled);

export const LEAGUES: readonly League[] = [
  {
    backend: 'embree',
    ratio: 'embree_vs_single_rays',
    baselines: { single_rays: 'single rays', packets: 'packets' },
    mostTriangles: Infinity,
    effort: (quick) => (quick ? { scans: 20, rounds: 3 } : { scans: 100, rounds: 6 }),
    load: (baseline) => Promise.resolve(baseline === 'packets' ? packetKernel : singleRayKernel),
  },
  {
    backend: 'js',
    ratio: 'js_vs_three_mesh_bvh',
    mostTriangles: 2e6,
    baselines: HAS_THREE ? { three_mesh_bvh: 'three-mesh-bvh' } : {},
    effort: (quick) => (quick ? { scans: 4, rounds: 2 } : { scans: 20, rounds: 3 }),
    load: async () => (await import('./three-kernel.js')).threeKernel,
  },
];
