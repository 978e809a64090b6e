// Reading binary and very large files.
import { closeSync, openSync, readSync } from 'node:fs';
import { MEBIBYTE } from '../../core/read-file.js';

export interface Scalar {
  readonly bytes: number;
  readonly read: (view: DataView, offset: number, littleEndian: boolean) => number;
}

/** The kinds of number in binary files. */
export const SCALARS = {
  int8: { bytes: 1, read: (view, at) => view.getInt8(at) },
  uint8: { bytes: 1, read: (view, at) => view.getUint8(at) },
  int16: { bytes: 2, read: (view, at, little) => view.getInt16(at, little) },
  uint16: { bytes: 2, read: (view, at, little) => view.getUint16(at, little) },
  int32: { bytes: 4, read: (view, at, little) => view.getInt32(at, little) },
  uint32: { bytes: 4, read: (view, at, little) => view.getUint32(at, little) },
  float32: { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) },
  float64: { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) },
} satisfies Record<string, Scalar>;

export function dataView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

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
