import { parse } from '@foxglove/rosmsg';
import { MessageReader } from '@foxglove/rosmsg2-serialization';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cdrEncoder } from '../../../src/ros/dds/cdr-writer.js';

function findCodec(text) {
  const definitions = parse(text, { ros2: true });
  const byName = new Map(definitions.map((definition) => [definition.name ?? 'root', definition]));
  return { encode: cdrEncoder('root', byName), reader: new MessageReader(definitions) };
}

it('pads from the end of the header, and counts text in bytes', () => {
  const { encode } = findCodec('uint8 a\nfloat64 b\nstring c');
  expect(encode({ a: 7, b: 1, c: 'é' }).toString('hex')).toBe(
    ['00010000', '0700000000000000', '000000000000f03f', '03000000c3a900'].join(''),
  );
});

it('gives a missing field its default, and refuses a fixed array of the wrong length', () => {
  const { encode, reader } = findCodec('float64 w 1\nint32[2] pair\nstring[] names');
  expect(reader.readMessage(encode({}))).toEqual({ w: 1, pair: new Int32Array(2), names: [] });
  expect(() => encode({ pair: [1] })).toThrow(/pair must have 2 items/);
});

it('writes what an independent reader reads back, while its buffer grows and is reused', () => {
  const { encode, reader } = findCodec(
    [
      'bool flag',
      'string text',
      'float64[] packed',
      'int16 small',
      'test/Item[] items',
      'int64 big',
    ]
      .concat('='.repeat(80), 'MSG: test/Item', 'builtin_interfaces/Time stamp', 'uint8[] bytes')
      .join('\n'),
  );
  const item = fc.record({
    stamp: fc.record({ sec: fc.integer(), nanosec: fc.nat(999_999_999) }),
    bytes: fc.uint8Array(),
  });
  const message = fc.record({
    flag: fc.boolean(),
    text: fc.string({ unit: 'grapheme' }),
    packed: fc.float64Array({ maxLength: 400, size: 'max' }),
    small: fc.integer({ min: -32768, max: 32767 }),
    items: fc.array(item),
    big: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
  });
  fc.assert(
    fc.property(message, (sent) => {
      expect(reader.readMessage(Uint8Array.from(encode(sent)))).toEqual(sent);
    }),
    { seed: 1 },
  );
});
