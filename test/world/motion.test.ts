import { addBody } from './crowds.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { motionSchema, readMotion } from '../../src/formats/world/motions.js';
import { wrapAngle } from '../../src/math/pose.js';
import { transformMesh } from '../../src/world/mesh.js';
import { translation } from '../../src/math/transform.js';
import { meshShape, robotShape } from '../../src/world/body-shapes.js';
import { Broadphase } from '../../src/world/broadphase.js';
import { DoorMover } from '../../src/world/motion/door-mover.js';
import { driftMotion } from '../../src/world/motion/drift.js';
import { Follower } from '../../src/world/motion/follower.js';
import { USUAL_GAIT } from '../../src/world/motion/itinerary.js';
import { boxMesh } from '../../src/world/primitives.js';

const DT = 0.02;
const { PI } = Math;
const near = (x, y, yaw) => ({
  x: expect.closeTo(x, 6),
  y: expect.closeTo(y, 6),
  yaw: expect.closeTo(yaw, 6),
});
const number = (min, max) => fc.double({ min, max, noNaN: true });
const addRobot = (crowd, x, y) => {
  const body = addBody(crowd, robotShape({ radius: 0.2, height: 0.3 }), { x, y, z: 0, yaw: 0 });
  crowd.update();
  return body;
};

function rig(crowd, driver, body) {
  crowd.update();
  const run = (seconds) => {
    for (let tick = Math.round(seconds / DT); tick > 0; tick--) {
      driver.step(body, DT);
      crowd.update();
    }
    return body;
  };
  return { crowd, driver, body, run };
}

function mover(entry, start = undefined, size = 0.2) {
  const motion = entry.plan ? entry : readMotion(motionSchema.parse(entry), USUAL_GAIT);
  const crowd = new Broadphase();
  const body = addBody(crowd, meshShape(boxMesh(size, size, 1)), {
    ...(start ?? motion.start),
    z: 0.5,
  });
  const follower = new Follower(crowd);
  follower.follow(body, motion);
  return rig(crowd, follower, body);
}

function door(keys) {
  const shut = { x: 0, y: 0, yaw: 0 };
  const plan = { shut, width: 1, swing: PI / 2, slide: 0, duration: 2, startsOpen: false, ...keys };
  const crowd = new Broadphase();
  const leaf = transformMesh(boxMesh(1, 0.04, 2), translation(0.5, 0, 1));
  const body = addBody(crowd, meshShape(leaf), { ...shut, z: 0 });
  const driver = new DoorMover(crowd, plan);
  driver.restart(body);
  return rig(crowd, driver, body);
}

const GAIT = { speed: 1, turn_rate: PI / 2 };
const CORNER = [[0, 0], { at: [2, 0], wait: 3 }, [2, 1]];

test('waypoints: it drives, waits, turns at its rate, and is done', () => {
  const { run, driver, body } = mover({
    type: 'waypoints',
    points: CORNER,
    repeat: 'once',
    ...GAIT,
  });
  const report = () => [driver.state, driver.waypoint, body.vx, body.wz];
  expect([run(1), report()]).toMatchObject([near(1, 0, 0), ['moving', 1, expect.closeTo(1), 0]]);
  expect([run(2), report()]).toMatchObject([near(2, 0, 0), ['waiting', 1, 0, 0]]);
  expect([run(2.5), report()]).toMatchObject([
    near(2, 0, PI / 4),
    ['moving', 2, 0, expect.closeTo(PI / 2)],
  ]);
  expect([run(9), report()]).toMatchObject([near(2, 1, PI / 2), ['done', 2, 0, 0]]);
});

test('back and forth retraces its way, and a loop closes, lap after lap', () => {
  // 6 m, two waits, two quarter turns and two half turns make 18 s.
  const shuttle = mover({ type: 'waypoints', points: CORNER, repeat: 'back_and_forth', ...GAIT });
  expect(shuttle.run(20 * 18 + 9.5)).toMatchObject(near(2, 0.5, -PI / 2));
  const square = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  const loop = mover({ type: 'waypoints', points: square, speed: 1, face_forward: false });
  expect(loop.run(100 * 4 + 3.5)).toMatchObject(near(0, 0.5, 0));
  expect(loop.body.vy).toBeCloseTo(-1);
});

test('a line is a triangle wave', () => {
  fc.assert(
    fc.property(number(0.1, 5), number(0.1, 20), fc.nat(500), (length, speed, ticks) => {
      const { run } = mover({
        type: 'line',
        from: [0, 0],
        to: [length, 0],
        speed,
        face_forward: false,
      });
      const way = (speed * ticks * DT) % (2 * length);
      expect(run(ticks * DT)).toMatchObject(near(length - Math.abs(length - way), 0, 0));
    }),
    { seed: 1 },
  );
});

test('a circle is r cos and r sin, facing along it, with the twist v and v / r', () => {
  fc.assert(
    fc.property(
      number(0.5, 5),
      number(0.1, 5),
      fc.boolean(),
      fc.nat(900),
      (radius, speed, clockwise, ticks) => {
        const { run, body } = mover({
          type: 'circle',
          center: [1, 2],
          radius,
          speed,
          clockwise,
        });
        const sense = clockwise ? -1 : 1;
        const angle = (sense * speed * (ticks + 1) * DT) / radius;
        const { x, y, yaw } = run((ticks + 1) * DT);
        const errors = [
          x - 1 - radius * Math.cos(angle),
          y - 2 - radius * Math.sin(angle),
          wrapAngle(yaw - angle - (sense * PI) / 2),
          body.vx - speed,
          body.vy,
          body.wz - (sense * speed) / radius,
        ];
        expect(Math.hypot(...errors)).toBeLessThan(1e-7);
      },
    ),
    { seed: 2 },
  );
});

