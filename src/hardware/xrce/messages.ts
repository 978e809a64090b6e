// DDS-XRCE messages as micro-ROS sends them: a header, then submessages on multiples of 4 bytes.
import { CdrReader, CdrWriter } from './cdr.js';
import { type Entity, readEntity, writeEntity } from './entities.js';

/** The session byte outside a session. Below it, a key follows the header. */
export const NO_SESSION = 0x80;
/** The first stream of each kind. */
export const STREAMS = { control: 0, bestEffort: 1, reliable: 0x80 };
export const OBJECTS = { agent: 0xfffd, client: 0xfffe };
export const STATUS = {
  ok: 0,
  matched: 1,
  ddsError: 0x80,
  mismatch: 0x81,
  exists: 0x82,
  unknown: 0x84,
  invalid: 0x85,
  resources: 0x87,
};
export const UNLIMITED_SAMPLES = 0xffff;
export const SUBHEADER_BYTES = 4;
// A submessage's length has 16 bits, and its request takes 4 bytes.
/** @limit The built-in agent: Bytes in a message. A best-effort one must also fit the board's MTU. */
export const MAX_SAMPLE_BYTES = 0xffff - 4;

/** A submessage's id is its place here. */
const TYPES = [
  'create-client',
  'create',
  'get-info',
  'delete',
  'status-agent',
  'status',
  'info',
  'write',
  'read',
  'data',
  'acknack',
  'heartbeat',
  undefined,
  'fragment',
  'timestamp',
  'timestamp-reply',
] as const;
const FLAGS = { littleEndian: 1, reuse: 2, replace: 4, last: 2, sampleFormat: 0x0e };
/** "XRCE", version 1.0, and eProsima's vendor id, by which its client expects has-session in INFO. */
const IDENTITY = [0x58, 0x52, 0x43, 0x45, 1, 0, 1, 0x0f];
const AGENT_KIND = 0x0d;
const ACTIVITY_MASK = 2;

export interface Header {
  readonly session: number;
  readonly stream: number;
  readonly sequence: number;
  /** On the wire only in a session below 0x80. */
  readonly key?: number;
}

export interface Request {
  readonly request: number;
  readonly object: number;
}

export type Time = readonly [seconds: number, nanoseconds: number];

export type Submessage = Readonly<
  | { type: 'create-client'; key: number; session: number; mtu: number }
  /** `entity` is undefined if it is malformed, so that the request can still be answered. */
  | ({ type: 'create'; reuse: boolean; replace: boolean; entity: Entity | undefined } & Request)
  | ({ type: 'get-info' | 'delete' } & Request)
  | { type: 'status-agent'; status: number }
  | ({ type: 'status'; status: number } & Request)
  | ({ type: 'info'; hasSession: boolean } & Request)
  /** The sample is little-endian CDR, without its four-byte prefix. */
  | ({ type: 'write' | 'data'; sample: Uint8Array } & Request)
  /** 0 samples cancels. */
  | ({ type: 'read'; stream: number; samples: number } & Request)
  /** Bit i of `missing` stands for `next` + i. */
  | { type: 'acknack'; next: number; missing: number; stream: number }
  | { type: 'heartbeat'; first: number; last: number; stream: number }
  | { type: 'fragment'; bytes: Uint8Array; last: boolean }
  | { type: 'timestamp'; transmit: Time }
  | { type: 'timestamp-reply'; transmit: Time; receive: Time; originate: Time }
>;

export interface Message extends Header {
  readonly submessages: readonly Submessage[];
}

export function unixTime(milliseconds: number): Time {
  return [Math.floor(milliseconds / 1000), Math.floor((milliseconds % 1000) * 1e6)];
}

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function readSubmessage(id: number, flags: number, payload: CdrReader): Submessage | undefined {
  const type = TYPES[id];
  const request = (): Request => ({ request: payload.octets(2), object: payload.octets(2) });
  const time = (): Time => [payload.u32(), payload.u32()];
  switch (type) {
    case 'create-client': {
      if (payload.bytes(IDENTITY.length).toString('latin1', 0, 4) !== 'XRCE') return undefined;
      const [key, session] = [payload.octets(4), payload.u8()];
      // Each property is a name and a value.
      for (let left = payload.u8() && 2 * payload.u32(); left > 0; left--) payload.string();
      return { type, key, session, mtu: payload.u16() };
    }
    case 'create': {
      const ids = request();
      const [reuse, replace] = [(flags & FLAGS.reuse) !== 0, (flags & FLAGS.replace) !== 0];
      const entity = attempt(() => readEntity(payload, ids.object));
      return { type, ...ids, reuse, replace, entity };
    }
    case 'get-info':
    case 'delete':
      return { type, ...request() };
    case 'status-agent':
      return { type, status: payload.u8() };
    case 'status':
      return { type, ...request(), status: payload.u8() };
    case 'info':
      return { type, ...request(), hasSession: payload.bytes(2)[1] === 1 };
    case 'write':
    case 'data':
      if (flags & FLAGS.sampleFormat) return undefined;
      return { type, ...request(), sample: payload.bytes() };
    case 'read': {
      const [ids, stream] = [request(), payload.bytes(2)[0]];
      payload.optionalString();
      return { type, ...ids, stream, samples: payload.u8() ? payload.u16() : 1 };
    }
    case 'acknack':
      return { type, next: payload.u16(), missing: payload.octets(2), stream: payload.u8() };
    case 'heartbeat':
      return { type, first: payload.u16(), last: payload.u16(), stream: payload.u8() };
    case 'fragment':
      return { type, bytes: payload.bytes(), last: (flags & FLAGS.last) !== 0 };
    case 'timestamp':
      return { type, transmit: time() };
    case 'timestamp-reply':
      return { type, transmit: time(), receive: time(), originate: time() };
  }
}

