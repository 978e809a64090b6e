import { expect, onTestFinished, test } from 'vitest';
import { loadRangeSensor } from '../../src/formats/sensor/load-range-sensor.js';
import { NO_HIT } from '../../src/raycast/caster.js';
import { MovingObjects } from '../../src/raycast/moving-objects.js';
import { RangeSensor } from '../../src/sensors/range-sensor.js';
import { builtinWorld } from '../../src/world/builtin.js';

const LD19 = loadRangeSensor('ld19');
const at = (x, y) => Float64Array.of(x, y, 0.2, 0, 0, 0, 1);
const beamAt = (degrees) => ((degrees + 180) * 456) / 360;

async function scanner(options, world = builtinWorld('wall'), spec = LD19) {
  const sensor = await RangeSensor.create(spec, world, { backend: 'js', level: true, ...options });
  onTestFinished(() => sensor.dispose());
  return async (pose, sample = 0) => {
    await sensor.scan(pose, sample);
    return [...sensor.ranges];
  };
}

test.each([
  ['wall', [5, 3, 2, 2.309, 4.243, 3, 4.243]],
  ['rooms', [5, 3, 1.5, 1.732, 2.121, 3, 2.121]],
])('sees the geometry of %s', async (name, expected) => {
  const ranges = await (await scanner({ noise: false }, builtinWorld(name)))(at(0, 0));
  const picked = [-180, -90, 0, 30, 45, 90, 135].map((degrees) => ranges[beamAt(degrees)]);
  expect(picked).toEqual(expected.map((range) => expect.closeTo(range, 3)));
});

test('follows REP 117 at both limits, with noise too', async () => {
  const hall = builtinWorld('wall', { width: 40, height: 6, obstacle: [2, -1, 2, 1] });
  const scan = await scanner({}, hall);
  const close = await scan(at(1.995, 0));
  expect([close[beamAt(0)], close[beamAt(-180)]]).toEqual([-Infinity, Infinity]);
  for (let sample = 0; sample < 20; sample++) {
    const ranges = [...(await scan(at(1.98, 0), sample)), ...(await scan(at(-8.001, 0), sample))];
    expect(
      ranges.filter((r) => Math.abs(r) !== Infinity && !(r >= Math.fround(0.02) && r <= 12)),
    ).toEqual([]);
  }
});

test.each([1, 2])('%i uniform models add their variances', async (count) => {
  const spec = { ...LD19, noise: Array(count).fill(LD19.noise[0]) };
  const truth = await (await scanner({ noise: false }))(at(0, 0));
  const scan = await scanner({}, undefined, spec);
  const errors = [];
  for (let sample = 0; sample < 50; sample++) {
    errors.push(...(await scan(at(0, 0), sample)).map((range, beam) => range - truth[beam]));
  }
  const moment = (power) => errors.reduce((sum, error) => sum + error ** power, 0) / errors.length;
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(count * 0.005001);
  expect(Math.abs(moment(1))).toBeLessThan(1e-4);
  expect(moment(2) / (0.005 ** 2 / 3) / count).toBeCloseTo(1, 1);
});

test('noise depends on seed, source and sample, and not on threads or earlier scans', async () => {
  const base = { seed: 3, source: 'front' };
  const scanWith = async (options, sample) => (await scanner(options))(at(1, 1), sample);
  const reference = await scanWith(base, 5);
  const threaded = await scanner({ ...base, threads: 1 });
  await threaded(at(0, 0), 4);
  expect(await threaded(at(1, 1), 5)).toEqual(reference);
  expect(await scanWith(base, 6)).not.toEqual(reference);
  expect(await scanWith({ ...base, seed: 4 }, 5)).not.toEqual(reference);
  expect(await scanWith({ ...base, source: 'rear' }, 5)).not.toEqual(reference);
});

test('with skew, each beam is cast from where the sensor then was', async () => {
  const scan = await scanner({ noise: false }, undefined, { ...LD19, skew: true });
  const ranges = await scan(Float64Array.of(...at(0, 0), ...at(1, 0)));
  expect([ranges[beamAt(-180)], ranges[beamAt(0)]]).toEqual([5, expect.closeTo(1.5, 5)]);
  await expect(scan(at(0, 0))).rejects.toThrow('14 numbers');
});

test('labels moving objects, and drops the labels of readings that are too close', async () => {
  const moving = new MovingObjects();
  const vertices = Float32Array.of(0, -1, -1, 0, 1, -1, 0, 0, 1);
  const id = moving.add({ vertices, triangles: Uint32Array.of(0, 1, 2) }, at(1, 0));
  const spec = { ...LD19, extras: { normals: true, objectIds: true, faceIds: false } };
  const sensor = await RangeSensor.create(spec, builtinWorld('wall'), { backend: 'js', moving });
  onTestFinished(() => sensor.dispose());
  const ahead = async (x) => {
    await sensor.scan(at(x, 0), 0);
    return [sensor.objectIds[beamAt(0)], sensor.normals[3 * beamAt(0)]];
  };
  expect(await ahead(0)).toEqual([id, -1]);
  expect(await ahead(0.995)).toEqual([NO_HIT, NaN]);
  expect(sensor.faceIds).toBeUndefined();
});
