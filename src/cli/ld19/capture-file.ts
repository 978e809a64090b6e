import { appendFileSync, closeSync, existsSync, ftruncateSync, rmSync } from 'node:fs';
import { openOutput } from '../../core/write-file.js';

/**
 * A capture is written as it comes: it is good wherever it is cut off, so not even a crash loses
 * it. Until the first byte, nothing is left behind and nothing is replaced.
 */
export class CaptureFile {
  bytes = 0;
  readonly #file: string;
  readonly #descriptor: number;
  readonly #replaces: boolean;

  constructor(file: string, force: boolean) {
    this.#file = file;
    this.#replaces = existsSync(file);
    this.#descriptor = openOutput(file, { force });
  }

  write(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    if (this.bytes === 0) ftruncateSync(this.#descriptor);
    appendFileSync(this.#descriptor, bytes);
    this.bytes += bytes.length;
  }

  close(): void {
    closeSync(this.#descriptor);
    if (this.bytes === 0 && !this.#replaces) rmSync(this.#file, { force: true });
  }
}