test('a constant twist is a screw motion', () => {
  const { run, body } = mover(driftMotion({ vx: 1, vy: 0.5, wz: 0.5 }, USUAL_GAIT));
  const [sin, versine] = [Math.sin(1.5), 1 - Math.cos(1.5)];
  expect(run(3)).toMatchObject(near(2 * sin - versine, 2 * versine + sin, 1.5));
  expect(body).toMatchObject({ vx: expect.closeTo(1, 9), vy: expect.closeTo(0.5, 9) });
});

test('from any start, no route jumps or snaps round', () => {
  const point = fc.tuple(fc.integer({ min: -2, max: 2 }), fc.integer({ min: -2, max: 2 }));
  const route = fc.oneof(
    fc.record({
      type: fc.constant('waypoints'),
      points: fc.array(point, { minLength: 1, maxLength: 4 }),
      repeat: fc.constantFrom('loop', 'back_and_forth', 'once'),
    }),
    fc.record({ type: fc.constant('circle'), center: point, radius: fc.constant(1) }),
  );
  fc.assert(
    fc.property(route, point, number(-3, 3), (entry, [x, y], yaw) => {
      const { run, body } = mover({ ...entry, speed: 4, turn_rate: 4 }, { x, y, yaw });
      let most = 0;
      for (let tick = 0; tick < 1500; tick++) {
        const last = { x: body.x, y: body.y, yaw: body.yaw };
        run(DT);
        most = Math.max(
          most,
          Math.hypot(body.x - last.x, body.y - last.y),
          Math.abs(wrapAngle(body.yaw - last.yaw)),
        );
      }
      expect(most).toBeLessThan(4 * DT + 1e-9);
    }),
    { seed: 3, numRuns: 60 },
  );
});

test.for([1, 20])('a thin thing at %d m/s waits for a robot, and then goes on', (speed) => {
  const { run, crowd, driver, body } = mover(
    { type: 'line', from: [0, 0], to: [4, 0], repeat: 'once', speed },
    undefined,
    0.01,
  );
  const robot = addBody(crowd, robotShape({ radius: 0.05, height: 0.3 }), {
    x: 2.2,
    y: 0,
    z: 0,
    yaw: 0,
  });
  crowd.update();
  expect(run(5).x).toSatisfy((x) => x > 2.05 && x <= 2.145);
  expect([driver.state, body.vx, robot.x]).toEqual(['blocked', 0, 2.2]);
  crowd.table.remove(robot);
  expect([run(5), driver.state]).toMatchObject([near(4, 0, 0), 'done']);
});

test('a door swings or slides on command, and can turn back half way', () => {
  const { run, driver, body } = door({});
  driver.command(true);
  expect([run(1), driver.state]).toMatchObject([near(0, 0, PI / 4), 'opening']);
  expect(body.wz).toBeCloseTo(PI / 4);
  driver.command(false);
  expect([run(1), driver.state]).toMatchObject([near(0, 0, 0), 'shut']);
  const sliding = door({ swing: 0, slide: -1 });
  sliding.driver.command(true);
  expect([sliding.run(2), sliding.driver.state]).toMatchObject([near(-1, 0, 0), 'open']);
});

test('a timer keeps its period', () => {
  const { run, driver } = door({ timer: { open: 3, shut: 1 } });
  expect([run(50 * 8 + 2), driver.state]).toMatchObject([near(0, 0, PI / 4), 'opening']);
  expect([run(5), driver.state]).toMatchObject([near(0, 0, PI / 4), 'shutting']);
});

test('a sensor opens for a robot, and not for an obstacle, and holds', () => {
  const { run, driver, crowd } = door({ swing: 0, slide: -1, sensor: { range: 1, hold: 3 } });
  const after = (seconds) => run(seconds) && driver.state;
  addBody(crowd, meshShape(boxMesh(0.2, 0.2, 1)), { x: 0.5, y: 0.5, z: 0.5, yaw: 0 });
  const robot = addRobot(crowd, 0.5, -1.25);
  expect(after(1)).toBe('shut');
  robot.setPose({ x: 0.5, y: -1.15, z: 0, yaw: 0 });
  expect(after(9)).toBe('open');
  robot.setPose({ x: 0.5, y: -0.4, z: 0, yaw: 0 });
  expect(after(9)).toBe('open');
  robot.setPose({ x: 0.5, y: -5, z: 0, yaw: 0 });
  expect([after(2.9), after(0.2), after(2)]).toEqual(['open', 'shutting', 'shut']);
});

test('a door stops at a robot', () => {
  const { run, driver, crowd } = door({});
  addRobot(crowd, 0, 0.8);
  driver.command(true);
  const touch = PI / 2 - Math.asin(0.22 / 0.8);
  expect(run(5).yaw).toSatisfy((yaw) => yaw <= touch && yaw > touch - 0.08);
  expect(driver.state).toBe('blocked');
});
