// Foxglove's writer cuts text that is not ASCII short, and walks the definition anew for every
// message. This one is put together once for a type, and reuses its buffer.
import type { MessageDefinition, MessageDefinitionField } from '@foxglove/message-definition';

/** Little-endian CDR. Alignment counts from the end of these bytes. */
const HEADER = [0, 1, 0, 0];

class Output {
  bytes = Buffer.alloc(1024);
  view = new DataView(this.bytes.buffer);
  length = 0;

  /** Makes room for `size` aligned bytes, and returns where they start. */
  claim(size: number, alignment: number): number {
    const start = this.length + ((HEADER.length - this.length) & (alignment - 1));
    if (start + size > this.bytes.length) {
      const larger = Buffer.alloc(2 * (start + size));
      this.bytes.copy(larger);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    while (this.length < start) this.bytes[this.length++] = 0;
    this.length += size;
    return start;
  }
}

type Write = (out: Output, value: unknown) => void;

interface Primitive {
  readonly array: { readonly BYTES_PER_ELEMENT: number; new (): ArrayBufferView };
  readonly set: (view: DataView, at: number, value: never) => void;
}

const BYTE: Primitive = { array: Uint8Array, set: (view, at, value) => view.setUint8(at, value) };
const PRIMITIVES: Partial<Record<string, Primitive>> = {
  bool: BYTE,
  uint8: BYTE,
  int8: { array: Int8Array, set: (view, at, value) => view.setInt8(at, value) },
  int16: { array: Int16Array, set: (view, at, value) => view.setInt16(at, value, true) },
  uint16: { array: Uint16Array, set: (view, at, value) => view.setUint16(at, value, true) },
  int32: { array: Int32Array, set: (view, at, value) => view.setInt32(at, value, true) },
  uint32: { array: Uint32Array, set: (view, at, value) => view.setUint32(at, value, true) },
  int64: { array: BigInt64Array, set: (view, at, n) => view.setBigInt64(at, BigInt(n), true) },
  uint64: { array: BigUint64Array, set: (view, at, n) => view.setBigUint64(at, BigInt(n), true) },
  float32: { array: Float32Array, set: (view, at, value) => view.setFloat32(at, value, true) },
  float64: { array: Float64Array, set: (view, at, value) => view.setFloat64(at, value, true) },
};

/** The parser gives builtin_interfaces' Time and Duration names of their own. */
const TIME_FIELDS: MessageDefinitionField[] = [
  { name: 'sec', type: 'int32' },
  { name: 'nanosec', type: 'uint32' },
];
/** DDS has no empty structure, so ROS gives such a message one byte. */
const PLACEHOLDER_FIELDS: MessageDefinitionField[] = [{ name: '', type: 'uint8' }];

function writeCount(out: Output, count: number): void {
  const at = out.claim(4, 4);
  out.view.setUint32(at, count, true);
}

function writeText(out: Output, value: unknown = ''): void {
  const size = Buffer.byteLength(value as string);
  writeCount(out, size + 1);
  const at = out.claim(size + 1, 1);
  out.bytes.write(value as string, at);
  out.bytes[at + size] = 0;
}

function itemWriter(type: string, definitions: ReadonlyMap<string, MessageDefinition>): Write {
  if (type === 'string') return writeText;
  const primitive = PRIMITIVES[type];
  if (primitive) {
    const { set, array } = primitive;
    return (out, value = 0) => {
      const at = out.claim(array.BYTES_PER_ELEMENT, array.BYTES_PER_ELEMENT);
      set(out.view, at, value as never);
    };
  }
  const declared = /^(time|duration)$/.test(type)
    ? TIME_FIELDS
    : definitions.get(type)?.definitions;
  if (!declared) throw new TypeError(`Cannot write a field of type ${type}`);
  const variable = declared.filter(({ isConstant }) => !isConstant);
  const fields = (variable.length > 0 ? variable : PLACEHOLDER_FIELDS).map((field) => ({
    name: field.name,
    fallback: field.defaultValue,
    write: field.isArray ? arrayWriter(field, definitions) : itemWriter(field.type, definitions),
  }));
  return (out, value) => {
    for (const { name, fallback, write } of fields) {
      write(out, (value as Record<string, unknown> | undefined)?.[name] ?? fallback);
    }
  };
}

function arrayWriter(
  { name, type, arrayLength }: MessageDefinitionField,
  definitions: ReadonlyMap<string, MessageDefinition>,
): Write {
  const writeItem = itemWriter(type, definitions);
  const packed = PRIMITIVES[type]?.array;
  const blank = new Array<undefined>(arrayLength ?? 0);
  return (out, value = blank) => {
    const items = value as ArrayLike<unknown>;
    if (arrayLength === undefined) writeCount(out, items.length);
    else if (items.length !== arrayLength) {
      throw new RangeError(`${name} must have ${arrayLength} items, not ${items.length}`);
    }
    if (packed && items.length > 0 && items instanceof packed) {
      const at = out.claim(items.byteLength, packed.BYTES_PER_ELEMENT);
      out.bytes.set(new Uint8Array(items.buffer, items.byteOffset, items.byteLength), at);
    } else {
      for (let i = 0; i < items.length; i++) writeItem(out, items[i]);
    }
  };
}

/** Returns an encoder whose bytes are good until its next call. A missing field takes its default. */
export function cdrEncoder(
  type: string,
  definitions: ReadonlyMap<string, MessageDefinition>,
): (message: unknown) => Buffer {
  const write = itemWriter(type, definitions);
  const out = new Output();
  out.bytes.set(HEADER);
  return (message) => {
    out.length = HEADER.length;
    write(out, message);
    return out.bytes.subarray(0, out.length);
  };
}
