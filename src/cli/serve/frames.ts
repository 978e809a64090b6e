// The link to the Python package. A frame is two 32-bit lengths, a MessagePack value, and raw
// numbers. Either part may be empty. python/src/rayrover/_process.py is the other end.
import { read, readSync } from 'node:fs';
import { inspect, promisify } from 'node:util';
import { Decoder, Encoder, ExtensionCodec } from '@msgpack/msgpack';
import type { z } from 'zod';
import {
  describeLocation,
  errorCode,
  errorMessage,
  Failure,
  InputError,
} from '../../core/errors.js';
import { expectation } from '../../core/validate.js';
import { writeAll } from '../../core/write-file.js';

export const HEADER_BYTES = 8;
const NO_BYTES = new Uint8Array();

/** By MessagePack extension type. */
const ARRAYS = [
  Float32Array,
  Float64Array,
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  BigInt64Array,
  BigUint64Array,
];

export function viewBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

const extensionCodec = new ExtensionCodec();
for (const [type, Kind] of ARRAYS.entries()) {
  extensionCodec.register({
    type,
    encode: (value) => (value instanceof Kind ? viewBytes(value) : null),
    decode: (bytes) => new Kind(new Uint8Array(bytes).buffer),
  });
}
const encoder = new Encoder({ extensionCodec, useBigInt64: true, ignoreUndefined: true });
const decoder = new Decoder({ extensionCodec });

/** Python has closed its end, or has died. */
export class Hangup extends Error {}

export function isHangup(error: unknown): boolean {
  return error instanceof Hangup || ['EPIPE', 'ECONNRESET'].includes(errorCode(error) ?? '');
}

export function describeError(error: unknown): object {
  if (!(error instanceof Failure))
    return { problem: errorMessage(error), fix: "Check the arguments' types.", input: false };
  const { problem, fix, location } = error;
  return {
    problem: location ? `${describeLocation(location)}: ${problem}` : problem,
    fix,
    input: error instanceof InputError,
  };
}

export class Link {
  constructor(readonly descriptor: number) {}

  send(value: object, numbers: ArrayBufferView = NO_BYTES): void {
    const body = encoder.encode(value);
    const header = Uint32Array.of(body.length, numbers.byteLength);
    this.write(Buffer.concat([viewBytes(header), body]));
    this.write(viewBytes(numbers));
  }

  /** For a frame with no numbers. The event loop runs meanwhile. */
  async receive(): Promise<unknown> {
    const [length] = new Uint32Array((await this.#take(HEADER_BYTES)).buffer);
    return decoder.decode(await this.#take(length));
  }

  write(bytes: Uint8Array): void {
    writeAll(this.descriptor, bytes);
  }

  /** It blocks the thread, which is several times quicker than waking through the event loop. */
  fill(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;) {
      const count = readSync(this.descriptor, bytes, done, bytes.length - done, null);
      if (count === 0) throw new Hangup();
      done += count;
    }
  }

  async #take(length: number): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length;) {
      const { bytesRead } = await promisify(read)(
        this.descriptor,
        bytes,
        done,
        length - done,
        null,
      );
      if (bytesRead === 0) throw new Hangup();
      done += bytesRead;
    }
    return bytes;
  }
}

export function parseOptions<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
): z.output<Schema> {
  const result = schema.safeParse(given, { error: expectation, reportInput: true });
  if (result.success) return result.data;
  const [{ path, message, input }] = result.error.issues;
  throw new InputError(`"${String(path[0])}" cannot be ${inspect(input)}.`, `Give ${message}.`);
}
