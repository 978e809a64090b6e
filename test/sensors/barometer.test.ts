import { expect, it } from 'vitest';
import { Barometer } from '../../src/sensors/barometer.js';
import { meanSquare } from '../drive/robots.js';

const makeBarometer = (noise, seed = 1) => new Barometer({ seed, source: 'air', noise });
const STILL = { pressure: 101325, temperature: 25 };

it("gives linorobot2's constants without noise", () => {
  expect(makeBarometer(false).read(7)).toEqual({
    ...STILL,
    pressureVariance: 0,
    temperatureVariance: 0,
  });
});

it.each(['pressure', 'temperature'])('has the %s variance that it states', (quantity) => {
  const barometer = makeBarometer(true);
  const errors = Array.from(
    { length: 10_000 },
    (_, i) => barometer.read(i)[quantity] - STILL[quantity],
  );
  expect(meanSquare(errors) / barometer.read(0)[`${quantity}Variance`]).toBeCloseTo(1, 1);
});

it('keys its noise by seed and sample alone', () => {
  const used = makeBarometer(true);
  used.read(9);
  expect(used.read(3)).toEqual(makeBarometer(true).read(3));
  expect(used.read(3)).not.toEqual(makeBarometer(true, 2).read(3));
});