/** Never throws: what is unknown or malformed is left out. Samples share `bytes`. */
export function decodeSubmessages(bytes: Uint8Array): Submessage[] {
  const found: Submessage[] = [];
  for (let at = 0; at + SUBHEADER_BYTES <= bytes.length;) {
    const [id, flags, low, high] = bytes.subarray(at, at + SUBHEADER_BYTES);
    const end = at + SUBHEADER_BYTES + low + 256 * high;
    if (end > bytes.length) break;
    const payload = new CdrReader(bytes.subarray(at + SUBHEADER_BYTES, end));
    const submessage =
      flags & FLAGS.littleEndian && attempt(() => readSubmessage(id, flags, payload));
    if (submessage) found.push(submessage);
    at = end + (-end & 3);
  }
  return found;
}

/** Undefined if the bytes are too few for a header. */
export function decodeMessage(bytes: Uint8Array): Message | undefined {
  return attempt(() => {
    const reader = new CdrReader(bytes);
    const [session, stream, sequence] = [reader.u8(), reader.u8(), reader.u16()];
    const key = session < NO_SESSION ? reader.octets(4) : undefined;
    return { session, stream, sequence, key, submessages: decodeSubmessages(reader.bytes()) };
  });
}

/** With its subheader. */
export function encodeSubmessage(submessage: Submessage): Buffer {
  const payload = new CdrWriter();
  const time = ([seconds, nanoseconds]: Time): CdrWriter => payload.u32(seconds).u32(nanoseconds);
  let flags = FLAGS.littleEndian;
  let tail: Uint8Array = new Uint8Array();
  if ('request' in submessage) payload.octets(2, submessage.request).octets(2, submessage.object);
  switch (submessage.type) {
    case 'create-client':
      payload
        .u8(...IDENTITY)
        .octets(4, submessage.key)
        .u8(submessage.session, 0)
        .u16(submessage.mtu);
      break;
    case 'create':
      flags |= (submessage.reuse ? FLAGS.reuse : 0) | (submessage.replace ? FLAGS.replace : 0);
      if (submessage.entity) writeEntity(payload, submessage.entity);
      break;
    case 'get-info':
      payload.u32(ACTIVITY_MASK);
      break;
    case 'status-agent':
      payload.u8(submessage.status, 0, ...IDENTITY, 0);
      break;
    case 'status':
      payload.u8(submessage.status, 0);
      break;
    case 'info':
      // The agent's identity, then its activity: available, with no other addresses.
      payload.u8(STATUS.ok, Number(submessage.hasSession), 1, AGENT_KIND, ...IDENTITY, 0);
      payload.u8(1, AGENT_KIND).u16(1).u32(0);
      break;
    case 'write':
    case 'data':
      tail = submessage.sample;
      break;
    case 'read':
      // No filter, and no limit on time, rate or pace.
      payload.u8(submessage.stream, 0, 0, 1).u16(submessage.samples).u16(0).u16(0).u16(0);
      break;
    case 'acknack':
      payload.u16(submessage.next).octets(2, submessage.missing).u8(submessage.stream);
      break;
    case 'heartbeat':
      payload.u16(submessage.first).u16(submessage.last).u8(submessage.stream);
      break;
    case 'fragment':
      if (submessage.last) flags |= FLAGS.last;
      tail = submessage.bytes;
      break;
    case 'timestamp':
      time(submessage.transmit);
      break;
    case 'timestamp-reply':
      [submessage.transmit, submessage.receive, submessage.originate].forEach(time);
  }
  const head = payload.finish();
  const subheader = Buffer.of(TYPES.indexOf(submessage.type), flags, 0, 0);
  subheader.writeUInt16LE(head.length + tail.length, 2);
  return Buffer.concat([subheader, head, tail]);
}

export function encodeHeader({ session, stream, sequence, key = 0 }: Header): Buffer {
  const header = new CdrWriter().u8(session, stream).u16(sequence);
  return (session < NO_SESSION ? header.octets(4, key) : header).finish();
}

/** A message on the control stream, which has no sequence. */
export function encodeControl(session: number, submessage: Submessage, key?: number): Buffer {
  const header = encodeHeader({ session, stream: STREAMS.control, sequence: 0, key });
  return Buffer.concat([header, encodeSubmessage(submessage)]);
}
