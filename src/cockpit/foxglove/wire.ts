// The bytes of Foxglove's WebSocket protocol, as far as it is served.
import { z } from 'zod';

const MESSAGE_DATA = 1;
const TIME = 2;
const DATA_HEADER_BYTES = 13;
const CLIENT_HEADER_BYTES = 5;

const id = z.uint32();
const name = z.string().max(256);

const REQUEST = z.discriminatedUnion('op', [
  z.object({ op: z.literal('subscribe'), subscriptions: z.array(z.object({ id, channelId: id })) }),
  z.object({ op: z.literal('unsubscribe'), subscriptionIds: z.array(id) }),
  z.object({
    op: z.literal('advertise'),
    channels: z.array(z.object({ id, topic: name, encoding: name, schemaName: name })),
  }),
  z.object({ op: z.literal('unadvertise'), channelIds: z.array(id) }),
]);

export type ClientMessage =
  | z.infer<typeof REQUEST>
  | { readonly op: 'publish'; readonly channelId: number; readonly data: Uint8Array };

/** Undefined for what is malformed, or is not served. */
export function readClientMessage(bytes: Buffer, isBinary: boolean): ClientMessage | undefined {
  if (isBinary) {
    if (bytes.length < CLIENT_HEADER_BYTES || bytes[0] !== MESSAGE_DATA) return undefined;
    // A copy, since the CDR reader does not keep within a view of a larger buffer.
    const data = new Uint8Array(bytes.subarray(CLIENT_HEADER_BYTES));
    return { op: 'publish', channelId: bytes.readUInt32LE(1), data };
  }
  try {
    return REQUEST.parse(JSON.parse(bytes.toString()));
  } catch {
    return undefined;
  }
}

/** @param time Nanoseconds. */
export function dataFrame(subscription: number, time: bigint, data: Buffer): Buffer {
  const frame = Buffer.allocUnsafe(DATA_HEADER_BYTES + data.length);
  frame[0] = MESSAGE_DATA;
  frame.writeUInt32LE(subscription, 1);
  frame.writeBigUInt64LE(time, 5);
  frame.set(data, DATA_HEADER_BYTES);
  return frame;
}

export function timeFrame(time: bigint): Buffer {
  const frame = Buffer.alloc(9, TIME);
  frame.writeBigUInt64LE(time, 1);
  return frame;
}
