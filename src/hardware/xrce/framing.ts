// XRCE over a serial line: 7E, source, destination, length (2 bytes), payload, CRC (2 bytes).
// Numbers are little-endian, and there is no closing flag.
const FLAG = 0x7e;
const ESCAPE = 0x7d;
const ESCAPE_MASK = 0x20;
const HEADER_BYTES = 4;
const CRC_BYTES = 2;
const MAX_PAYLOAD_BYTES = 0xffff;

const CRC_TABLE = Uint16Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xa001 : crc >>> 1;
  return crc;
});

/** CRC-16/ARC. */
export function crc16(bytes: Uint8Array): number {
  let crc = 0;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ bytes[i]) & 0xff];
  return crc;
}

/** The bytes that carry one message. Agent and micro-ROS boards both have address 0. */
export function frameMessage(payload: Uint8Array): Uint8Array {
  const { length } = payload;
  if (length === 0 || length > MAX_PAYLOAD_BYTES) {
    throw new RangeError(`A frame holds 1 to ${MAX_PAYLOAD_BYTES} bytes, not ${length}.`);
  }
  const crc = crc16(payload);
  const frame = [FLAG];
  for (const byte of [0, 0, length & 0xff, length >>> 8, ...payload, crc & 0xff, crc >>> 8]) {
    if (byte === FLAG || byte === ESCAPE) frame.push(ESCAPE, byte ^ ESCAPE_MASK);
    else frame.push(byte);
  }
  return Uint8Array.from(frame);
}

/** Finds messages in a byte stream, however it is cut. Every flag starts afresh, so noise costs no good frame. */
export class XrceFrameParser {
  /** Complete frames whose CRC was wrong. */
  crcErrors = 0;

  readonly #onMessage: (payload: Uint8Array) => void;
  /** What followed the last flag, unescaped. */
  readonly #frame = Buffer.alloc(HEADER_BYTES + MAX_PAYLOAD_BYTES + CRC_BYTES);
  #filled = 0;
  #inFrame = false;
  #escaped = false;

  /** @param onMessage Gets a copy of each payload whose CRC is right. */
  constructor(onMessage: (payload: Uint8Array) => void) {
    this.#onMessage = onMessage;
  }

  push(bytes: Uint8Array): void {
    for (let i = 0; i < bytes.length; i++) {
      const byte = bytes[i];
      if (byte === FLAG) {
        this.#inFrame = true;
        this.#escaped = false;
        this.#filled = 0;
      } else if (this.#inFrame) {
        const escaped = this.#escaped;
        this.#escaped = !escaped && byte === ESCAPE;
        if (!this.#escaped) this.#take(escaped ? byte ^ ESCAPE_MASK : byte);
      }
    }
  }

  #take(byte: number): void {
    const frame = this.#frame;
    frame[this.#filled++] = byte;
    if (this.#filled < HEADER_BYTES) return;
    const end = HEADER_BYTES + frame[2] + 256 * frame[3];
    if (this.#filled < end + CRC_BYTES) return;
    this.#inFrame = false;
    const payload = frame.subarray(HEADER_BYTES, end);
    if (crc16(payload) !== frame.readUInt16LE(end)) this.crcErrors++;
    // The CRC of zeros is zero, so a flag and a run of zeros would pass for an empty message.
    else if (payload.length > 0) this.#onMessage(new Uint8Array(payload));
  }
}
