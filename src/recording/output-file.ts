import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, Failure, errorMessage } from '../core/errors.js';
import { checkOutput, openOutput, writeAll } from '../core/write-file.js';

/** Bytes by which the reserve grows. */
const RESERVE_STEP = 16_384;
const FULL: Partial<Record<string, string>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EFBIG: 'the file has reached its size limit',
};

const NEW_ONLY = { fix: 'A recording overwrites nothing. Remove it, or give a new name.' };

/** Throws an InputError if the file could not be made, and makes nothing. */
export function checkNewFile(file: string): void {
  checkOutput(file, NEW_ONLY);
}

interface AppendOptions {
  /** Bytes of the disk to hold back for the file's end. */
  readonly spare?: number;
  /** Follows the bytes, until the next ones take its place. Those must be no fewer. */
  readonly tail?: Uint8Array;
}

/** A new file that grows by whole pieces. Writing blocks, so a fast run cannot outrun its disk. */
export class OutputFile {
  readonly #descriptor: number;
  #size = 0;
  /** A nameless file beside this one, whose room is given back for this one's end. */
  #reserve: { readonly descriptor: number; size: number } | undefined;

  constructor(readonly file: string) {
    this.#descriptor = openOutput(file, NEW_ONLY);
  }

  get size(): number {
    return this.#size;
  }

  /** Adds all of the bytes, or none and throws a Failure. */
  append(bytes: Uint8Array, { spare = 0, tail }: AppendOptions = {}): void {
    try {
      if (spare > 0) this.#keep(spare);
      writeAll(this.#descriptor, tail ? Buffer.concat([bytes, tail]) : bytes, this.#size);
      this.#size += bytes.length;
    } catch (error) {
      this.cutTo(this.#size);
      const cause = FULL[errorCode(error) ?? ''] ?? `writing failed (${errorMessage(error)})`;
      throw new Failure(
        this.#size > 0
          ? `The recording has stopped, since ${cause}. What it holds can be read.`
          : `Nothing can be recorded, since ${cause}.`,
        'Make room, record to another disk, or record less.',
        { file: this.file },
      );
    }
  }

  cutTo(size: number): void {
    fs.ftruncateSync(this.#descriptor, (this.#size = size));
  }

  releaseReserve(): void {
    if (this.#reserve) fs.closeSync(this.#reserve.descriptor);
    this.#reserve = undefined;
  }

  close(): void {
    this.releaseReserve();
    fs.closeSync(this.#descriptor);
    if (this.#size === 0) fs.rmSync(this.file, { force: true });
  }

  #keep(bytes: number): void {
    if (!this.#reserve) {
      const name = join(dirname(this.file), `.rayrover-${randomUUID()}`);
      this.#reserve = { descriptor: fs.openSync(name, 'wx'), size: 0 };
      fs.unlinkSync(name);
    }
    for (const reserve = this.#reserve; reserve.size < bytes; reserve.size += RESERVE_STEP)
      writeAll(reserve.descriptor, Buffer.alloc(RESERVE_STEP), reserve.size);
  }
}
