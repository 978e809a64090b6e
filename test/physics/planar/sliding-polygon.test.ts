import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadWorld } from '../../../src/formats/world/load-world.js';
import { NoiseStream } from '../../../src/math/noise.js';
import { builtinWorld } from '../../../src/world/builtin.js';
import { wallUnder } from '../../../src/world/clearance.js';
import { SlidingPolygon } from '../../../src/physics/planar/sliding-polygon.js';
import { checkSpawn, chooseSpawn } from '../../../src/world/spawn.js';
import { hasSamples, samplePath } from '../../support/files.js';
import { SAMPLE_MAPS, worldOfPicture } from '../../support/maps.js';
import { box, FOOTPRINTS, gapAt } from '../../world/footprints.js';

const { plank, fork } = FOOTPRINTS;
const sceneOf = (...walls) => ({ walls: Float64Array.from(walls.flat()), wallHeight: 1 });
const near = (value) => expect.closeTo(value, 3);

function polygonAt(scene, footprint, start = {}) {
  const polygon = new SlidingPolygon(scene, footprint);
  const body = { x: 0, y: 0, yaw: 0, ...start, dx: 0, dy: 0, turn: 0 };
  /** Repeats a move of one second, and returns the state after each. */
  return (dx, dy, turn, times = 1) =>
    Array.from({ length: times }, () => {
      polygon.move(Object.assign(body, { dx, dy, turn }), 1);
      body.yaw += body.turn;
      return { ...body, contact: { ...polygon.contact } };
    });
}

const doorOf = (width) => sceneOf(...[1, -1].map((side) => [1, (side * width) / 2, 1, side * 1e5]));
const corridorOf = (width) =>
  sceneOf(...[1, -1].map((side) => [-9, (side * width) / 2, 9, (side * width) / 2]));

