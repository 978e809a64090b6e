import { addBody } from '../../world/crowds.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NoiseStream } from '../../../src/math/noise.js';
import { meshShape } from '../../../src/world/body-shapes.js';
import { builtinWorld } from '../../../src/world/builtin.js';
import { distanceToWalls } from '../../../src/world/clearance.js';
import { Broadphase } from '../../../src/world/broadphase.js';
import { boxMesh, coneMesh } from '../../../src/world/primitives.js';
import {
  at,
  driverIn,
  gapBetween,
  moved,
  OBSTACLES,
  ROBOTS,
  run,
  TABLE,
} from '../../world/crowds.js';
import { gapAt } from '../../world/footprints.js';

const near = (value) => expect.closeTo(value, 3);
const NAMES = Object.keys(ROBOTS);
const PAIRS = NAMES.flatMap((one, i) => NAMES.slice(i).map((other) => [one, other]));
const ROOM = builtinWorld('wall', { width: 4.4, height: 4.4, obstacle: null });

/** Nine bodies in a small room, which keep making for its middle. Returns where they end. */
function jostle(seed, speed, { reversed = false, check = () => undefined } = {}) {
  const noise = new NoiseStream(seed, 'crowd');
  const pick = (kinds) =>
    Object.values(kinds).at((noise.symmetric(1e4) | 0) % Object.keys(kinds).length);
  const crowd = new Broadphase();
  const poses = [-1.4, 0, 1.4].flatMap((x) => [-1.4, 0, 1.4].map((y) => at(x, y)));
  const drivers = poses.slice(0, 7).map((pose) => driverIn(crowd, pick(ROBOTS), pose, ROOM));
  const movers = poses.slice(7).map((pose) => {
    const kind = pick(OBSTACLES);
    return { kind, body: addBody(crowd, kind.shape, pose) };
  });
  const wishes = new Map();
  for (let tick = 0; tick < 120; tick++) {
    for (const one of tick % 15 === 0 ? [...drivers, ...movers] : []) {
      const shift = [one.body.x, one.body.y].map((from) => speed * (noise.symmetric(1) - from / 2));
      wishes.set(one, [...shift, noise.symmetric(3 * speed)]);
    }
    for (const driver of drivers) driver.look();
    for (const driver of reversed ? drivers.toReversed() : drivers)
      driver.move(...wishes.get(driver));
    check(drivers, movers);
    crowd.update();
    for (const mover of movers) {
      const [dx, dy, turn] = wishes.get(mover);
      crowd.tryMove(mover.body, at(mover.body.x + dx, mover.body.y + dy, mover.body.yaw + turn));
    }
    check(drivers, movers);
  }
  return drivers.map(({ body: { x, y, yaw } }) => [x, y, yaw]);
}

describe('robots among robots', () => {
  it.each(PAIRS)('%s and %s meet head-on, both feel it, and part', (first, second) => {
    const crowd = new Broadphase();
    const one = driverIn(crowd, ROBOTS[first], at(-1, 0));
    const other = driverIn(crowd, ROBOTS[second], at(1, 0, Math.PI));
    for (let tick = 0; tick < 200 && !one.contact.touching; tick++) {
      run(1, [one, 0.013, 0], [other, -0.013, 0]);
    }
    run(2, [one, 0.013, 0], [other, -0.013, 0]);
    expect(gapBetween(one, other)).toBeGreaterThan(0);
    expect(gapBetween(one, other)).toBeLessThan(0.001);
    expect([one.contact.touching, other.contact.touching]).toEqual([true, true]);
    expect(one.contact.normalX).toBeLessThan(0);
    expect(other.contact.normalX).toBeGreaterThan(0);
    run(10, [one, -0.01, 0], [other, 0.01, 0]);
    expect(gapBetween(one, other)).toBeGreaterThan(0.02);
    expect([one.contact.touching, other.contact.touching]).toEqual([false, false]);
  });

  it.each(['disc', 'brick'])('tells a parked %s that it has been hit', (name) => {
    const crowd = new Broadphase();
    const parked = driverIn(crowd, ROBOTS[name], at(1, 0, Math.PI / 2));
    const driver = driverIn(crowd, ROBOTS.disc, at(0, 0));
    run(100, [driver, 0.01, 0], [parked, 0, 0]);
    const touch = { touching: true, x: near(0.8), y: near(0) };
    expect(driver.contact).toMatchObject({ ...touch, normalX: near(-1), speed: near(0.5) });
    expect(parked.contact).toMatchObject({ ...touch, normalX: near(1), speed: near(0) });
    expect(parked.body.x).toBe(1);
  });

  it.each(['disc', 'brick'])('slides a %s along the side of another, and past it', (name) => {
    const crowd = new Broadphase();
    driverIn(crowd, ROBOTS.brick, at(0, 0));
    const driver = driverIn(crowd, ROBOTS[name], at(-0.2, 0.41));
    run(40, [driver, 0.01, -0.005]);
    expect(driver.body).toMatchObject({ x: near(0.2), y: near(0.4) });
    run(100, [driver, 0.01, -0.005]);
    expect(driver.body.y).toBeLessThan(0.2);
  });

  it('lets a disc into the mouth of a fork', () => {
    const crowd = new Broadphase();
    driverIn(crowd, ROBOTS.fork, at(0, 0));
    const small = { radius: 0.15, height: 0.3, shape: ROBOTS.disc.shape };
    const driver = driverIn(crowd, small, at(1, 0));
    run(100, [driver, -0.01, 0]);
    expect(driver.body.x).toBeCloseTo(0.25, 3);
  });

  it('keeps a crowd of drivers and movers apart, and out of the walls', () => {
    let touches = 0;
    const check = (drivers, movers) => {
      for (const [i, one] of drivers.entries()) {
        const { kind, body } = one;
        const gaps = [...drivers.slice(i + 1), ...movers]
          .filter((other) => Math.hypot(other.body.x - body.x, other.body.y - body.y) < 1.6)
          .map((other) => gapBetween(one, other));
        const toWalls = kind.footprint
          ? gapAt(ROOM.walls, kind.footprint, body)
          : distanceToWalls(ROOM.walls, body.x, body.y) - kind.radius;
        if (!(Math.min(toWalls, ...gaps) > -3e-6)) expect.fail(`Robot ${i} overlaps: ${gaps}`);
        if (Math.min(...gaps) < 0.001) touches++;
      }
    };
    fc.assert(
      fc.property(fc.nat(), fc.constantFrom(0.01, 0.04, 0.3), (seed, speed) => {
        jostle(seed, speed, { check });
      }),
      { seed: 6, numRuns: 20, endOnFailure: true },
    );
    expect(touches).toBeGreaterThan(3000);
  }, 60_000);

  it('gives the same result whichever moves first', () => {
    expect(jostle(3, 0.04, { reversed: true })).toEqual(jostle(3, 0.04));
  });
});

