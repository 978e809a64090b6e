import { getHeapStatistics } from 'node:v8';
import { expect, it } from 'vitest';
import { Surroundings } from '../../src/world/bodies.js';
import { builtinWorld } from '../../src/world/builtin.js';
import { Crowd } from '../../src/world/crowd.js';
import { at, OBSTACLES, ROBOTS } from '../world/crowds.js';
import { drive, makeBase, robotWith, TICK } from './robots.js';

const wheelErrors = { slip: 0.05, sizeErrors: [0.01, 0, 0, 0], encoderTicks: 500 };
const scene = builtinWorld('wall');
const record = (base) =>
  JSON.stringify(
    [base.truth, base.odometry, base.load, base.wheelAngles, base.wheelSpeeds],
    (key, value) => (['dt', 'dx', 'dy', 'turn', 'cos', 'sin'].includes(key) ? undefined : value),
  );
const trace = (base) => [record(base), ...drive(base, [0.4, 0, 0.1], 8, () => record(base))];

it('is as new after a reset', () => {
  const [used, fresh] = [0, 1].map(() =>
    makeBase({ ...robotWith(), wheelErrors }, { scene, noise: true }),
  );
  drive(used, [0.5, 0, 1], 3);
  used.hold(TICK);
  used.reset();
  used.place(at(0, 0));
  expect(trace(used)).toEqual(trace(fresh));
});

it.each(['disc', 'fork'])('moves a %s to the same bits with bodies that it never meets', (name) => {
  const surroundings = new Surroundings();
  surroundings.setShapes(new Map([[0, ROBOTS.brick.shape]]));
  surroundings.setStates(Float64Array.of(1, 0, 1, -1, 0, 0, 2, 9, 1, 0, 0, 0));
  const robot = { ...robotWith(), ...ROBOTS[name] };
  expect(trace(makeBase(robot, { scene, surroundings }))).toEqual(
    trace(makeBase(robot, { scene })),
  );
});

it('runs a jostling crowd without allocating', () => {
  const TICKS = 500;
  const room = builtinWorld('wall', { width: 3, height: 2, obstacle: null });
  const crowd = new Crowd();
  const movers = [OBSTACLES.person, OBSTACLES.crate].map(({ shape }, i) =>
    crowd.add(shape, at(i - 0.5, 0.7)),
  );
  const members = [ROBOTS.disc, ROBOTS.brick, ROBOTS.fork].map((kind, i) => {
    const [surroundings, start] = [new Surroundings(), at(i - 1.1, -0.3)];
    const base = makeBase({ ...robotWith(), ...kind }, { scene: room, start, surroundings });
    base.command(0.4, 0, 0.3 * i - 0.4);
    return { base, surroundings, body: crowd.add(kind.shape, start) };
  });
  for (const { surroundings } of members) surroundings.setShapes(crowd.shapes);
  const to = new Crowd().add(OBSTACLES.person.shape, at(0, 0));
  const step = (tick) => {
    for (let i = 0; i < members.length; i++) {
      const { base, body } = members[i];
      base.step(TICK);
      body.x = base.truth.x;
      body.y = base.truth.y;
      body.yaw = base.truth.yaw;
    }
    crowd.update();
    for (let i = 0; i < movers.length; i++) {
      to.x = movers[i].x;
      to.y = movers[i].y + (Math.cos(tick / 40) - movers[i].y) / 100;
      crowd.tryMove(movers[i], to);
    }
    crowd.update();
    for (let i = 0; i < members.length; i++)
      members[i].surroundings.setStates(crowd.around(members[i].body, 12));
  };
  // Code allocates until V8 has optimised it. A boxed double takes 12 bytes or more.
  const settles = Array.from({ length: 300 }).some(() => {
    const before = getHeapStatistics().used_heap_size;
    for (let tick = 0; tick < TICKS; tick++) step(tick);
    const growth = getHeapStatistics().used_heap_size - before;
    return growth >= 0 && growth < 8 * TICKS;
  });
  expect(settles).toBe(true);
}, 60_000);
