import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Failure } from '../core/errors.js';
import { packagePath } from '../core/paths.js';
import {
  addonFiles,
  type AddonName,
  type BuildRecord,
  findAddon,
  readBuildRecord,
} from '../raycast/addons.js';
import { rebuildUnless } from './build-folder.js';
import { BUILD_FILES, findToolchain } from './toolchain.js';

function digestSources(name: AddonName): string {
  const hash = createHash('sha256').update(`${process.platform} ${process.arch}`);
  if (name === 'embree') hash.update(process.env.RAYROVER_EMBREE ?? '');
  hash.update(readFileSync(packagePath(BUILD_FILES[name])));
  for (const part of ['common', name]) {
    const entries = readdirSync(packagePath('native', part), { withFileTypes: true });
    for (const file of entries.filter((entry) => entry.isFile())) {
      hash.update(readFileSync(packagePath('native', part, file.name)));
    }
  }
  return hash.digest('hex');
}

/** A working addon outlives its compiler; a failure stands only until the tools change. */
function stillHolds(name: AddonName, record: BuildRecord, retry: boolean): boolean {
  if (record.failure) return !retry && record.toolchain === JSON.stringify(findToolchain());
  return retry ? !(findAddon(name) instanceof Failure) : existsSync(addonFiles(name).binary);
}

/** Returns the failure, if the addon was tried just now and could not be built. */
async function ensureAddon(name: AddonName, retry: boolean): Promise<BuildRecord['failure']> {
  const sources = digestSources(name);
  const isDone = (): boolean => {
    const last = readBuildRecord(name);
    return last?.sources === sources && stillHolds(name, last, retry);
  };
  const files = addonFiles(name);
  let failure: BuildRecord['failure'];
  await rebuildUnless(isDone, files.folder, async () => {
    const { BUILDERS } = await import('./build-addon.js');
    const toolchain = findToolchain();
    try {
      await BUILDERS[name](toolchain);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failure = { problem: error.problem, fix: error.fix };
    }
    const record: BuildRecord = { sources, toolchain: JSON.stringify(toolchain), failure };
    writeFileSync(files.record, JSON.stringify(record));
  });
  return failure;
}

/**
 * Builds the native backends that are missing or outdated. One that cannot be built is no error:
 * the reason is recorded for the casters to pass on, and stands until a tool appears or `retry`.
 */
export async function ensureAddons({ retry = false }: { retry?: boolean } = {}): Promise<void> {
  try {
    const planar = await ensureAddon('planar', retry);
    const embree = await ensureAddon('embree', retry);
    // Without planar, the caster that is about to start says why, and once is enough.
    if (planar && !retry) return;
    for (const [name, failure] of Object.entries({ planar, embree })) {
      if (!failure) continue;
      process.stderr.write(
        `The ${name} backend is not available: ${failure.problem} ${failure.fix}\n`,
      );
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    process.stderr.write(`The native backends cannot be built. ${error.problem} ${error.fix}\n`);
  }
}
