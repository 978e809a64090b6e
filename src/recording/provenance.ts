// What a run depends on beside its arguments: its files, and the software and machine.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Failure } from '../core/errors.js';
import { VERSION } from '../core/paths.js';
import { FILE_READS } from '../core/read-file.js';
import { findAddon } from '../raycast/addons.js';

/** Undefined for what is no readable file. */
export function hashFile(file: string): string | undefined {
  try {
    if (!statSync(file).isFile()) return undefined;
    return createHash('sha256').update(readFileSync(file)).digest('hex');
  } catch {
    return undefined;
  }
}

export function describePlatform(backend: string): Record<string, string> {
  const usable = (): string[] =>
    (['planar', 'embree'] as const).filter((name) => !(findAddon(name) instanceof Failure));
  return {
    rayrover: VERSION,
    node: process.versions.node,
    processor: process.arch,
    backend: backend === 'auto' ? `the fastest of ${[...usable(), 'js'].join(', ')}` : backend,
  };
}

/** Gathers the user's files that this process reads, until it is closed. */
export class FilesRead {
  readonly files = new Set<string>();
  onNew: ((file: string) => void) | undefined;

  constructor() {
    FILE_READS.subscribe(this.add);
  }

  readonly add = (name: unknown): void => {
    const file = resolve(name as string);
    if (this.files.has(file)) return;
    this.files.add(file);
    this.onNew?.(file);
  };

  close(): void {
    FILE_READS.unsubscribe(this.add);
  }
}
