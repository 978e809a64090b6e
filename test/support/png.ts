import { crc32, deflateSync } from 'node:zlib';

const ADAM7 = '16462646 77777777 56565656 77777777 36463646 77777777 56565656 77777777'.split(' ');
const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };

const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');

export function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

function pack(samples, depth) {
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, '0')).join('');
  return bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2));
}

function applyFilter(filter, line, above, back) {
  return line.map((byte, i) => {
    const [a, b, c] = [line[i - back] ?? 0, above[i] ?? 0, above[i - back] ?? 0];
    const miss = (guess) => Math.abs(a + b - c - guess);
    const paeth = [a, b, c].sort((p, q) => miss(p) - miss(q))[0];
    return (byte - [0, a, b, (a + b) >> 1, paeth][filter]) & 0xff;
  });
}

/** Encodes rows of pixels, each a list of samples, using every filter in turn. */
export function makePng(
  rows,
  { type, depth, interlaced = false, chunks = [], height = rows.length },
) {
  const data = [];
  for (const pass of interlaced ? '1234567' : '*') {
    let above = [];
    rows.forEach((row, y) => {
      const pixels = row.filter((_, x) => pass === '*' || ADAM7[y % 8][x % 8] === pass);
      if (pixels.length === 0) return;
      const line = pack(pixels.flat(), depth);
      data.push(y % 5, ...applyFilter(y % 5, line, above, Math.ceil((CHANNELS[type] * depth) / 8)));
      above = line;
    });
  }
  const packed = deflateSync(Buffer.from(data));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', [...word(rows[0].length), ...word(height), depth, type, 0, 0, +interlaced]),
    ...chunks,
    chunk('IDAT', packed.subarray(0, 3)),
    chunk('IDAT', packed.subarray(3)),
    chunk('IEND', []),
  ]);
}
