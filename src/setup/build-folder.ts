// The folders that set-up fills. Each is whole or has no stamp, however its builder ended.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { errorCode, Failure, errorMessage } from '../core/errors.js';
import { packagePath } from '../core/paths.js';

const STAMP = 'built';
const UNWRITABLE = ['EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'EDQUOT', 'ENOTDIR'];

/** Changes when any file beneath `folder` does. */
export function digestOfFolder(folder: string): string {
  const files = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash('sha256');
  for (const file of files.sort())
    hash.update(file.slice(folder.length)).update(fs.readFileSync(file));
  return hash.digest('hex');
}

/** Unlike `cpSync`, it makes a copy that can be changed and deleted, even of a read-only folder. */
export function copyFolder(from: string, to: string, leftOut: readonly string[] = []): void {
  fs.mkdirSync(to, { recursive: true });
  for (const name of fs.readdirSync(from).filter((one) => !leftOut.includes(one))) {
    const [source, target] = [join(from, name), join(to, name)];
    const stats = fs.statSync(source);
    if (stats.isDirectory()) copyFolder(source, target);
    else fs.writeFileSync(target, fs.readFileSync(source), { mode: stats.mode | 0o200 });
  }
}

export function isBuilt(folder: string, fingerprint: string): boolean {
  const stamp = join(folder, STAMP);
  return fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === fingerprint;
}

/** Empties `folder` and calls `build`, unless `isDone` once any other set-up has left it. */
export async function rebuildUnless(
  isDone: () => boolean,
  folder: string,
  build: () => Promise<void>,
): Promise<void> {
  if (isDone()) return;
  // It is plain JavaScript, since a fresh clone needs it before anything is compiled.
  const { whileLocked } = (await import(
    pathToFileURL(packagePath('bin/lock.js')).href
  )) as typeof import('../../bin/lock.js');
  try {
    await whileLocked(folder, async () => {
      if (isDone()) return;
      // The stamp goes first. The folder stays, because the lock is on it.
      for (const name of [STAMP, ...fs.readdirSync(folder)]) {
        fs.rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
      }
      await build();
    });
  } catch (error) {
    if (!UNWRITABLE.includes(errorCode(error) ?? '')) throw error;
    throw new Failure(
      `Set-up cannot write its files (${errorMessage(error)}).`,
      'Set RAYROVER_HOME to a folder that you can write to.',
    );
  }
}

/** Fills `folder` by calling `build`, unless it was already built for the same `fingerprint`. */
export function buildOnce(
  folder: string,
  fingerprint: string,
  build: () => Promise<void>,
): Promise<void> {
  return rebuildUnless(
    () => isBuilt(folder, fingerprint),
    folder,
    async () => {
      await build();
      fs.writeFileSync(join(folder, STAMP), fingerprint);
    },
  );
}
