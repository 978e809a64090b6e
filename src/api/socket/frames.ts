// Values on a socket: each is a 32-bit length, and then V8's serialisation, which unlike JSON
// keeps bigints, typed arrays and infinities.
import type { Socket } from 'node:net';
import { deserialize, serialize } from 'node:v8';
import { InputError } from '../../core/errors.js';
import { MEBIBYTE } from '../../core/read-file.js';

/** @limit Run control: The size of a message to a simulation without ROS. */
export const MAX_FRAME_BYTES = 32 * MEBIBYTE;
const HEADER_BYTES = 4;

export function sendFrame(socket: Socket, value: object): void {
  const body = serialize(value);
  if (body.length > MAX_FRAME_BYTES) {
    throw new InputError(
      `A message has ${(body.length / MEBIBYTE).toFixed(1)} MiB, and the limit without ROS is ${MAX_FRAME_BYTES / MEBIBYTE} MiB.`,
      'Name a file in place of its content, or run on ROS 2.',
    );
  }
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32BE(body.length);
  if (socket.writable) socket.write(Buffer.concat([header, body]));
}

/** A frame that is too long or damaged, or that `receive` throws at, ends the connection. */
export function readFrames<Frame>(socket: Socket, receive: (frame: Frame) => void): void {
  let length: number | undefined;
  const next = (): Buffer | undefined => {
    const wanted = length ?? HEADER_BYTES;
    const bytes = socket.destroyed ? null : (socket.read(wanted) as Buffer | null);
    return bytes?.length === wanted ? bytes : undefined;
  };
  socket.on('error', () => socket.destroy());
  socket.on('readable', () => {
    try {
      for (let bytes = next(); bytes; bytes = next()) {
        length = length === undefined ? bytes.readUInt32BE() : undefined;
        if (length === undefined) receive(deserialize(bytes) as Frame);
        else if (length === 0 || length > MAX_FRAME_BYTES) socket.destroy();
      }
    } catch {
      socket.destroy();
    }
  });
}
