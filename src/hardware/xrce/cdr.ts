// The few CDR shapes of XRCE's own payloads. Numbers are little-endian and align to their size.

/** Throws a RangeError where the bytes run out. */
export class CdrReader {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  u8(): number {
    return this.#bytes.readUInt8(this.#take(1, 1));
  }

  u16(): number {
    return this.#bytes.readUInt16LE(this.#take(2, 2));
  }

  u32(): number {
    return this.#bytes.readUInt32LE(this.#take(4, 4));
  }

  /** Ids, keys and bitmaps are arrays of bytes: big-endian, and not aligned. */
  octets(count: number): number {
    return this.#bytes.readUIntBE(this.#take(count, 1), count);
  }

  bytes(count = this.#bytes.length - this.#at): Buffer {
    return this.#bytes.subarray(this.#take(count, 1), this.#at);
  }

  string(): string {
    return this.bytes(this.u32()).toString().split('\0', 1)[0];
  }

  optionalString(): string | undefined {
    return this.u8() ? this.string() : undefined;
  }

  #take(count: number, alignment: number): number {
    const start = this.#at + (-this.#at & (alignment - 1));
    if (start + count > this.#bytes.length) throw new RangeError('The payload is cut short.');
    this.#at = start + count;
    return start;
  }
}

export class CdrWriter {
  readonly #bytes: number[] = [];

  u8(...values: number[]): this {
    this.#bytes.push(...values);
    return this;
  }

  u16(value: number): this {
    return this.#align(2).u8(value, value >>> 8);
  }

  u32(value: number): this {
    return this.#align(4).u8(value, value >>> 8, value >>> 16, value >>> 24);
  }

  octets(count: number, value: number): this {
    for (let i = count - 1; i >= 0; i--) this.u8(value >>> (8 * i));
    return this;
  }

  sequence(bytes: Uint8Array): this {
    return this.u32(bytes.length).u8(...bytes);
  }

  string(text: string): this {
    return this.sequence(Buffer.from(`${text}\0`));
  }

  finish(): Buffer {
    return Buffer.from(this.#bytes);
  }

  #align(size: number): this {
    while (this.#bytes.length % size) this.#bytes.push(0);
    return this;
  }
}
