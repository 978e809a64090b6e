import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BatteryPack } from '../../src/power/battery-pack.js';
import { drive, makeBase, meanSquare, robotWith } from '../drive/robots.js';

const { battery } = robotWith();
const options = { seed: 1, source: 'pack', noise: false, idleCurrent: 0.3 };
const makePack = (noise = false) => new BatteryPack(battery, { ...options, noise });
const makeGauged = () => new BatteryPack(battery, { ...options, gauge: 'voltage' });
/** A load that takes no charge, and pulls a full pack down to a share of its voltage range. */
const sagTo = (level) => ({ current: -0.3, sag: (12.6 / (9.9 + 2.7 * level) - 1) / battery.sag });

it.each([
  { kp: 1, ki: 0.5, kd: 0.1 },
  { kp: 0.6, ki: 0.8, kd: 0.5 },
])("gives linorobot2's cruise current and voltage with %o", (pid) => {
  const base = makeBase(robotWith({ pid }));
  drive(base, [0.25, 0, 0], 5);
  const pack = makePack();
  pack.step(0, base.load);
  expect(pack.report().current).toBeCloseTo(-0.673, 3);
  expect(pack.report().voltage).toBeCloseTo(12.484, 3);
});

it('sags as the robot starts, and recovers at rest', () => {
  const [base, pack] = [makeBase(robotWith()), makePack()];
  const voltage = () => (pack.step(0.02, base.load), pack.report().voltage);
  const starting = drive(base, [0.55, 0, 0], 5, voltage);
  expect(Math.min(...starting)).toBeLessThan(starting.at(-1) - 0.2);
  expect(drive(base, [0, 0, 0], 8, voltage).at(-1)).toBeCloseTo(12.6, 2);
});

it('drains by the current, and is swapped when empty', () => {
  const pack = makePack();
  const load = { current: 4.7, sag: 0 };
  expect(pack.step(1800, load)).toBe(false);
  expect(pack.report()).toMatchObject({
    charge: 2.5,
    capacity: 5,
    percentage: 0.5,
    voltage: 11.25,
  });
  expect(pack.step(1799, load)).toBe(false);
  pack.report();
  expect(pack.step(2, load)).toBe(true);
  expect(pack.report()).toMatchObject({ percentage: 1, voltage: 12.6 });
});

it('has 10 mV of noise', () => {
  const [clean, noisy] = [makePack(), makePack(true)];
  const errors = Array.from({ length: 5000 }, () => {
    for (const pack of [clean, noisy]) pack.step(1, { current: 0, sag: 0 });
    return noisy.report().voltage - clean.report().voltage;
  });
  expect(meanSquare(errors) / (0.01 ** 2 / 3)).toBeCloseTo(1, 1);
});

it('reports the lowest sample since the report before', () => {
  const periods = fc.array(fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1 }));
  fc.assert(
    fc.property(periods, (sagsByPeriod) => {
      const [seldom, always] = [makePack(true), makePack(true)];
      for (const sags of sagsByPeriod) {
        const samples = sags.map((sag) => {
          for (const pack of [seldom, always]) pack.step(0.02, { current: 1, sag });
          return always.report().voltage;
        });
        expect(seldom.report().voltage).toBe(Math.min(...samples));
        expect(seldom.report().voltage).toBe(samples.at(-1));
      }
    }),
    { seed: 1 },
  );
});

it('is full before its first step', () => {
  for (const pack of [makePack(), makeGauged()]) {
    expect(pack.report()).toMatchObject({ voltage: 12.6, percentage: expect.closeTo(1, 4) });
  }
});

it.each([
  [1, 1],
  [0.9, 0.964],
  [0.75, 0.845],
  [0.5, 0.322],
  [0.25, 0.01],
  [-0.2, 0],
])("gauges a voltage at %d of its range as linorobot2's %d", (level, percentage) => {
  const pack = makeGauged();
  for (let tick = 0; tick < 1000; tick++) pack.step(0.02, sagTo(level));
  const reading = pack.report();
  expect(reading.percentage).toBeCloseTo(percentage, 3);
  expect(reading.capacity).toBe(5 * reading.percentage);
  expect(reading.charge).toBeCloseTo(5, 9);
});

it.each([10, 50, 200])("averages as the firmware's 10 Hz gauge does, stepped at %i Hz", (rate) => {
  const [pack, settled] = [makeGauged(), makeGauged()];
  for (let tick = 0; tick < rate; tick++) pack.step(1 / rate, sagTo(0.25));
  let average = 1;
  for (let sample = 0; sample < 10; sample++) average = 0.9 * average + 0.1 * 0.25;
  settled.step(1000, sagTo(average));
  expect(pack.report().percentage).toBeCloseTo(settled.report().percentage, 9);
});
