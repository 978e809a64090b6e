import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { packagePath } from '../../core/paths.js';

const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.png', 'image/png'],
]);

export interface PageFile {
  readonly type: string;
  readonly bytes: Buffer;
}

/** A request picks from the bundle's own list of files, and never becomes a path. */
export async function pageFile(asked: string): Promise<PageFile | undefined> {
  const folder = packagePath('dist', 'web');
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const entry = entries.find((one) => one.isFile() && `/${one.name}` === asked);
  const type = entry && TYPES.get(extname(entry.name));
  return entry && type ? { type, bytes: await readFile(join(folder, entry.name)) } : undefined;
}
