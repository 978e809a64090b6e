// What a CREATE describes, in binary (micro-ROS since Galactic) or in XML (Foxy).
import { DOMParser, type Element, onErrorStopParsing } from '@xmldom/xmldom';
import { CdrReader, CdrWriter } from './cdr.js';

/** An object's id is its index × 16 + its kind's place here. */
const KINDS = [
  undefined,
  'participant',
  'topic',
  'publisher',
  'subscriber',
  'writer',
  'reader',
  'requester',
  'replier',
] as const;
const FORMATS = { reference: 1, xml: 2, binary: 3 };
const QOS_BITS = { reliable: 1, keepLast: 2, latched: 8 };
/** For an endpoint that gives no depth, or keeps all. */
const USUAL_DEPTH = 10;

export interface EndpointQos {
  readonly reliable: boolean;
  readonly latched: boolean;
  readonly depth: number;
}

/** As DDS names them: `rt/cmd_vel` and `geometry_msgs::msg::dds_::Twist_`. */
export interface DdsTopic {
  readonly name: string;
  readonly type: string;
}

export type Entity =
  | { readonly kind: 'participant'; readonly name: string; readonly domain: number }
  | ({ readonly kind: 'topic'; readonly parent: number } & DdsTopic)
  | { readonly kind: 'publisher' | 'subscriber' | 'requester' | 'replier'; readonly parent: number }
  | {
      readonly kind: 'writer' | 'reader';
      readonly parent: number;
      /** An object's id in binary; XML repeats the names. */
      readonly topic: number | DdsTopic;
      readonly qos: EndpointQos;
    }
  /** Names a profile in a file of the agent's, and says nothing else. */
  | { readonly kind: 'reference'; readonly profile: string };

export function objectId(kind: NonNullable<(typeof KINDS)[number]>, index: number): number {
  return index * 16 + KINDS.indexOf(kind);
}

/** Returns a function that gives the text at a path of tags, such as `topic name`. */
function readXml(text: string): (path: string) => string {
  const root = new DOMParser({ onError: onErrorStopParsing }).parseFromString(text, 'text/xml');
  return (path) =>
    path
      .split(' ')
      .reduce<Element | null | undefined>(
        (element, tag) => element?.getElementsByTagName(tag).item(0),
        root.documentElement,
      )
      ?.textContent?.trim() ?? '';
}

function readBinaryQos(body: CdrReader, kind: 'writer' | 'reader'): EndpointQos {
  if (!body.u8()) return { reliable: kind === 'writer', latched: false, depth: USUAL_DEPTH };
  const bits = body.u16();
  return {
    reliable: (bits & QOS_BITS.reliable) !== 0,
    latched: (bits & QOS_BITS.latched) !== 0,
    depth: (body.u8() && body.u16()) || USUAL_DEPTH,
  };
}

/** Reads a CREATE after its request. Throws for what is malformed. */
export function readEntity(payload: CdrReader, object: number): Entity {
  const kind = KINDS[payload.u8()];
  const format = payload.u8();
  if (!kind || kind !== KINDS[object & 15]) throw new RangeError('The kind is not that of the id.');
  const bytes = payload.bytes(payload.u32());
  const text = bytes.toString().split('\0', 1)[0];
  const domain = kind === 'participant' ? payload.u16() : 0;
  const parent = kind === 'participant' ? 0 : payload.octets(2);
  if (format === FORMATS.reference) return { kind: 'reference', profile: text };
  if (kind !== 'participant' && kind !== 'topic' && kind !== 'writer' && kind !== 'reader') {
    return { kind, parent };
  }
  if (format === FORMATS.binary) {
    const body = new CdrReader(bytes);
    if (kind === 'participant') {
      body.optionalString();
      return { kind, name: body.optionalString() ?? '', domain };
    }
    if (kind !== 'topic') {
      return { kind, parent, topic: body.octets(2), qos: readBinaryQos(body, kind) };
    }
    const [name, reference, type] = [body.string(), body.optionalString(), body.optionalString()];
    return { kind, parent, name, type: type ?? reference ?? '' };
  }
  if (format !== FORMATS.xml) throw new RangeError('The format is unknown.');
  const find = readXml(text || '<dds/>');
  if (kind === 'participant') return { kind, name: find('rtps name'), domain };
  const topic = { name: find('topic name'), type: find('topic dataType') };
  if (kind === 'topic') return { kind, parent, ...topic };
  const reliability = find('reliability kind');
  const qos = {
    reliable: reliability ? reliability === 'RELIABLE' : kind === 'writer',
    latched: find('durability kind') === 'TRANSIENT_LOCAL',
    depth: Math.max(0, parseInt(find('historyQos depth'))) || USUAL_DEPTH,
  };
  return { kind, parent, topic, qos };
}

/** Writes a CREATE after its request, in binary. */
export function writeEntity(payload: CdrWriter, entity: Entity): void {
  const body = new CdrWriter();
  if (entity.kind === 'reference') throw new TypeError('A reference has no binary form.');
  if (entity.kind === 'participant') body.u8(0, 1).string(entity.name);
  else if (entity.kind === 'topic') body.string(entity.name).u8(0, 1).string(entity.type);
  else if ('qos' in entity) {
    const { topic, qos } = entity;
    if (typeof topic !== 'number') throw new TypeError('In binary, a topic is given by its id.');
    const bits =
      QOS_BITS.keepLast |
      (qos.reliable ? QOS_BITS.reliable : 0) |
      (qos.latched ? QOS_BITS.latched : 0);
    // No deadline, lifespan, user data, ownership strength or time filter; no content filter.
    body.octets(2, topic).u8(1).u16(bits).u8(1).u16(qos.depth).u8(0, 0, 0, 0);
    if (entity.kind === 'reader') body.u8(0);
  } else body.u8(0, 0);
  payload.u8(KINDS.indexOf(entity.kind), FORMATS.binary).sequence(body.finish());
  if (entity.kind === 'participant') payload.u16(entity.domain);
  else payload.octets(2, entity.parent);
}
