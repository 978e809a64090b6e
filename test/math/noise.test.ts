import { expect, it } from 'vitest';
import { NoiseStream } from '../../src/math/noise.js';

const COUNT = 50_000;
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** The first draw of each sample, which is where a weak key schedule would show. */
function firstDraws(stream, draw) {
  return Array.from({ length: COUNT }, (_, sample) => (stream.seek(sample), draw(stream)));
}

it('repeats a sample whatever was drawn before it', () => {
  const [busy, idle] = [new NoiseStream(1, 'imu'), new NoiseStream(1, 'imu')];
  firstDraws(busy, (stream) => stream.normal());
  busy.seek(7);
  idle.seek(7);
  expect([busy.bits(), busy.bits()]).toEqual([idle.bits(), idle.bits()]);
});

it.each([
  ['uniform', (stream) => stream.uniform() - 0.5, 1 / 12, 1.8],
  ['symmetric', (stream) => stream.symmetric(3), 3, 1.8],
  ['normal', (stream) => stream.normal(), 1, 3],
])('%s has the right mean, variance and kurtosis', (_, draw, variance, kurtosis) => {
  const values = firstDraws(new NoiseStream(2, 'scan'), draw).map((v) => v / Math.sqrt(variance));
  expect(Math.abs(mean(values))).toBeLessThan(0.02);
  expect(mean(values.map((v) => v ** 2))).toBeCloseTo(1, 1);
  expect(Math.abs(mean(values.map((v) => v ** 4)) - kurtosis)).toBeLessThan(0.15);
});

it('does not correlate between samples, seeds or sources', () => {
  const draws = (seed, source) => firstDraws(new NoiseStream(seed, source), (s) => s.normal());
  const base = draws(1, 'robot1');
  for (const other of [[...base.slice(1), 0], draws(2, 'robot1'), draws(1, 'robot2')]) {
    expect(Math.abs(mean(base.map((value, i) => value * other[i])))).toBeLessThan(0.02);
  }
});

it('draws the same bits in bulk as one by one', () => {
  const [bulk, single] = [new NoiseStream(3, 'scan'), new NoiseStream(3, 'scan')];
  const bits = new Int32Array(100);
  bulk.fillBits(bits, 100);
  expect([...bits, bulk.bits()]).toEqual(Array.from({ length: 101 }, () => single.bits()));
});
