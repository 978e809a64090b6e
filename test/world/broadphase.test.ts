import { addBody } from './crowds.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NoiseStream } from '../../src/math/noise.js';
import { meshShape } from '../../src/world/body-shapes.js';
import { Surroundings } from '../../src/world/bodies.js';
import { Broadphase } from '../../src/world/broadphase.js';
import { boxMesh } from '../../src/world/primitives.js';
import { at, gapBetween, OBSTACLES, ROBOTS, TABLE } from './crowds.js';

const { disc, brick } = ROBOTS;
const { crate, door, person } = OBSTACLES;
const HALL = meshShape(boxMesh(60, 2, 2));

function crowdOf(...entries) {
  const crowd = new Broadphase();
  return [crowd, ...entries.map(([{ shape }, pose]) => addBody(crowd, shape, pose))];
}

function around(crowd, body, reach) {
  const found = Object.assign(new Surroundings(), { reach });
  crowd.around(body, found);
  return found.states.slice(0, 6 * found.count);
}

describe('Broadphase.around', () => {
  it('lists what a look at every body finds, through steps, jumps, arrivals and departures', () => {
    const centres = fc.constantFrom(0, -3e6, 2 ** 31, 1e13);
    fc.assert(
      fc.property(fc.nat(), centres, (seed, centre) => {
        const noise = new NoiseStream(seed, 'around');
        const anywhere = () => at(centre + noise.symmetric(40), noise.symmetric(40));
        const crowd = new Broadphase();
        const bodies = Array.from({ length: 150 }, (_, i) =>
          addBody(crowd, i % 50 ? [disc, crate][i % 2].shape : HALL, anywhere()),
        );
        for (let tick = 0; tick < 40; tick++) {
          for (const [i, body] of bodies.entries()) {
            const step = i % 2 ? 0.07 : -0.07;
            body.setPose(i % 3 ? at(body.x + step, body.y) : at(body.x, body.y + step));
          }
          if (tick % 17 === 0) bodies[tick].setPose(anywhere());
          if (tick === 25) crowd.table.remove(bodies.splice(7, 1)[0]);
          if (tick === 28) bodies.splice(7, 0, addBody(crowd, disc.shape, anywhere()));
          crowd.update();
          for (const [i, body] of bodies.slice(0, 25).entries()) {
            const reach = [1, 6, 12, Infinity][(i + (tick >> 4)) % (i ? 3 : 4)];
            const wanted = bodies
              .filter(
                ({ x, y, shape }) => Math.hypot(x - body.x, y - body.y) <= reach + shape.radius,
              )
              .filter((other) => other !== body)
              .flatMap((one) => [one.id, crowd.table.shapeId(one), one.x, one.y, one.z, one.yaw]);
            expect(
              Buffer.from(around(crowd, body, reach).buffer).equals(
                Buffer.from(Float64Array.from(wanted).buffer),
              ),
            ).toBe(true);
          }
        }
      }),
      { seed: 6, numRuns: 12 },
    );
  });

  it('passes over a body that is nowhere', () => {
    const [crowd, body] = crowdOf([disc, at(0, 0)], [disc, at(NaN, 0)], [disc, at(1, 0)]);
    expect([...around(crowd, body, 5)]).toEqual([2, 0, 1, 0, 0, 0]);
  });
});

describe('Broadphase.overlapped', () => {
  it('agrees with a brute-force check, either way round', () => {
    const robots = fc.constantFrom(...Object.values(ROBOTS));
    const kinds = fc.constantFrom(...Object.values(ROBOTS), ...Object.values(OBSTACLES));
    fc.assert(
      fc.property(robots, kinds, fc.nat(), (robot, kind, seed) => {
        const noise = new NoiseStream(seed, 'overlap');
        const [one, other] = [robot, kind].map((each) => ({
          kind: each,
          body: at(noise.symmetric(0.6), noise.symmetric(0.6), noise.symmetric(3)),
        }));
        for (const [there, asked] of [
          [one, other],
          [other, one],
        ]) {
          const [crowd] = crowdOf([there.kind, there.body]);
          expect(!!crowd.overlapped(asked.kind.shape, asked.body)).toBe(gapBetween(one, other) < 0);
        }
      }),
      { seed: 6, numRuns: 2000 },
    );
  });

  it('finds one body wholly in another, or in the very same place', () => {
    const pin = { shape: meshShape(boxMesh(0.02, 0.02, 1)) };
    for (const kind of [{ shape: HALL }, pin, brick, disc]) {
      const [crowd, body] = crowdOf([kind, at(0, 0)]);
      expect(crowd.overlapped(brick.shape, at(0, 0))).toBe(body);
      expect(crowd.overlapped(disc.shape, at(0.1, 0))).toBe(body);
      expect(crowd.overlapped(disc.shape, at(0, 0), 0, body)).toBeUndefined();
    }
  });

  it('allows a robot under a table or flush with another, and obstacles in each other', () => {
    const [crowd] = crowdOf([{ shape: meshShape(TABLE) }, at(0, 0)], [brick, at(5, 0)]);
    expect(crowd.overlapped(brick.shape, at(0, 0))).toBeUndefined();
    expect(crowd.overlapped(brick.shape, at(5, 0.4))).toBeUndefined();
    expect(crowd.overlapped(crate.shape, at(0.95, 0.95))).toBeUndefined();
  });
});

describe.each([disc, brick])('Broadphase.tryMove, with robot %#', (robot) => {
  it('neither jumps nor swings through it, but passes close by', () => {
    const [crowd, , walker, leaf] = crowdOf(
      [robot, at(0, 0)],
      [person, at(-30, 0)],
      [door, at(-0.6, 0, -1.2)],
    );
    expect(crowd.tryMove(walker, at(30, 0))).toBe(false);
    expect(crowd.tryMove(leaf, at(-0.6, 0, 1.2))).toBe(false);
    expect([walker.x, leaf.yaw]).toEqual([-30, -1.2]);
    expect(crowd.tryMove(leaf, at(-0.6, 0, 3))).toBe(true);
    expect(crowd.tryMove(walker, at(-30, 0.451))).toBe(true);
    expect(crowd.tryMove(walker, at(30, 0.451))).toBe(true);
    expect(crowd.tryMove(walker, at(NaN, 0))).toBe(false);
  });

  it('does not come down on it', () => {
    const [crowd, , load] = crowdOf([robot, at(0, 0)], [crate, at(0, 0, 0, 2)]);
    expect([0.31, 0.29, -5].map((z) => crowd.tryMove(load, at(0, 0, 0, z)))).toEqual([
      true,
      false,
      false,
    ]);
  });

  it.each([person, crate])('lets obstacle %# out of it, but no further in', (kind) => {
    for (const start of [0.05, 0.3, 0.44]) {
      const [crowd, , body] = crowdOf([robot, at(0, 0)], [kind, at(start, 0)]);
      expect(crowd.tryMove(body, at(start - 0.01, 0))).toBe(false);
      while (body.x < 1) expect(crowd.tryMove(body, at(body.x + 0.01, 0))).toBe(true);
    }
  });
});
