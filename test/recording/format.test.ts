import fc from 'fast-check';
import { expect, it } from 'vitest';
import { entryText, parseEntry } from '../../src/recording/format.js';

it('keeps every value of a message exactly in the journal', () => {
  const values = fc.record(
    {
      numbers: fc.array(fc.oneof(fc.double(), fc.constantFrom(-0, NaN, -Infinity))),
      ...{ text: fc.string({ unit: 'binary' }), count: fc.bigInt() },
      ...{ ranges: fc.float32Array(), bytes: fc.uint8Array(), ids: fc.bigInt64Array() },
    },
    { noNullPrototype: true },
  );
  const survives = (value) => {
    const entry = { kind: 'mark', time: 1, task: 0, name: 'a', value };
    expect(parseEntry(entryText(entry))).toEqual(entry);
  };
  fc.assert(fc.property(values, survives), { seed: 1 });
});
