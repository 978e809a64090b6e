import { closeSync, openSync, readSync } from 'node:fs';
import { MEBIBYTE } from '../../core/read-file.js';

/** Hands over a file's bytes a mebibyte at a time, in one buffer that is used again. */
export function forEachChunk(file: string, visit: (chunk: Buffer) => void): void {
  const buffer = Buffer.alloc(MEBIBYTE);
  const descriptor = openSync(file, 'r');
  try {
    for (let count; (count = readSync(descriptor, buffer)) > 0;) visit(buffer.subarray(0, count));
  } finally {
    closeSync(descriptor);
  }
}
