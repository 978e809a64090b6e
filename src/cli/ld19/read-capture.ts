import { InputError } from '../../core/errors.js';
import { decodeText, MEBIBYTE, readUserFile } from '../../core/read-file.js';
import { FrameParser } from '../../hardware/ld19/parser.js';
import { hexSample } from '../../hardware/links/problems.js';

/** @limit Other files: The size of a lidar capture, which is half an hour of an LD19. */
export const MAX_CAPTURE_BYTES = 32 * MEBIBYTE;
const HEX_WORD = /^(?:0x)?([\da-f]+)$/i;

function countFrames(bytes: Uint8Array): number {
  const parser = new FrameParser(() => undefined);
  parser.push(bytes);
  return parser.frames;
}

function noFrames(bytes: Uint8Array, file: string): InputError {
  return new InputError(
    `Its ${bytes.length} bytes hold no LD19 frame, which is 47 bytes from 54 2C to a CRC. ` +
      `They begin ${hexSample(bytes)}.`,
    'Check the make of the lidar, and record at its baud rate: 230400, or 921600 for an STL-27L.',
    { file },
  );
}

/** Every frame has some, in its speed, angles or ranges. UTF-16 text has zeros. */
function isControlByte(byte: number): boolean {
  return (byte > 0 && byte < 0x09) || (byte > 0x0d && byte < 0x20);
}

/** Bytes as hex digits, parted by spaces, commas or nothing. `#` starts a comment. */
function parseHex(text: string, file: string): Uint8Array {
  const bytes = Buffer.alloc(Math.ceil(text.length / 2));
  let [length, line] = [0, 1];
  for (const [word] of text.matchAll(/\n|#.*|[^\s,#]+/g)) {
    if (word === '\n') line++;
    if (word === '\n' || word[0] === '#') continue;
    const digits = HEX_WORD.exec(word)?.[1].padStart(2, '0');
    if (!digits || digits.length % 2 !== 0) {
      throw new InputError(
        `Expected bytes in hex, such as "54 2C", but found ${JSON.stringify(word.slice(0, 40))}.`,
        'Give the raw bytes, or hex with no addresses or other text. "xxd -r" undoes a dump by xxd.',
        { file, line },
      );
    }
    length += bytes.write(digits, length, 'hex');
  }
  return bytes.subarray(0, length);
}

/** Reads raw bytes or plain hex. Throws an InputError unless they hold a frame. */
export function readCapture(file: string): Uint8Array {
  const content = readUserFile(file, { kind: 'capture', maxBytes: MAX_CAPTURE_BYTES });
  if (content.length === 0) {
    throw new InputError('The capture is empty.', 'Make one with "rayrover ld19 record".', {
      file,
    });
  }
  const isRaw = content.some(isControlByte) || content.every((byte) => byte === 0);
  const bytes = isRaw ? content : parseHex(decodeText(content), file);
  if (countFrames(bytes) === 0) throw noFrames(bytes, file);
  return bytes;
}
