// The folder in which the addons keep large scenes' hierarchies between runs.
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/errors.js';
import { homePath } from '../core/paths.js';
import type { Scene } from '../world/scene.js';

const DEFAULT_MEGABYTES = 2000;
/** A smaller scene is built in about a tenth of a second. */
const LEAST_TRIANGLES = 200_000;

export interface TreeCache {
  readonly folder: string;
  readonly mostBytes: number;
}

function readLimit(): number {
  const text = process.env.RAYROVER_TREE_CACHE_MB || String(DEFAULT_MEGABYTES);
  if (/^\d+$/.test(text)) return Number(text) * 1e6;
  throw new InputError(
    `RAYROVER_TREE_CACHE_MB is "${text}".`,
    'Give a whole number of megabytes, or 0 for no cache.',
  );
}

/** Undefined if the scene is too small to gain from a cache, or none can be kept. */
export function openTreeCache({ objects = [] }: Scene): TreeCache | undefined {
  const corners = objects.reduce((sum, { triangles }) => sum + triangles.length, 0);
  if (corners < 3 * LEAST_TRIANGLES) return undefined;
  const cache = { folder: homePath('trees'), mostBytes: readLimit() };
  if (cache.mostBytes === 0) return undefined;
  try {
    mkdirSync(cache.folder, { recursive: true });
    return cache;
  } catch {
    return undefined;
  }
}

/** Deletes the files that have gone unused for longest, until the rest are within the limit. */
export function trimTreeCache({ folder, mostBytes }: TreeCache): void {
  try {
    const files = readdirSync(folder)
      .filter((name) => name.endsWith('.tree'))
      .map((name) => ({ path: join(folder, name), ...statSync(join(folder, name)) }))
      .sort((a, b) => b.mtimeMs - a.mtimeMs);
    let bytes = 0;
    for (const { path, size } of files) if ((bytes += size) > mostBytes) rmSync(path);
  } catch {
    // The folder is read-only, or another process is trimming it too.
  }
}