describe('robots among obstacles', () => {
  const endOf = (kind, shape, pose, y = 0) => {
    const crowd = new Broadphase();
    addBody(crowd, shape, pose);
    const driver = driverIn(crowd, kind, at(-2, y));
    run(200, [driver, 0.02, 0]);
    return driver.body.x;
  };

  it.each([
    ['disc', 'person', -0.45],
    ['disc', 'crate', -0.6],
    ['brick', 'person', -0.55],
    ['brick', 'crate', -0.7],
  ])('stops a %s at a %s', (robot, obstacle, x) => {
    expect(endOf(ROBOTS[robot], OBSTACLES[obstacle].shape, at(0, 0))).toBeCloseTo(x, 3);
  });

  it('meets only what lies at its own heights', () => {
    const { disc } = ROBOTS;
    const slab = meshShape(boxMesh(1, 1, 0.1));
    expect([0.36, 0.34, 0, -0.02].map((z) => endOf(disc, slab, at(0, 0, 0, z)))).toEqual(
      [2, -0.7, -0.7, 2].map(near),
    );
    expect(endOf(disc, meshShape(TABLE), at(0, 0))).toBeCloseTo(2);
    expect(endOf(disc, meshShape(TABLE), at(0, 0), 0.95)).toBeCloseTo(-1.2);
    expect(endOf({ ...disc, height: 0.8 }, meshShape(TABLE), at(0, 0))).toBeCloseTo(-1.2);
    const cone = meshShape(moved(coneMesh(1, 1), 0, 0, 0.5));
    expect(endOf(disc, cone, at(0, 0))).toBeCloseTo(-1.16, 2);
  });
});

describe('a robot that starts in another body', () => {
  const kinds = fc.constantFrom(...Object.values(ROBOTS), ...Object.values(OBSTACLES));
  const part = (most) => fc.integer({ min: -1000, max: 1000 }).map((n) => (n * most) / 1000);

  it('can leave', () => {
    const robots = fc.constantFrom(...Object.values(ROBOTS));
    fc.assert(
      fc.property(robots, kinds, part(0.4), part(0.4), part(3), (robot, kind, x, y, yaw) => {
        const leaves = [0, 1, 2, 3, 4, 5, 6, 7].some((eighth) => {
          const crowd = new Broadphase();
          const other = { kind, body: addBody(crowd, kind.shape, at(0, 0)) };
          const driver = driverIn(crowd, robot, at(x, y, yaw));
          const angle = (eighth * Math.PI) / 4;
          run(100, [driver, 0.03 * Math.cos(angle), 0.03 * Math.sin(angle)]);
          return gapBetween(driver, other) > 0.1;
        });
        expect(leaves).toBe(true);
      }),
      { seed: 6, numRuns: 700 },
    );
  });

  it.each(['disc', 'brick'])('gets no deeper, as a %s', (name) => {
    const { person, crate } = OBSTACLES;
    for (const { shape } of [ROBOTS.disc, ROBOTS.brick, person, crate]) {
      for (const x of [-0.35, -0.1]) {
        const crowd = new Broadphase();
        addBody(crowd, shape, at(0, 0, x > -0.2 ? Math.PI / 2 : 0));
        const driver = driverIn(crowd, ROBOTS[name], at(x, 0, Math.PI / 2));
        run(20, [driver, 0.01, 0]);
        expect(driver.body.x).toBeCloseTo(x, 6);
        expect(driver.contact.touching).toBe(true);
      }
    }
  });
});
