import { existsSync, readdirSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { resolveUserPath } from '../../core/paths.js';

/** From the root, a home folder, a drive or a URL's scheme. */
const ROOTED = /^([/\\~]|\w+:)/;

/** A name as Windows and macOS compare it. */
const folded = (name: string): string => name.normalize().toLowerCase();

function namesakeIn(folder: string, name: string): string | undefined {
  if (existsSync(join(folder, name))) return join(folder, name);
  try {
    const alike = readdirSync(folder).filter((other) => folded(other) === folded(name));
    return alike.length === 1 ? join(folder, alike[0]) : undefined;
  } catch {
    return undefined;
  }
}

/** What a map's `image` means, if it was written on another machine and is no file on this one. */
export function standInFor(image: string, folder: string): string | undefined {
  if (existsSync(resolveUserPath(image, folder))) return undefined;
  const { dir, base } = win32.parse(image);
  if (base === '') return undefined;
  return namesakeIn(ROOTED.test(image) ? folder : join(folder, dir.replaceAll('\\', '/')), base);
}