describe('SlidingPolygon', () => {
  it('slides along a wall on its corner, and reports that corner', () => {
    const [end] = polygonAt(sceneOf([1, -9, 1, 9]), box(0.4, 0.4), { yaw: Math.PI / 4 })(2, 3, 0);
    expect(end).toMatchObject({ x: near(1 - 0.2 * Math.SQRT2), y: near(3), turn: 0 });
    expect(end.contact).toEqual({
      touching: true,
      x: near(1),
      y: near(3),
      normalX: near(-1),
      normalY: near(0),
      speed: near(2),
    });
  });

  it('stays in touch at rest, and lets go on leaving', () => {
    const move = polygonAt(sceneOf([1, -9, 1, 9]), plank);
    move(1, 0, 0);
    expect(move(0, 0, 0)[0].contact).toMatchObject({ touching: true, speed: 0 });
    expect(move(-0.01, 0, 0)[0].contact.touching).toBe(false);
  });

  it.each([0, 0.3])('does not catch on the joints of a straight wall, at yaw %d', (yaw) => {
    const pieces = Array.from({ length: 99 }, (_, i) => [i / 20 - 1, 0.4, (i + 1) / 20 - 1, 0.4]);
    const move = polygonAt(sceneOf(...pieces), plank, { yaw });
    move(0, 1, 0);
    for (const { dx, dy, contact } of move(0.0047, 0.004, 0, 500)) {
      expect(Math.hypot(dx - 0.0047, dy)).toBeLessThan(1e-9);
      expect(contact.normalY).toBeLessThan(-0.98);
    }
  });

  it("slides round a wall's end", () => {
    const states = polygonAt(sceneOf([1, 0.1, 1, 5]), box(0.4, 0.4), { yaw: Math.PI / 4 })(
      0.005,
      0,
      0,
      500,
    );
    const flank = states.find(({ contact }) => contact.touching).contact;
    expect(flank).toMatchObject({ x: 1, y: 0.1, normalY: near(-Math.SQRT1_2) });
    expect(states.at(-1).x).toBeGreaterThan(2);
    expect(states.at(-1).y).toBeCloseTo(0.1 - 0.2 * Math.SQRT2, 2);
  });

  it.each([0.002, 0.05, 1000])('fits only doors wider than itself, at %d m a move', (length) => {
    const ends = [0.2, 0.2999, 0.3005, 0.5].map((width) => {
      const states = polygonAt(doorOf(width), plank)(length, 0, 0, length > 1 ? 2 : 3 / length);
      return [states.at(-1).x > 1, states.some(({ contact }) => contact.touching)].join();
    });
    expect(ends).toEqual(['false,true', 'false,true', 'true,false', 'true,false']);
  });

  it('takes a post between its forks', () => {
    const [end] = polygonAt(sceneOf([1, 0, 1, 0]), fork)(2, 0, 0);
    expect(end).toMatchObject({ x: near(0.9), y: 0, contact: { x: 1, y: 0, normalX: near(-1) } });
  });

  it('is pushed aside by a corner that swings into a wall', () => {
    const states = polygonAt(sceneOf([-9, 0.2, 9, 0.2]), plank)(0, 0, 0.01, 100);
    const reach = 0.5 * Math.sin(1) + 0.15 * Math.cos(1);
    expect(states.at(-1)).toMatchObject({ x: near(0), y: near(0.2 - reach), yaw: near(1) });
    const lever = 0.5 * Math.cos(1) - 0.15 * Math.sin(1);
    expect(states.at(-1).contact.speed / 0.01).toBeCloseTo(lever, 3);
  });

  it("pivots on a wall's end without losing touch", () => {
    const move = polygonAt(sceneOf([0.3, 0.1502, 0.3, 9]), plank);
    for (const state of move(0, 0, 0.01, 30)) {
      expect(gapAt([0.3, 0.1502, 0.3, 9], plank, state)).toSatisfy((gap) => gap > 0 && gap < 2e-4);
    }
  });

  it.each([0.01, 1, 1e6])('jams in a corridor at %d rad a move, and turns back', (turn) => {
    const move = polygonAt(corridorOf(0.6), plank, { y: 0.1 });
    const jammed = move(0, 0, turn, turn < 1 ? 60 : 2).at(-1);
    const limit = Math.asin(0.6 / Math.hypot(1, 0.3)) - Math.atan(0.3);
    expect(jammed).toMatchObject({ yaw: expect.closeTo(limit, 2), turn: 0, y: near(0) });
    expect(jammed.contact.touching).toBe(true);
    expect(move(-0.1, -0.03, 0)[0].dx).toBeCloseTo(-0.1, 9);
    expect(move(0, 0, -0.1)[0].turn).toBe(-0.1);
  });

  it.each([0.5, 0.3])('can only leave a wall that starts %d m from its origin', (x) => {
    const move = polygonAt(sceneOf([x, -9, x, 9]), plank);
    expect(move(1, 0, 0)[0]).toMatchObject({ x: near(0), contact: { touching: true } });
    expect(move(-1, 0, 0)[0].x).toBeCloseTo(-1, 9);
    expect(move(2, 0, 0)[0].x).toBeCloseTo(x - 0.5, 3);
  });

  const coordinate = fc.integer({ min: -2000, max: 2000 }).map((value) => value / 1000);
  const lined = fc.oneof(coordinate, fc.constantFrom(-1, -0.5, 0.5, 1));
  const wall = fc.oneof(
    fc.tuple(lined, lined, lined, lined),
    fc
      .tuple(lined, lined, coordinate, fc.constantFrom(0, 0.02, 0.3))
      .map(([x, y, angle, length]) => [
        x,
        y,
        x + length * Math.cos(angle),
        y + length * Math.sin(angle),
      ]),
  );
  const walls = fc.array(wall, { minLength: 8, maxLength: 25, size: 'max' });
  const footprint = fc.constantFrom(...Object.values(FOOTPRINTS));
  const fence = [-2.5, 2.5].flatMap((at) => [
    [at, -2.5, at, 2.5],
    [-2.5, at, 2.5, at],
  ]);
  const clearOf = (list, outline) =>
    list.filter((one) => gapAt(one, outline, { x: 0, y: 0, yaw: 0 }) > 1e-3);

  it('never enters or crosses random walls, and is hindered only by a contact', () => {
    const scale = fc.constantFrom(0.002, 0.02, 0.1, 0.3, 30);
    const push = fc.tuple(
      coordinate,
      coordinate,
      coordinate,
      scale,
      fc.constantFrom(0, 0.005, 0.02, 0.3),
    );
    const pushes = fc.array(push, { minLength: 8, maxLength: 12 });
    const property = fc.property(walls, footprint, pushes, (list, outline, moves) => {
      // Walls from edge to edge have no way round, so the polygon must keep to its side.
      const barriers = clearOf(
        list.slice(0, 2).map(([a, b]) => [-2.5, a, 2.5, b]),
        outline,
      );
      const sides = ({ x, y }) => barriers.map(([, a, , b]) => y > a + ((b - a) * (x + 2.5)) / 5);
      const scene = sceneOf(...clearOf(list, outline), ...barriers, ...fence);
      const move = polygonAt(scene, outline);
      for (const [px, py, spin, shift, swing] of moves) {
        const wanted = { dx: px * shift, dy: py * shift, turn: spin * swing };
        for (const state of move(wanted.dx, wanted.dy, wanted.turn, 3)) {
          expect(gapAt(scene.walls, outline, state)).toBeGreaterThan(4e-5);
          expect(Math.max(Math.abs(state.x), Math.abs(state.y))).toBeLessThan(2.5);
          expect(sides(state)).toEqual(sides({ x: 0, y: 0 }));
          expect(Math.abs(state.turn - wanted.turn / 2)).toBeLessThan(
            Math.abs(wanted.turn) / 2 + 1e-9,
          );
          if (!state.contact.touching) expect(state).toMatchObject(wanted);
          else expect(Math.hypot(state.contact.normalX, state.contact.normalY)).toBeCloseTo(1, 9);
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('takes in full any small move that is clear, however it was jammed', () => {
    const push = fc.tuple(coordinate, coordinate, coordinate);
    let escapes = 0;
    const property = fc.property(walls, footprint, push, (list, outline, [px, py, spin]) => {
      const scene = sceneOf(...clearOf(list, outline), ...fence);
      const jam = polygonAt(scene, outline)(px / 50, py / 50, spin / 100, 100).at(-1);
      for (let way = 0; way < 10; way++) {
        const [dx, dy] = [Math.cos, Math.sin].map((part) =>
          way < 8 ? 0.005 * part(jam.yaw + (way * Math.PI) / 4) : 0,
        );
        const turn = way < 8 ? 0 : (way - 8.5) / 50;
        const gaps = [0, 0.01, 0.1, 0.3, 0.6, 1].map((share) =>
          gapAt(scene.walls, outline, {
            x: jam.x + dx * share,
            y: jam.y + dy * share,
            yaw: jam.yaw + turn * share,
          }),
        );
        if (gaps[0] > 1e-3 || gaps.some((gap, i) => gap < gaps[i - 1] - 1e-12)) continue;
        const [end] = polygonAt(scene, outline, jam)(dx, dy, turn);
        expect(Math.hypot(end.dx - dx, end.dy - dy, end.turn - turn)).toBeLessThan(0.001);
        escapes++;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
    expect(escapes).toBeGreaterThan(30);
  });

  it('agrees with brute force on which walls lie inside it', () => {
    const property = fc.property(wall, footprint, coordinate, (one, outline, yaw) => {
      const pose = { x: one[0] / 2, y: one[1] / 2, yaw };
      const gap = gapAt(one, outline, pose);
      fc.pre(Math.abs(gap) > 1e-5 && yaw !== 0);
      expect(wallUnder(Float64Array.from(one), outline, pose) !== undefined).toBe(gap < 0);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it.skipIf(!hasSamples).each([
    ['depot', 'plank'],
    ['tb3_sandbox', 'star'],
    ['apartment', 'fork'],
  ])('keeps clear of every wall of the map %s as a %s', async (map, name) => {
    const world = await loadWorld(samplePath(SAMPLE_MAPS[map]), { unknownIsSolid: true });
    const outline = FOOTPRINTS[name];
    const move = polygonAt(world, outline, chooseSpawn(world, { radius: 0.6, footprint: outline }));
    const noise = new NoiseStream(1, map);
    const states = Array.from({ length: 30 }, (_, leg) => {
      const reach = [0.02, 0.2, 20][leg % 3];
      return move(noise.symmetric(reach), noise.symmetric(reach), noise.symmetric(0.1), 10);
    }).flat();
    const least = Math.min(...states.map((state) => gapAt(world.walls, outline, state)));
    expect(least).toSatisfy((gap) => gap > 4e-5 && gap < 2e-4);
    expect(states.filter(({ contact }) => contact.touching).length).toBeGreaterThan(50);
  });
});

describe('the start of a polygon', () => {
  const robot = { radius: Math.hypot(0.5, 0.15), footprint: plank };
  const world = builtinWorld('wall');

  it('is accepted where it fits, even flush with a wall', () => {
    expect(() => checkSpawn(world, { x: 1.8, y: 0, yaw: Math.PI / 2 }, robot)).not.toThrow();
    expect(() => checkSpawn(world, { x: 1.5, y: 0, yaw: 0 }, robot)).not.toThrow();
  });

  it('is refused at a heading that does not fit', () => {
    expect(() => checkSpawn(world, { x: 1.8, y: 0, yaw: 0 }, robot)).toThrow(
      /with yaw 0 puts the robot's footprint across a wall of wall, near \(2, 0\)/,
    );
  });

  it('is chosen along a corridor that its bounding disc does not fit', () => {
    const rows = ['#'.repeat(8), ...Array(30).fill('#......#'), '#'.repeat(8)];
    const corridor = worldOfPicture(rows, { resolution: 0.1 });
    const start = chooseSpawn(corridor, robot);
    expect(start).toMatchObject({ x: expect.closeTo(0.4, 0), yaw: 1.571 });
    expect(gapAt(corridor.walls, plank, start)).toBeGreaterThan(0);
  });
});
