import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { SeenBodies } from '../../../nodes/sim_laser/seen-bodies.js';
import { createCaster } from '../../../src/raycast/create-caster.js';
import { fanPattern } from '../../../src/raycast/pattern.js';
import { Surroundings } from '../../../src/world/bodies.js';
import { meshShape } from '../../../src/world/body-shapes.js';
import { CloseSurroundings } from '../../../src/world/close-surroundings.js';
import { boxMesh } from '../../../src/world/primitives.js';
import { transformMesh, translation } from '../../../src/math/transform.js';
import { lacks } from '../../raycast/backends.js';
import { posesOf } from '../../raycast/geometry.js';

const FAN = { angleMin: -3, angleIncrement: 0.0301, count: 200, rangeMin: 0, rangeMax: 4 };
const EMPTY = { walls: new Float64Array(), wallHeight: 1 };
const SHAPE = 7;
/** A slab that stands off its own origin, from x = 0.5 to 2.5. */
const slab = () => meshShape(transformMesh(boxMesh(2, 0.4, 1), translation(1.5, 0, 0.5)));

function rangeToSlab([x, y, yaw], angle) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  const span = (from, along, low, high) =>
    [(low - from) / along, (high - from) / along].sort((a, b) => a - b);
  const length = span(-x * cos - y * sin, Math.cos(angle - yaw), 0.5, 2.5);
  const width = span(x * sin - y * cos, Math.sin(angle - yaw), -0.2, 0.2);
  const [enters, leaves] = [Math.max(length[0], width[0]), Math.min(length[1], width[1])];
  return enters > leaves || leaves < 0 ? Infinity : enters < 0 ? leaves : enters;
}

async function open(backend) {
  const surroundings = new Surroundings();
  surroundings.setShapes(new Map([[SHAPE, slab()]]));
  const moving = new SeenBodies(surroundings, fanPattern(FAN));
  const caster = await createCaster(EMPTY, fanPattern(FAN), { backend, moving, level: true });
  onTestFinished(() => caster.dispose());
  return (states) => {
    const [poses, ranges] = [posesOf([{ z: 0.3 }]), new Float32Array(FAN.count)];
    surroundings.setStates(Float64Array.from(states.flat()));
    moving.gather(poses);
    caster.cast(poses, ranges);
    return ranges;
  };
}

const backends = ['planar', 'embree', 'js'].filter((backend) => !lacks(backend));

it.each(backends)('%s meets bodies wherever they stand, to the edge of its range', async (name) => {
  const scan = await open(name);
  const number = (most) =>
    fc.integer({ min: -999, max: 999 }).map((n) => (most * (n + 0.37)) / 1e3);
  const crowds = fc.array(fc.tuple(number(7), number(7), number(4)), { maxLength: 30 });
  const agrees = (crowd) =>
    scan(crowd.map(([x, y, yaw], id) => [id, SHAPE, x, y, 0, yaw])).every((range, beam) => {
      const angle = FAN.angleMin + beam * FAN.angleIncrement;
      const exact = Math.min(...crowd.map((pose) => rangeToSlab(pose, angle)));
      return exact > FAN.rangeMax ? range === Infinity : Math.abs(range - exact) < 1e-3;
    });
  fc.assert(fc.property(crowds, agrees), { seed: 1, numRuns: 150 });
});

it.each(backends)('%s gives the same bytes before and after it keeps a section', async (name) => {
  const scan = await open(name);
  const crowd = [[0, SHAPE, 1, -1, 0.1, 2]];
  const first = scan(crowd);
  expect(first.some(Number.isFinite)).toBe(true);
  for (let i = 0; i < 100; i++) scan(crowd);
  expect(scan(crowd)).toEqual(first);
});

it('passes over a body of an unknown shape, or with a pose that is not finite', async () => {
  const sound = [0, SHAPE, 1, -1, 0, 2];
  const unsound = [1, 2, 3, 4, 5].map((at) => [1, SHAPE, 0, 1, 0, 0].with(at, at > 1 ? NaN : 8));
  const scan = await open('js');
  expect(scan([...unsound, sound])).toEqual(scan([sound]));
});

it('keeps for a bumper each body whose edge may be in range', () => {
  const close = new CloseSurroundings(1);
  close.centre = { x: 10, y: 0 };
  close.setShapes(new Map([[SHAPE, slab()]]));
  const states = Array.from({ length: 40 }, (_, id) => [id, SHAPE, id / 2, 0, 0, 0]);
  close.setStates(Float64Array.from(states.flat()));
  expect([...close.states.slice(0, 6 * close.count)]).toEqual(states.slice(13, 28).flat());
});
