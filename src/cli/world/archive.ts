// Unpacks a downloaded model in memory, so that nothing is written until all of it is checked.
import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { Parser } from 'tar';
import { MEBIBYTE } from '../../core/read-file.js';

/** @limit Worlds and meshes: The size of a downloaded model, packed or unpacked. */
export const MAX_MODEL_BYTES = 512 * MEBIBYTE;
/** @limit Worlds and meshes: Files of a downloaded model. */
const MAX_FILES = 10_000;
/** Of a tar file at a time, so that one which inflates without end is stopped in good time. */
const CHUNK_BYTES = 16_384;

export type ModelFiles = Map<string, Uint8Array>;

function safePath(path: string): string {
  const normal = posix.normalize(path.replaceAll('\\', '/'));
  if (/^(\/|\.\.(\/|$)|[a-z]:)/i.test(normal))
    throw new Error(`the archive's path ${JSON.stringify(path)} leads out of the model's folder`);
  return normal;
}

/** Returns a function that counts each entry against the limits. */
function makeCounter(): (bytes: number) => void {
  let [files, total] = [0, 0];
  return (bytes) => {
    if (++files > MAX_FILES) throw new Error(`it has over ${MAX_FILES} files`);
    if ((total += bytes) > MAX_MODEL_BYTES)
      throw new Error(`it unpacks to over ${MAX_MODEL_BYTES / MEBIBYTE} MiB`);
  };
}

export function readZip(bytes: Uint8Array): ModelFiles {
  const count = makeCounter();
  // fflate never inflates a file beyond the size that it declares.
  const files = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      count(Math.max(size, originalSize));
      return !name.endsWith('/');
    },
  });
  return new Map(Object.entries(files).map(([path, content]) => [safePath(path), content]));
}

/** Links and devices are left out. */
export function readTar(bytes: Buffer): ModelFiles {
  const count = makeCounter();
  const files: ModelFiles = new Map();
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      count(entry.size);
      if (!entry.type.endsWith('File')) return void entry.resume();
      const path = safePath(entry.path);
      const chunks: Buffer[] = [];
      entry.on('end', () => files.set(path, Buffer.concat(chunks)));
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  parser.on('error', (error: Error) => {
    throw error;
  });
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
    parser.write(bytes.subarray(at, at + CHUNK_BYTES));
  parser.end();
  return files;
}
