import fc from 'fast-check';
import { Box3, Vector3 } from 'three';
import { expect, it, onTestFinished } from 'vitest';
import { loadRangeSensor } from '../../src/formats/sensor/load-range-sensor.js';
import { NO_HIT } from '../../src/raycast/caster.js';
import { fanPattern } from '../../src/raycast/pattern.js';
import { LidarShadowing } from '../../src/sensors/lidar-shadows.js';
import { RangeSensor } from '../../src/sensors/range-sensor.js';
import { builtinWorld } from '../../src/world/builtin.js';
import { ANY_MOUNT, CENTRE, rotationOf, SEEDED } from './inertial.js';

const DEGREE = Math.PI / 180;
const NONE = { occlusion: [], occlusionRange: 0.125, maskSectors: [], maskBoxes: [] };
const sector = (from, to) => [from * DEGREE, to * DEGREE];
const fanOf = (first = 0, step = 1) =>
  fanPattern({
    angleMin: first * DEGREE,
    angleIncrement: step * DEGREE,
    count: 360,
    rangeMin: 0.05,
    rangeMax: 12,
  });
const shadowing = (shadows, pattern = fanOf(), mount = CENTRE) =>
  new LidarShadowing({ ...NONE, ...shadows }, pattern, mount);
const scanOf = (range) => new Float32Array(360).fill(range);

function maskedBeams(shadows, ranges) {
  const [before, out] = [ranges.slice(), scanOf(0)];
  shadows.mask(ranges, out);
  expect(ranges).toEqual(before);
  expect(out.every((range, beam) => Number.isNaN(range) || range === ranges[beam])).toBe(true);
  return [...out.keys()].filter((beam) => Number.isNaN(out[beam]));
}

it('says what it has to do', () => {
  const box = { min: [0, 0, 0], max: [1, 1, 1] };
  expect(shadowing({})).toEqual({ occludes: false, masks: false });
  expect(shadowing({ occlusion: [[0, 1]] })).toEqual({ occludes: true, masks: false });
  expect(shadowing({ maskSectors: [[0, 1]] })).toEqual({ occludes: false, masks: true });
  expect(shadowing({ maskBoxes: [box] })).toEqual({ occludes: false, masks: true });
});

it.each([
  [358, 1, [0, 1, 358, 359]],
  [-2, 1, [0, 1, 358, 359]],
  [179, -179, [179, 180, 181]],
  [0, 360, [...Array(360).keys()]],
  [-180, 180, [...Array(360).keys()]],
])('masks from %i° to %i°', (from, to, beams) => {
  expect(maskedBeams(shadowing({ maskSectors: [sector(from, to)] }), scanOf(Infinity))).toEqual(
    beams,
  );
});

it('masks the degrees that a walk from one edge to the other passes, on any fan', () => {
  const degrees = fc.integer({ min: -360, max: 360 });
  const onCircle = (angle) => (angle + 720) % 360;
  fc.assert(
    fc.property(degrees, degrees, degrees, fc.constantFrom(1, -1), (from, to, first, step) => {
      fc.pre(Math.abs(to - from) < 360);
      const walked = [onCircle(from)];
      while (walked.at(-1) !== onCircle(to)) walked.push(onCircle(walked.at(-1) + 1));
      const shadows = shadowing({ maskSectors: [sector(from, to)] }, fanOf(first, step));
      const angles = maskedBeams(shadows, scanOf(1)).map((beam) => onCircle(first + step * beam));
      expect(angles.sort()).toEqual(walked.sort());
    }),
    SEEDED,
  );
});

it('masks the returns that lie in a box, from any mount', () => {
  const box = { min: [-0.31, -0.22, -0.13], max: [0.14, 0.25, 0.26] };
  const solid = new Box3(new Vector3(...box.min), new Vector3(...box.max));
  const ranges = scanOf(0).map((_, beam) => 0.05 + ((beam * 37) % 100) / 211);
  fc.assert(
    fc.property(ANY_MOUNT, fc.constantFrom(-0.4, 0, 0.2), (angles, x) => {
      const mount = { ...angles, x, y: 0.03, z: 0.1 };
      const inside = [...ranges.keys()].filter((beam) => {
        const point = new Vector3(Math.cos(beam * DEGREE), Math.sin(beam * DEGREE), 0);
        point.multiplyScalar(ranges[beam]).applyQuaternion(rotationOf(mount)).add(mount);
        return solid.containsPoint(point);
      });
      expect(maskedBeams(shadowing({ maskBoxes: [box] }, fanOf(), mount), ranges)).toEqual(inside);
    }),
    SEEDED,
  );
});

it('finds no return in a box beneath it, and no miss in any box', () => {
  const boxed = (top) =>
    shadowing({ maskBoxes: [{ min: [-Infinity, -9, -1], max: [Infinity, 9, top] }] });
  expect(maskedBeams(boxed(-0.01), scanOf(1))).toEqual([]);
  expect(maskedBeams(boxed(0), scanOf(1))).toHaveLength(360);
  expect(maskedBeams(boxed(1), scanOf(Infinity).fill(-Infinity, 180))).toEqual([]);
});

it('occludes a sector, but for a nearer hit', () => {
  const ranges = scanOf(2);
  ranges.set([Infinity, 0.0625]);
  shadowing({ occlusion: [sector(-1, 2)] }).occlude(ranges);
  expect([...ranges.slice(-2), ...ranges.slice(0, 4)]).toEqual([2, 0.125, 0.125, 0.0625, 0.125, 2]);
});

it.each([0, 1])(
  "gives occluded beams the sensor's noise and no surface, on %i threads",
  async (threads) => {
    const ld19 = loadRangeSensor('ld19');
    const spec = { ...ld19, extras: { ...ld19.extras, objectIds: true } };
    const shadows = shadowing({ occlusion: [sector(-180, -90)] }, spec.pattern);
    const scanWith = async (beforeNoise) => {
      const options = { backend: 'js', level: true, threads, beforeNoise };
      const sensor = await RangeSensor.create(spec, builtinWorld('wall'), options);
      onTestFinished(() => sensor.dispose());
      await sensor.scan(Float64Array.of(0, 0, 0.2, 0, 0, 0, 1), 0);
      return sensor;
    };
    const [open, shaded] = [
      await scanWith(undefined),
      await scanWith((ranges) => shadows.occlude(ranges)),
    ];
    const errors = shaded.ranges.slice(0, 115).map((range) => Math.abs(range - 0.125));
    expect(Math.max(...errors)).toBeCloseTo(0.005, 3);
    expect(shaded.ranges.slice(115)).toEqual(open.ranges.slice(115));
    expect(shaded.objectIds).toEqual(open.objectIds.slice().fill(NO_HIT, 0, 115));
  },
);
