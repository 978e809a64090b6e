import { existsSync, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { resolveUserPath } from '../core/paths.js';

/** What builds each addon, at the package's root. */
export const BUILD_FILES = { planar: 'binding.gyp', embree: 'CMakeLists.txt' } as const;

const EMBREE_PREFIXES = ['/usr/local', '/usr', '/opt/homebrew'];

export interface EmbreeInstall {
  /** The folder above `include` and `lib`. */
  readonly prefix: string;
  readonly major: number;
}

/** What the addons are built with. A tool that is missing is undefined. */
export interface Toolchain {
  readonly compiler?: string;
  readonly make?: string;
  readonly python?: string;
  readonly cmake?: string;
  readonly apt?: string;
  readonly embree?: EmbreeInstall;
}

function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => folders.map((folder) => resolve(folder, name)))
    .find((file) => existsSync(file) && statSync(file).isFile());
}

export function findEmbree(prefixes: readonly string[]): EmbreeInstall | undefined {
  return prefixes
    .flatMap((prefix) => [4, 3].map((major) => ({ prefix, major })))
    .find(({ prefix, major }) => existsSync(join(prefix, `include/embree${major}/rtcore.h`)));
}

/** Looks only at files and starts no program, so it is quick enough for every start. */
export function findToolchain(): Toolchain {
  const { CXX, RAYROVER_EMBREE } = process.env;
  return {
    // CXX may carry a launcher or options, as in "ccache g++".
    compiler: CXX ? findProgram(CXX.trim().split(/\s+/)[0]) : findProgram('g++', 'c++'),
    make: findProgram('make'),
    python: findProgram('python3', 'python'),
    cmake: findProgram('cmake'),
    apt: findProgram('apt-get'),
    embree: findEmbree(RAYROVER_EMBREE ? [resolveUserPath(RAYROVER_EMBREE)] : EMBREE_PREFIXES),
  };
}
