import type { GreyImage } from '../../world/occupancy.js';
import { checkSize, FULL_SCALE, luma } from './pixels.js';

const [TAB, LINE_FEED, RETURN, SPACE, HASH, ZERO, NINE] = Buffer.from('\t\n\r #09');

/** Reads the numbers of a Netpbm file, in text or in binary. */
class Reader {
  /** The first two bytes name the format. */
  offset = 2;

  constructor(readonly bytes: Buffer) {}

  /** @param digits The most that it can have. */
  decimal(digits = Infinity): number {
    const { bytes } = this;
    for (let inComment = false; this.offset < bytes.length; this.offset++) {
      const byte = bytes[this.offset];
      if (byte === HASH) inComment = true;
      else if (byte === LINE_FEED || byte === RETURN) inComment = false;
      else if (!inComment && byte !== SPACE && (byte < TAB || byte > RETURN)) break;
    }
    const start = this.offset;
    if (start === bytes.length) throw new Error('it ends early');
    let value = 0;
    while (
      bytes[this.offset] >= ZERO &&
      bytes[this.offset] <= NINE &&
      this.offset - start < digits
    ) {
      value = 10 * value + bytes[this.offset++] - ZERO;
    }
    if (this.offset === start) throw new Error(`a number should start at byte ${start}`);
    return value;
  }

  /** Checks that so many bytes are left. */
  expect(length: number): void {
    const missing = this.offset + length - this.bytes.length;
    if (missing > 0) throw new Error(`it ends early, ${missing} bytes short`);
  }

  /** Steps over the one blank that ends the header, and checks that the pixels are all there. */
  startBinary(length: number): void {
    const { bytes } = this;
    const left = bytes.length - ++this.offset;
    this.expect(length);
    // A header written in Windows' text mode ends in two bytes.
    const endsInCrLf = bytes[this.offset - 1] === RETURN && bytes[this.offset] === LINE_FEED;
    if (endsInCrLf && left > length) this.offset++;
  }

  binary(size: number): number {
    const first = this.bytes[this.offset++];
    return size === 1 ? first : (first << 8) | this.bytes[this.offset++];
  }
}

/** A PBM has a bit for each pixel, and 1 is black. */
function decodeBits(reader: Reader, isText: boolean): GreyImage {
  const [width, height] = [reader.decimal(), reader.decimal()];
  checkSize(width, height);
  const rowBytes = Math.ceil(width / 8);
  if (isText) reader.expect(width * height);
  else reader.startBinary(rowBytes * height);
  const bitAt = (column: number, row: number): number =>
    (reader.bytes[reader.offset + row * rowBytes + (column >> 3)] >> (7 - (column & 7))) & 1;
  const grey = new Uint8Array(width * height).map((_, pixel) => {
    const bit = isText ? reader.decimal(1) : bitAt(pixel % width, Math.floor(pixel / width));
    if (bit > 1) throw new Error(`a pixel is ${bit}, not 0 or 1`);
    return bit ? 0 : 0xff;
  });
  return { width, height, grey };
}

/** Decodes PGM (P2, P5), and PBM (P1, P4) and PPM (P3, P6), which editors also save as `.pgm`. */
export function decode(bytes: Buffer): GreyImage {
  const magic = bytes.toString('latin1', 0, 2);
  const isText = ['P1', 'P2', 'P3'].includes(magic);
  const isColour = magic === 'P3' || magic === 'P6';
  const reader = new Reader(bytes);
  if (magic === 'P1' || magic === 'P4') return decodeBits(reader, isText);
  const [width, height, maximum] = [reader.decimal(), reader.decimal(), reader.decimal()];
  checkSize(width, height);
  if (maximum < 1 || maximum > FULL_SCALE) {
    throw new Error(`its maximum grey is ${maximum}, not 1 to ${FULL_SCALE}`);
  }
  const size = maximum > 0xff ? 2 : 1;
  const pixels = width * height;
  if (isText) reader.expect(pixels);
  else reader.startBinary(pixels * size * (isColour ? 3 : 1));
  if (magic === 'P5' && maximum === 0xff) {
    return { width, height, grey: bytes.subarray(reader.offset, reader.offset + pixels) };
  }

  const nextSample = (): number => {
    const sample = isText ? reader.decimal() : reader.binary(size);
    if (sample > maximum) throw new Error(`a pixel is ${sample}, above the maximum of ${maximum}`);
    return Math.round((sample * FULL_SCALE) / maximum);
  };
  const grey = new Uint8Array(pixels);
  for (let pixel = 0; pixel < pixels; pixel++) {
    const first = nextSample();
    grey[pixel] = isColour ? luma(first, nextSample(), nextSample()) : luma(first, first, first);
  }
  return { width, height, grey };
}
